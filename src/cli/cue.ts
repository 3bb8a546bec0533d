import { cue } from '../hooks/cue.ts';
import { holdReply, hookReply } from '../hooks/replies.ts';
import { finish, type HookFlags, readCall, withTimeLimit } from './hook-call.ts';

const CUE_LIMIT_MS = 5000;

/** The program of `recall cue`. A flag that it does not know is passed over, since an error could stop the tool. */
export function main(argv: string[]): Promise<void> {
  const words = argv.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
  const readFlag = (flag: string): string | undefined => words.find((_, at) => words[at - 1] === flag);
  return runCue({
    hook: readFlag('--hook') ?? 'standard',
    project: readFlag('--project'),
    text: argv.includes('--text'),
  });
}

export async function runCue(flags: HookFlags): Promise<void> {
  // A fault must not disturb the tool. The brief, a recall and doctor all report it.
  finish(await withTimeLimit(CUE_LIMIT_MS, answer(flags)).catch(() => undefined));
}

async function answer(flags: HookFlags): Promise<string | undefined> {
  const [input, options] = await readCall(flags);
  const { lines, holds } = await cue(input, options);
  const text = lines.join('\n');
  if (!text || flags.text) return text;
  return (holds ? holdReply : hookReply)(flags.hook, text, input.event ?? 'PreToolUse');
}
