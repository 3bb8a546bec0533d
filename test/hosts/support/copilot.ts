// How to start the Copilot CLI against the mock, and how its model asks for each thing.
import { installed } from './installed.ts';
import { chatCompletions, textOf } from './wire.ts';

export const copilotCli = {
  name: 'Copilot CLI',
  agent: 'copilot',
  wire: chatCompletions,
  // No header tells the agents apart, but each begins with a message of its own.
  threadOf: (_headers, body) => textOf(body.messages.find(({ role }) => role === 'user').content),
  launch: (box, url, prompt, { allowsAll }) => ({
    // The installer gives Copilot no rule, and names these flags instead.
    command: [
      installed(`@github/copilot-linux-${process.arch}/copilot`),
      ...(allowsAll ? ['--allow-all-tools'] : []),
      ...['--allow-tool', 'shell(node:*)', '--add-dir', box.home, '-p', prompt],
    ],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'mock-model',
    },
  }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  write: (path) => ({ tool: 'create', input: { path, file_text: 'x' } }),
  read: (path) => ({ tool: 'view', input: { path } }),
  *loadSkill(name) {
    const { request } = yield { tool: 'skill', input: { skill: name } };
    return { body: request, folder: /Base directory for this skill: (.+)/.exec(request)?.[1] };
  },
  ways: ['agent', 'stock'],
  *delegate(prompt, way) {
    const type = way === 'agent' ? 'recall-worker' : 'general-purpose';
    const input = { name: 'recall-worker', description: 'Recall worker', prompt, agent_type: type, mode: 'sync' };
    return (yield { tool: 'task', input }).result;
  },
};
