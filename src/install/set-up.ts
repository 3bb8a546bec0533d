// What an agent's set-up.ts is given, and the parts that it builds its answer from: the worker, rules and hooks.
import { delimiter, dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { Agent, Hook } from '../agents/agent.ts';
import { SKILL_NAME } from '../contract/marks.ts';
import { realPath } from '../project/paths.ts';
import { isBare, shellWord, singleQuoted, withForwardSlashes } from '../text/display.ts';
import { type Change, type ListItem, MARK } from './change.ts';

/** Where and how one agent is being set up. */
export interface Target {
  agent: Agent;
  /** The project's root under `--project`. */
  project: string | undefined;
  /** The agent's folder of settings: the project's under `--project`, and otherwise the user's. */
  folder: string;
  /** The copy of the skill that this agent uses. */
  skill: string;
  /** Every copy that is installed. */
  skills: string[];
  hooks: boolean;
}

/** What an agent's `setUp` gives. It writes nothing. */
export interface SetUp {
  /** One whose purpose is `HOOK_PURPOSE` alone is left out of an install without hooks. */
  changes: Change[];
  /** What is left for the user to do or know. */
  notes?: (string | false)[];
}

export const WORKER_NAME = 'recall-worker';
export const WORKER_PURPOSE = `the ${WORKER_NAME} agent`;
export const WORKER_DESCRIPTION = 'The recall worker of the memory-recall skill. Start it only as that skill directs.';
export const WORKER_PROMPT =
  "You are the recall worker. Your task gives an objective, a repository root and the skill's folder. " +
  'Read references/worker.md in that folder and follow it exactly. Never delegate, and never write a file.';

/** The worker as a Markdown agent file, with the frontmatter that its agent wants beside the description. */
export function workerFile(path: string, fields: Record<string, unknown>, purpose = WORKER_PURPOSE): Change {
  const frontmatter = stringify({ description: WORKER_DESCRIPTION, ...fields }, { lineWidth: 0 });
  return { kind: 'file', path, purpose, content: `---\n${frontmatter}# ${MARK}\n---\n${WORKER_PROMPT}\n` };
}

export const recallScriptPath = (skill: string): string => withForwardSlashes(join(skill, 'scripts', 'recall.mjs'));

/** The names by which an agent may know these folders. One that a rule would read as a pattern is left out. */
export function ruleFolders(skills: string[]): string[] {
  const names = skills.flatMap((skill) => [skill, realPath(skill)]).map(withForwardSlashes);
  return [...new Set(names)].filter((name) => !/[*?\\\p{Cc}]/u.test(name));
}

/**
 * Each correct way to start `recall` from these folders. Agents match a rule against the text, quotes and all.
 * Any character may stand inside a single-quoted request. Claude Code still asks about `'\''`, a backslash before a space
 * and a here-document. Gemini CLI asks about a here-document, `2>&1`, and a `cd` in front.
 */
export function recallCommands(skills: string[]): string[] {
  return ruleFolders(skills)
    .map(recallScriptPath)
    .flatMap((script) => [
      ...(isBare(script) ? [script] : []),
      ...(/["$`]/.test(script) ? [] : [`"${script}"`]),
      singleQuoted(script),
    ])
    .map((word) => `node ${word}`);
}

export const HOOK_PURPOSE = 'hooks that remind the agent of memory';

/** The folder of the Node that runs the installer. */
export const NODE_FOLDER = dirname(process.execPath);

/** A hook's command for any shell, where `node` is on the PATH. */
export const plainHookCommand = ({ agent, skill }: Target, hook: Hook): string =>
  `node ${shellWord(recallScriptPath(skill))} ${hook} --hook${agent.hooks?.reply ? ` ${agent.name}` : ''}`;

/**
 * A hook's command. An agent that is started from a desktop may lack `node` on its PATH, so the installer's Node is put
 * first. If that one is removed later, the PATH still serves. On Windows, Node is on the PATH of every program.
 */
export function hookCommand(target: Target, hook: Hook): string {
  const command = plainHookCommand(target, hook);
  if (process.platform === 'win32') return command;
  // Without Node or the skill it would fail, and an agent then shows an error or even refuses the tool.
  return `PATH=${shellWord(NODE_FOLDER)}${delimiter}"$PATH" ${command} 2>/dev/null || true`;
}

const HOOK_COMMAND = new RegExp(
  `^(?:PATH=.* )?node .*/${SKILL_NAME}/scripts/recall\\.mjs['"]? \\w+ --hook(?: \\w+)?(?: 2>/dev/null \\|\\| true|; exit 0)?$`,
);

/** Whether an item is a hook as some release wrote it, wherever it points. One that the user has added to is not. */
export function isOwnHook(item: unknown): boolean {
  if (typeof item === 'string') return HOOK_COMMAND.test(item);
  const parts = Object.entries(item ?? {}).filter(([key]) => key !== 'type' && key !== 'matcher');
  return parts.length > 0 && parts.every(([, part]) => isOwnHook(part));
}

/** An item for each event at which the agent runs a hook, in the list of that event. */
export function hookItems({ agent }: Target, toItem: (hook: Hook) => object): ListItem[] {
  const { events, cues = {} } = agent.hooks ?? {};
  const items = (['brief', 'nudge'] as const).map((hook) => [events?.[hook], toItem(hook)] as const);
  const cueItems = Object.entries(cues).map(([event, matcher]) => [event, { matcher, ...toItem('cue') }] as const);
  return [...items, ...cueItems].flatMap(([event, item]) => (event ? { keys: ['hooks', event], item } : []));
}

/** The hooks in the form that most agents share. */
export const standardHooks = (target: Target): ListItem[] =>
  hookItems(target, (hook) => ({ hooks: [{ type: 'command', command: hookCommand(target, hook) }] }));

/** A JSON file to which only hooks are added. A new one starts as `seed`. */
export const hooksFile = (path: string, items: ListItem[], seed?: string): Change => ({
  kind: 'json',
  path,
  purpose: HOOK_PURPOSE,
  items,
  seed,
});

/** A JSON file that holds both the rules under `permissions.allow` and the standard hooks. */
export function settingsFile(target: Target, path: string, rules: string[], purpose: string): Change {
  const items = rules.map((item) => ({ keys: ['permissions', 'allow'], item }));
  return target.hooks
    ? { kind: 'json', path, purpose: `${purpose}; ${HOOK_PURPOSE}`, items: [...items, ...standardHooks(target)] }
    : { kind: 'json', path, purpose, items };
}
