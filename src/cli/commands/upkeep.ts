import type { Command } from 'commander';
import { COMMAND_INDEXING_MS } from '../../project/environment.ts';
import { type GlobalFlags, respond } from '../respond.ts';

type Upkeep = typeof import('../../operations/upkeep.ts') & typeof import('../../render/doctor.ts');

const load = async (): Promise<Upkeep> => ({
  ...(await import('../../operations/upkeep.ts')),
  ...(await import('../../render/doctor.ts')),
});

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
      await respond(command, (options) => warm({ ...options, rebuild, maxIndexingMs: undefined }), indexText);
    });
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the read-only tools over MCP on stdio')
    .action(async (_, command: Command) => {
      const { serve } = await import('../../mcp/server.ts');
      const { project, allProjects } = command.optsWithGlobals<GlobalFlags>();
      await serve({ project, allProjects, maxIndexingMs: COMMAND_INDEXING_MS });
    });
}
