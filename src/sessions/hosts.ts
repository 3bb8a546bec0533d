import type { Variables } from '../project/environment.ts';
import { oneLine, singleQuoted } from '../text/display.ts';

/** What a coding agent tells the commands that it runs, and how a person gets back into one of its sessions. */
interface Host {
  /** Variables that it sets, whatever their value. */
  markers?: string[];
  /** Variables that hold the id of the running session, or of one above it. */
  sessionVariables?: string[];
  /** The command that resumes a session, up to the id. */
  resume?: string;
  /** Sessions that the command cannot resume, by the path of their file. */
  cannotResume?: RegExp;
}

/** By the name of the source. Kilo sets OPENCODE too, so opencode's forks come before it. */
const HOSTS: Record<string, Host> = {
  kilo: { markers: ['KILO'], resume: 'kilo --session' },
  mimo: { markers: ['MIMOCODE'], resume: 'mimo --session' },
  opencode: { markers: ['OPENCODE'], sessionVariables: ['OPENCODE_SESSION_ID'], resume: 'opencode --session' },
  'claude-code': {
    markers: ['CLAUDECODE'],
    sessionVariables: ['CLAUDE_CODE_SESSION_ID'],
    resume: 'claude --resume',
    cannotResume: /[/\\]history\.jsonl$/,
  },
  codex: { sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'], resume: 'codex resume' },
  dsh: { sessionVariables: ['DSH_SESSION_ID'] },
  copilot: {
    markers: ['COPILOT_CLI'],
    sessionVariables: ['COPILOT_AGENT_SESSION_ID'],
    resume: 'copilot --resume',
    cannotResume: /[cC]hatSessions[/\\][^/\\]+$/,
  },
  'qwen-code': { markers: ['QWEN_CODE'], sessionVariables: ['QWEN_CODE_SESSION_ID'], resume: 'qwen --resume' },
  'gemini-cli': { markers: ['GEMINI_CLI'], sessionVariables: ['GEMINI_SESSION_ID'], resume: 'gemini --resume' },
  pi: { markers: ['PI_CODING_AGENT'], sessionVariables: ['PI_SESSION_ID'], resume: 'pi --session' },
  cursor: {
    markers: ['CURSOR_AGENT'],
    sessionVariables: ['CURSOR_CONVERSATION_ID'],
    resume: 'cursor-agent --resume',
    cannotResume: /\.vscdb$/,
  },
  cline: { markers: ['CLINE_ACTIVE', 'ROO_ACTIVE'], resume: 'cline --id', cannotResume: /(?<!\.messages\.json)$/ },
  // Aider sets no variable, and cannot resume one session of its choice.
  aider: {},
};

/** The agent from inside which this call comes, if it has left a sign. */
export const runningHost = (variables: Variables): string | undefined =>
  Object.entries(HOSTS).find(([, { markers = [], sessionVariables = [] }]) =>
    [...markers, ...sessionVariables].some((name) => variables[name]),
  )?.[0];

/** The sessions that an agent's variables name as running. */
export const runningSessions = (host: string, variables: Variables): string[] =>
  (HOSTS[host]?.sessionVariables ?? []).flatMap((name) => variables[name] || []);

/** The words of the agent's own command to resume a session, if it has one. `path` is the session's file. */
export function resumeWords(host: string, session: string, path = ''): string[] | undefined {
  const { resume, cannotResume } = HOSTS[host] ?? {};
  return cannotResume?.test(path) ? undefined : resume?.split(' ').concat(session);
}

/** The same as a line for a shell. An id that could be read as an option, or cannot be quoted safely, gives none. */
export function resumeCommand(host: string, session: string, path: string): string | undefined {
  if (/^\w[\w.-]*$/.test(session)) return resumeWords(host, session, path)?.join(' ');
  // Windows' shells share no way to quote, and fish reads a backslash within single quotes.
  const canQuote = process.platform !== 'win32' && !/^-|\\/.test(session) && oneLine(session) === session;
  return canQuote ? resumeWords(host, singleQuoted(session), path)?.join(' ') : undefined;
}
