import { type Command, Option } from 'commander';
import type { HookInput } from '../../hooks/input.ts';
import { HOOK_REPLIES, type ReplyForm } from '../../hooks/replies.ts';
import type { RecallOptions } from '../../project/environment.ts';
import { type GlobalFlags, respond } from '../respond.ts';
import { exitIfWritten, print } from '../streams.ts';

/** When a hook gives up on work that cannot be paused, such as a slow git. Hosts wait for 30 seconds or more. */
const BRIEF_LIMIT_MS = 8000;
const NUDGE_LIMIT_MS = 1500;

const hookOption = (description: string): Option =>
  new Option('--hook [host]', description).choices(Object.keys(HOOK_REPLIES)).preset('standard');

export function addBrief(program: Command): void {
  program
    .command('brief')
    .description('say in a few lines what memory exists, for the start of a session')
    .addOption(hookOption("run as a session-start hook: read the host's JSON, and print the JSON that it needs"))
    .action(async ({ hook }: { hook?: ReplyForm }, command: Command) => {
      if (!hook) return respond(command, (await import('../../operations/upkeep.ts')).brief, (data) => data.brief);
      const { briefForHook } = await import('../../hooks/brief.ts');
      const { NOT_INDEXED_YET } = await import('../../browse/brief.ts');
      const text = await withTimeLimit(BRIEF_LIMIT_MS, briefForHook(...(await readCall(command))));
      print(JSON.stringify(HOOK_REPLIES[hook](text ?? NOT_INDEXED_YET, 'SessionStart')));
      exitIfWritten();
    });
}

export function addNudge(program: Command): void {
  program
    .command('nudge')
    .description("a prompt hook: read the host's JSON on stdin, and print a reminder if memory bears on the prompt")
    .addOption(hookOption('the form of the JSON that is printed').default('standard'))
    .action(async ({ hook }: { hook: ReplyForm }, command: Command) => {
      try {
        const { nudge } = await import('../../hooks/nudge.ts');
        const [input, options] = await readCall(command);
        const text = await withTimeLimit(NUDGE_LIMIT_MS, nudge(input, options));
        const reply = text && JSON.stringify(HOOK_REPLIES[hook](text, input.event ?? 'UserPromptSubmit'));
        if (reply) print(command.optsWithGlobals<GlobalFlags>().text ? text : reply);
      } catch {
        // A fault must not disturb the prompt. The brief, a recall and doctor all report it.
      }
      exitIfWritten();
    });
}

async function readCall(command: Command): Promise<[HookInput, RecallOptions]> {
  const { readHookInput } = await import('../../hooks/input.ts');
  const input = await readHookInput(process.stdin, process.env);
  const { project = input.project, allProjects } = command.optsWithGlobals<GlobalFlags>();
  return [input, { project, allProjects }];
}

const withTimeLimit = <T>(limit: number, work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, new Promise<undefined>((giveUp) => setTimeout(() => giveUp(undefined), limit).unref())]);
