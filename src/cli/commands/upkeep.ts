import { type Command, Option } from 'commander';
import { type GlobalFlags, respond } from '../respond.ts';
import { print } from '../streams.ts';

type Upkeep = typeof import('../../operations/upkeep.ts') & typeof import('../../render/doctor.ts');

const load = async (): Promise<Upkeep> => ({
  ...(await import('../../operations/upkeep.ts')),
  ...(await import('../../render/doctor.ts')),
});

/** What each host expects a session-start hook to print. Claude Code, Codex and Gemini CLI share the standard one. */
const HOOK_REPLIES = {
  standard: (text: string) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }),
  copilot: (text: string) => ({ additionalContext: text }),
  cursor: (text: string) => ({ additional_context: text }),
};

export function addBrief(program: Command): void {
  const hook = new Option('--hook [host]', 'print the JSON that a session-start hook needs');
  program
    .command('brief')
    .description('say in a few lines what memory exists, for the start of a session')
    .addOption(hook.choices(Object.keys(HOOK_REPLIES)).preset('standard'))
    .action(async (flags: { hook?: keyof typeof HOOK_REPLIES }, command: Command) => {
      const { brief } = await load();
      if (!flags.hook) return respond(command, brief, (data) => data.brief);
      print(JSON.stringify(HOOK_REPLIES[flags.hook]((await brief(command.optsWithGlobals<GlobalFlags>())).brief)));
    });
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('show where memory was looked for, what was left out and why, and how to mend each fault')
    .action(async (_, command: Command) => {
      const { doctor, doctorText } = await load();
      await respond(command, doctor, doctorText);
    });
}

export function addIndex(program: Command): void {
  program
    .command('index')
    .description('warm the cache; never required')
    .option('--rebuild', 'read everything again')
    .action(async ({ rebuild }: { rebuild?: boolean }, command: Command) => {
      const { warm, indexText } = await load();
      await respond(command, (options) => warm({ ...options, rebuild }), indexText);
    });
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the read-only tools over MCP on stdio')
    .action(async (_, command: Command) => {
      const { serve } = await import('../../mcp/server.ts');
      const { project, allProjects } = command.optsWithGlobals<GlobalFlags>();
      await serve({ project, allProjects });
    });
}
