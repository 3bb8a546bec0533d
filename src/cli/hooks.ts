import { Option } from 'commander';
import { briefForHook, NOT_INDEXED_YET } from '../commands/brief.ts';
import { type HookInput, readHookInput } from '../hooks/input.ts';
import { nudge } from '../hooks/nudge.ts';
import { hookReply, REPLY_FORMS } from '../hooks/replies.ts';
import type { RecallOptions } from '../project/environment.ts';
import { type FormatFlags, print } from './output.ts';

/** When a hook gives up on work that cannot be paused, such as a slow git. Hosts wait for 30 seconds or more. */
const BRIEF_LIMIT_MS = 8000;
const NUDGE_LIMIT_MS = 1500;

type HookFlags = FormatFlags & Pick<RecallOptions, 'project' | 'allProjects'> & { hook: string };

export const hookOption = (description: string): Option =>
  new Option('--hook [host]', description).choices(REPLY_FORMS).preset('standard');

export async function runBrief(flags: HookFlags): Promise<void> {
  const text = await withTimeLimit(BRIEF_LIMIT_MS, briefForHook(...(await readCall(flags))));
  finish(hookReply(flags.hook, text ?? NOT_INDEXED_YET, 'SessionStart'));
}

export async function runNudge(flags: HookFlags): Promise<void> {
  const [input, options] = await readCall(flags);
  // A fault must not disturb the prompt. The brief, a recall and doctor all report it.
  const text = await withTimeLimit(NUDGE_LIMIT_MS, nudge(input, options)).catch(() => undefined);
  const reply = text && hookReply(flags.hook, text, input.event ?? 'UserPromptSubmit');
  finish(flags.text ? text : reply);
}

async function readCall({ project, allProjects }: HookFlags): Promise<[HookInput, RecallOptions]> {
  const input = await readHookInput(process.stdin, process.env);
  return [input, { project: project ?? input.project, allProjects }];
}

const withTimeLimit = <T>(limit: number, work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, new Promise<undefined>((giveUp) => setTimeout(() => giveUp(undefined), limit).unref())]);

// Work that was given up would keep the process alive, and the agent waiting.
function finish(reply: string | undefined): void {
  if (reply) print(reply);
  process.stdout.write('', () => process.exit());
}
