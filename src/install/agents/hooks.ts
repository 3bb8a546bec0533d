import { delimiter, dirname } from 'node:path';
import type { ListItem } from '../change.ts';
import { recallScriptPath, shellWord } from './commands.ts';

export const HOOK_PURPOSE = 'hooks that remind the agent of memory';

/** Receipts from version 0.1.0, which had only the brief, word the purpose differently. */
export const isHookPurpose = (purpose: string): boolean =>
  purpose === HOOK_PURPOSE || purpose === 'recall brief at session start';

/** The folder of the Node that runs the installer. */
export const NODE_FOLDER = dirname(process.execPath);

type Hook = 'brief' | 'nudge';
type Form = 'copilot' | 'cursor';

/** A hook's command for any shell, where `node` is on the PATH. */
export const plainHookCommand = (skill: string, hook: Hook, form?: Form): string =>
  `node ${shellWord(recallScriptPath(skill))} ${hook} --hook${form ? ` ${form}` : ''}`;

/**
 * A hook's command. An agent that is started from a desktop may lack `node` on its PATH, so the installer's Node is put
 * first. If that one is removed later, the PATH still serves. On Windows, Node is on the PATH of every program.
 */
export function hookCommand(skill: string, hook: Hook, form?: Form): string {
  const path = process.platform === 'win32' ? '' : `PATH=${shellWord(NODE_FOLDER)}${delimiter}"$PATH" `;
  return path + plainHookCommand(skill, hook, form);
}

/** Both hooks in the form that Claude Code, Codex and Gemini CLI share. */
export const standardHooks = (skill: string, promptEvent = 'UserPromptSubmit'): ListItem[] => [
  { keys: ['hooks', 'SessionStart'], item: { hooks: [{ type: 'command', command: hookCommand(skill, 'brief') }] } },
  { keys: ['hooks', promptEvent], item: { hooks: [{ type: 'command', command: hookCommand(skill, 'nudge') }] } },
];
