// For each real agent: how to start it against the mock, and how its model asks for each thing.
import { join } from 'node:path';
import { copilotCli } from './copilot.ts';
import { geminiCli, qwenCode } from './gemini-family.ts';
import { installed } from './installed.ts';
import { anthropicMessages, chatCompletions, openaiResponses } from './wire.ts';

export const claudeCode = {
  name: 'Claude Code',
  agent: 'claude-code',
  wire: anthropicMessages,
  threadOf: (headers) => headers['x-claude-code-agent-id'],
  launch: (_box, url, prompt, { flags = [], allowsAll } = {}) => ({
    command: [
      installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      '-p',
      prompt,
      ...flags,
      ...(allowsAll ? ['--allowedTools', 'Bash', 'Write'] : []),
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
  }),
  shell: (command) => ({ tool: 'Bash', input: { command, description: 'Run a command' } }),
  write: (path) => ({ tool: 'Write', input: { file_path: path, content: 'x' } }),
  read: (path) => ({ tool: 'Read', input: { file_path: path } }),
  *loadSkill(name) {
    const { request } = yield { tool: 'Skill', input: { skill: name } };
    return { body: request, folder: /Base directory for this skill: (.+)/.exec(request)?.[1] };
  },
  ways: ['agent', 'fork', 'stock'],
  *delegate(prompt, way) {
    const type = {
      agent: 'recall-worker',
      plugin: 'memory-recall:recall-worker',
      fork: 'fork',
      stock: 'general-purpose',
    }[way];
    const input = { description: 'Recall worker', prompt, subagent_type: type, run_in_background: false };
    return (yield { tool: 'Agent', input }).request;
  },
};

const codexConfig = (url, model) => `model = "${model}"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;

function codex({ model, sandbox, shell, ...rest }) {
  const read = (path) => shell(`cat '${path.replaceAll("'", "'\\''")}'`);
  return {
    agent: 'codex',
    ways: ['agent', 'fork', 'stock'],
    wire: openaiResponses,
    threadOf: (headers) => headers['thread-id'],
    launch(box, url, prompt, { hooks, trusted }) {
      const project = trusted ? `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n` : '';
      box.write({ '~/.codex/config.toml': codexConfig(url, model) + project });
      const trust = hooks ? ['--dangerously-bypass-hook-trust'] : [];
      const command = [
        process.execPath,
        installed('@openai/codex/bin/codex.js'),
        'exec',
        '-s',
        sandbox,
        ...trust,
        prompt,
      ];
      return { command, env: { MOCK_KEY: 'dummy' } };
    },
    shell,
    read,
    write: (path) => shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\nEND`),
    // Codex has no tool for this: it lists a path under a short name for its root, which the model reads.
    *loadSkill(name, request) {
      const root = new RegExp(`(r\\d+)/${name}/SKILL\\.md`).exec(request)?.[1];
      const folder = join(new RegExp(`\`${root}\` = \`(.+)\``).exec(request)[1], name);
      return { body: (yield read(join(folder, 'SKILL.md'))).result, folder };
    },
    ...rest,
  };
}

const WAIT = 120_000;

export const codexV1 = (sandbox) =>
  codex({
    name: `Codex v1 (${sandbox})`,
    model: 'mock-model',
    sandbox,
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
    *delegate(message, way) {
      const namespace = 'multi_agent_v1';
      const kind = { agent: { agent_type: 'recall-worker' }, fork: { fork_context: true } }[way];
      const { result } = yield { namespace, tool: 'spawn_agent', input: { message, ...kind } };
      const input = { targets: [JSON.parse(result).agent_id], timeout_ms: WAIT };
      return Object.values(JSON.parse((yield { namespace, tool: 'wait_agent', input }).result).status)[0].completed;
    },
  });

export const codexV2 = (sandbox) =>
  codex({
    name: `Codex v2 (${sandbox})`,
    model: 'gpt-6.2-sol',
    sandbox,
    shell: (cmd) => ({
      tool: 'exec',
      script: `text((await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })})).output);`,
    }),
    *delegate(message, way) {
      const namespace = 'collaboration';
      // It forks unless it is told not to.
      const kind = { agent: { agent_type: 'recall-worker' }, stock: { fork_turns: 'none' } }[way];
      yield {
        namespace,
        tool: 'spawn_agent',
        input: { task_name: 'recall_worker', message, ...kind },
      };
      return (yield { namespace, tool: 'wait_agent', input: { timeout_ms: WAIT } }).request;
    },
  });

export const opencodeConfig = (url) =>
  JSON.stringify({
    model: 'mock/m',
    small_model: 'mock/m',
    autoupdate: false,
    share: 'disabled',
    enabled_providers: ['mock'],
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
        models: { m: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
      },
    },
  });

export const opencode = {
  name: 'opencode',
  agent: 'opencode',
  wire: chatCompletions,
  threadOf: (headers) => headers['x-parent-session-id'] && headers['x-session-id'],
  launch(box, url, prompt) {
    box.write({ '~/.config/opencode/opencode.json': opencodeConfig(url) });
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
    return {
      command: [installed(`opencode-linux-${process.arch}/bin/opencode`), 'run', prompt],
      env: { ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])), npm_config_offline: 'true' },
    };
  },
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  write: (filePath) => ({ tool: 'write', input: { filePath, content: 'x' } }),
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  *loadSkill(name) {
    const { result } = yield { tool: 'skill', input: { name } };
    return { body: result, folder: /Base directory for this skill: (.+)/.exec(result)?.[1] };
  },
  ways: ['agent', 'stock'],
  *delegate(prompt, way) {
    const type = way === 'agent' ? 'recall-worker' : 'general';
    return (yield { tool: 'task', input: { description: 'Recall worker', prompt, subagent_type: type } }).result;
  },
};

export const opencode2 = {
  ...opencode,
  name: 'opencode 2',
  launch(box, url, prompt) {
    const program = installed(`@opencode/cli-linux-${process.arch}/bin/opencode`);
    return { ...opencode.launch(box, url, prompt), command: [program, 'run', '--standalone', prompt] };
  },
  shell: (command) => ({ tool: 'shell', input: { command } }),
  write: (path) => ({ tool: 'write', input: { path, content: 'x' } }),
  read: (path) => ({ tool: 'read', input: { path } }),
  *loadSkill(id) {
    const { result } = yield { tool: 'skill', input: { id } };
    return { body: result, folder: /Base directory for this skill: (.+)/.exec(result)?.[1] };
  },
  *delegate(prompt, way) {
    const agent = way === 'agent' ? 'recall-worker' : 'general';
    return (yield { tool: 'subagent', input: { description: 'Recall worker', prompt, agent } }).result;
  },
};

export const HOSTS = [
  claudeCode,
  codexV1('read-only'),
  codexV2('read-only'),
  codexV2('workspace-write'),
  opencode,
  opencode2,
  geminiCli,
  qwenCode,
  copilotCli,
];
