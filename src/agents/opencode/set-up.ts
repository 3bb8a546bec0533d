import { join } from 'node:path';
import { SKILL_NAME } from '../../contract/marks.ts';
import { type Change, MARK } from '../../install/change.ts';
import {
  HOOK_PURPOSE,
  NODE_FOLDER,
  recallCommands,
  recallScriptPath,
  ruleFolders,
  type SetUp,
  type Target,
  WORKER_NAME,
  WORKER_PURPOSE,
  workerFile,
} from '../../install/set-up.ts';
import { opencode } from './agent.ts';

/** For opencode, and for a fork that keeps its agent files and plugins. */
export const setUp = (target: Target): SetUp => ({ changes: [worker(target), plugin(target)] });

// Later keys win, so each map opens with its denial.
const allowOnly = (patterns: string[]): Record<string, string> =>
  Object.fromEntries([['*', 'deny'], ...patterns.map((pattern) => [pattern, 'allow'])]);

// These agents find both copies of the skill, and may hand the worker either.
function worker({ folder, skills }: Target): Change {
  const permission = {
    '*': 'deny',
    // A read is matched by its path from the project, which is not known yet.
    read: allowOnly([`*${SKILL_NAME}/references/*`]),
    external_directory: allowOnly(ruleFolders(skills).map((name) => `${name}/*`)),
    bash: allowOnly(recallCommands(skills).map((command) => `${command} *`)),
  };
  const purpose = `${WORKER_PURPOSE}, which may only run recall.mjs and read the skill's references`;
  return workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), { mode: 'subagent', permission }, purpose);
}

function plugin({ folder, skill }: Target): Change {
  const path = join(folder, 'plugins', `${SKILL_NAME}.js`);
  return { kind: 'file', path, purpose: HOOK_PURPOSE, content: pluginCode(skill) };
}

/** A plugin that runs the hooks. opencode 1 and Kilo call its `server`, and opencode 2 its `setup`. */
const pluginCode = (skill: string): string => `// ${MARK}
import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';

const SCRIPT = ${JSON.stringify(recallScriptPath(skill))};
const NODE_FOLDER = ${JSON.stringify(NODE_FOLDER)};
const SHELLS = ${JSON.stringify(opencode.tools.shell)};
const EDITS = ${JSON.stringify(opencode.tools.edit)};

// A hook's reply. A failure gives an empty one.
const askHook = (name, input) =>
  new Promise((done) => {
    const env = { ...process.env, PATH: NODE_FOLDER + delimiter + process.env.PATH };
    const child = execFile('node', [SCRIPT, name, '--hook'], { env, timeout: 30000 }, (_error, text) => done(text));
    child.stdin.on('error', () => {}).end(JSON.stringify(input));
  })
    .then((text) => JSON.parse(text).hookSpecificOutput)
    .catch(() => ({}));

const runHook = async (name, input) => (await askHook(name, input)).additionalContext ?? '';

// A session's brief is made once, so that its system prompt stays the same and can be cached. Subagents get only cues.
function createHooks(cwd, getSession) {
  const sessions = new Map();
  async function start(id) {
    const isSubagent = Boolean((await getSession(id).catch(() => undefined))?.parentID);
    return { isSubagent, brief: isSubagent ? '' : await runHook('brief', { cwd, session_id: id }) };
  }
  const open = (id) => sessions.get(id) ?? sessions.set(id, start(id)).get(id);
  return {
    brief: async (id) => (id ? (await open(id)).brief : ''),
    nudge: async (id, prompt) => ((await open(id)).isSubagent ? '' : runHook('nudge', { cwd, session_id: id, prompt })),
    // An error is the only way to hold a command.
    async beforeTool(id, tool_name, tool_input) {
      if (!SHELLS.includes(tool_name)) return;
      const { permissionDecisionReason } = await askHook('cue', { cwd, session_id: id, tool_name, tool_input });
      if (permissionDecisionReason) throw new Error(permissionDecisionReason);
    },
    async afterTool(id, tool_name, tool_input, tool_response) {
      if (!SHELLS.includes(tool_name) && !EDITS.includes(tool_name)) return '';
      return runHook('cue', { cwd, session_id: id, hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response });
    },
    compacted: (id) => runHook('cue', { cwd, session_id: id, hook_event_name: 'PostCompact' }),
  };
}

export default {
  id: '${SKILL_NAME}',

  async server({ directory, client }) {
    const hooks = createHooks(directory, async (id) => (await client.session.get({ path: { id } })).data);
    return {
      async 'experimental.chat.system.transform'({ sessionID }, { system }) {
        const text = await hooks.brief(sessionID);
        if (text) system.push(text);
      },
      async 'chat.message'({ sessionID }, { parts }) {
        const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
        const text = typed.length && (await hooks.nudge(sessionID, typed.map((part) => part.text).join('\\n')));
        // A synthetic part reaches the model, and is not shown as the user's words.
        const { id, messageID } = typed.at(-1) ?? {};
        if (text) parts.push({ id: id + 'r', sessionID, messageID, type: 'text', text, synthetic: true });
      },
      'tool.execute.before': ({ sessionID, tool }, { args }) => hooks.beforeTool(sessionID, tool, args),
      async 'tool.execute.after'({ sessionID, tool, args }, result) {
        const response = { output: result?.output, exit_code: result?.metadata?.exit };
        const text = await hooks.afterTool(sessionID, tool, args, response);
        if (text) result.output += '\\n\\n' + text;
      },
      async event({ event }) {
        if (event.type === 'session.compacted') await hooks.compacted(event.properties.sessionID);
      },
    };
  },

  async setup({ location, session, tool }) {
    if (!session?.hook) return;
    const hooks = createHooks(location.directory, async (sessionID) => session.get({ sessionID }));
    const reminders = new Map();
    await session.hook('prompt', async ({ sessionID, messageID, prompt }) => {
      const text = await hooks.nudge(sessionID, prompt.text);
      if (text) reminders.set(messageID, text);
    });
    await session.hook('context', async ({ sessionID, system, messages }) => {
      const text = await hooks.brief(sessionID);
      if (text) system.push({ type: 'text', text });
      for (const [at, message] of messages.entries()) {
        const reminder = { type: 'text', text: reminders.get(message.id) };
        if (reminder.text) messages[at] = { ...message, content: [...message.content, reminder] };
      }
    });
    await tool.hook('execute.before', (call) => hooks.beforeTool(call.sessionID, call.tool, call.input));
    await tool.hook('execute.after', async (call) => {
      if (!Array.isArray(call.result?.content)) return;
      const { content, metadata } = call.result;
      const response = { output: content.map((part) => part.text ?? '').join('\\n'), exit_code: metadata?.exit };
      const text = await hooks.afterTool(call.sessionID, call.tool, call.input, response);
      if (text) call.result = { ...call.result, content: [...content, { type: 'text', text: '\\n' + text }] };
    });
  },
};
`;
