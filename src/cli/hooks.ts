import { Option } from 'commander';
import { briefForHook, describeFault, NOT_INDEXED_YET } from '../commands/brief.ts';
import { BRIEF_OPENING } from '../contract/marks.ts';
import { startSession } from '../hooks/cue.ts';
import { nudge } from '../hooks/nudge.ts';
import { hookReply, REPLY_FORMS } from '../hooks/replies.ts';
import { finish, type HookFlags, readCall, withTimeLimit } from './hook-call.ts';

/** When a hook gives up on work that cannot be paused, such as a slow git. Hosts wait for 30 seconds or more. */
const BRIEF_LIMIT_MS = 8000;
const NUDGE_LIMIT_MS = 1500;

export const hookOption = (description: string): Option =>
  new Option('--hook [host]', description).choices(REPLY_FORMS).preset('standard');

export async function runBrief(flags: HookFlags): Promise<void> {
  // An agent shows a failed hook as a bare error, or not at all.
  const text = await gatherBrief(flags).catch(describeFault);
  finish(hookReply(flags.hook, `${BRIEF_OPENING} ${text}`, 'SessionStart'));
}

async function gatherBrief(flags: HookFlags): Promise<string> {
  const [input, options] = await readCall(flags);
  // The rules need no index, so they come even if the rest is given up.
  const [rules = [], text = NOT_INDEXED_YET] = await Promise.all([
    withTimeLimit(BRIEF_LIMIT_MS, startSession(options, input)),
    withTimeLimit(BRIEF_LIMIT_MS, briefForHook(input, options)).catch(describeFault),
  ]);
  return [text, ...rules].join('\n');
}

export async function runNudge(flags: HookFlags): Promise<void> {
  const [input, options] = await readCall(flags);
  // A fault must not disturb the prompt. The brief, a recall and doctor all report it.
  const text = await withTimeLimit(NUDGE_LIMIT_MS, nudge(input, options)).catch(() => undefined);
  const reply = text && hookReply(flags.hook, text, input.event ?? 'UserPromptSubmit');
  finish(flags.text ? text : reply);
}
