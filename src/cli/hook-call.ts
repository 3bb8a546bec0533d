// How every hook begins and ends.
import { type HookInput, readHookInput } from '../hooks/input.ts';
import type { RecallOptions } from '../project/environment.ts';
import { type FormatFlags, print } from './output.ts';

export type HookFlags = FormatFlags & Pick<RecallOptions, 'project' | 'allProjects'> & { hook: string };

export async function readCall({ project, allProjects }: HookFlags): Promise<[HookInput, RecallOptions]> {
  const input = await readHookInput(process.stdin, process.env);
  return [input, { project: project ?? input.project, allProjects }];
}

export const withTimeLimit = <T>(limit: number, work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, new Promise<undefined>((giveUp) => setTimeout(() => giveUp(undefined), limit).unref())]);

/** Prints a hook's reply and exits. Work that was given up would keep the process alive, and the agent waiting. */
export function finish(reply: string | undefined): void {
  if (!reply) process.exit();
  print(reply);
  process.stdout.write('', () => process.exit());
}
