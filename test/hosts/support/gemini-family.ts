// Gemini CLI and its fork Qwen Code: how to start each against the mock, and how its model asks for each thing.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { installed } from './installed.ts';
import { chatCompletions, geminiContents, textOf } from './wire.ts';

// The installer's rules and hooks are in the same file.
function addSettings(box, name, settings) {
  const present = existsSync(box.path(name)) ? JSON.parse(readFileSync(box.path(name), 'utf8')) : {};
  const quiet = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
  box.write({ [name]: JSON.stringify({ ...present, ...quiet, ...settings }) });
}

// Gemini CLI asks before it uses an agent from a project, and a project gets no rule. This answers both in advance.
function consentToProject(box) {
  const hash = createHash('sha256')
    .update(readFileSync(box.path('.gemini/agents/recall-worker.md')))
    .digest('hex');
  box.write({ '~/.gemini/acknowledgments/agents.json': JSON.stringify({ [box.project]: { 'recall-worker': hash } }) });
  return ['--yolo'];
}

const tools = {
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (path) => ({ tool: 'write_file', input: { file_path: path, content: 'x' } }),
  read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
  ways: ['agent', 'stock'],
};

export const geminiCli = {
  ...tools,
  name: 'Gemini CLI',
  agent: 'gemini-cli',
  wire: geminiContents,
  // No header tells the agents apart, but only a subagent has the tool with which it finishes.
  threadOf: (_headers, body) => geminiContents.isSubagent(body),
  launch(box, url, prompt, { trusted, allowsAll }) {
    addSettings(box, '~/.gemini/settings.json', { security: { auth: { selectedType: 'gemini-api-key' } } });
    const consent = trusted ? consentToProject(box) : allowsAll ? ['--yolo'] : [];
    const program = installed('@google/gemini-cli/bundle/gemini.js');
    return {
      command: [process.execPath, program, '-m', 'gemini-2.5-flash', ...consent, '-p', prompt],
      env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    };
  },
  *loadSkill(name) {
    const { result } = yield { tool: 'activate_skill', input: { name } };
    return { body: result, folder: /^(\/.+\/skills\/memory-recall)\/$/m.exec(result)?.[1] };
  },
  *delegate(prompt, way) {
    const input = { agent_name: way === 'agent' ? 'recall-worker' : 'generalist', prompt };
    return (yield { tool: 'invoke_agent', input }).result;
  },
};

export const qwenCode = {
  ...tools,
  name: 'Qwen Code',
  agent: 'qwen-code',
  wire: chatCompletions,
  threadOf: (_headers, body) => textOf(body.messages[0].content).slice(0, 200),
  launch(box, url, prompt, { allowsAll }) {
    addSettings(box, '~/.qwen/settings.json', { memory: { enableManagedAutoMemory: false } });
    return {
      command: [
        process.execPath,
        installed('@qwen-code/qwen-code/cli-entry.js'),
        '--auth-type',
        'openai',
        '--approval-mode',
        allowsAll ? 'yolo' : 'default',
        // The installer allows only its own worker.
        '--allowed-tools=Agent(general-purpose)',
        '-p',
        prompt,
      ],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy', OPENAI_MODEL: 'mock' },
    };
  },
  *loadSkill(name) {
    const { result } = yield { tool: 'skill', input: { skill: name } };
    return { body: result, folder: /Base directory for this skill: (.+)/.exec(result)?.[1] };
  },
  *delegate(prompt, way) {
    const type = way === 'agent' ? 'recall-worker' : 'general-purpose';
    const input = { description: 'Recall worker', prompt, subagent_type: type, run_in_background: false };
    return (yield { tool: 'agent', input }).result;
  },
};
