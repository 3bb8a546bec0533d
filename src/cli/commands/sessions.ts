import type { Command } from 'commander';
import { SOURCE_NAMES, TURN_TYPES } from '../../contract/memory.ts';
import { collectCommaSeparated, toNumber } from '../flag-values.ts';
import { respond } from '../respond.ts';

type Sessions = typeof import('../../operations/sessions.ts') & typeof import('../../render/sessions.ts');

// Loaded on use, so that the commands of a recall start without them.
const load = async (): Promise<Sessions> => ({
  ...(await import('../../operations/sessions.ts')),
  ...(await import('../../render/sessions.ts')),
});

export function addSessions(program: Command): void {
  program
    .command('sessions')
    .description('list past sessions, newest first, with the files and commits of each')
    .option('--since <when>', 'an ISO date or time, epoch milliseconds, or an age such as 14d')
    .option('--until <when>', 'the same')
    .option('--source <sources>', SOURCE_NAMES.join(', '), collectCommaSeparated)
    .option('--limit <1-100>', 'the size of a page (default: 20)', toNumber)
    .option('--offset <n>', 'skip this many', toNumber)
    .action(async (flags: object, command: Command) => {
      const { sessions, sessionsText } = await load();
      await respond(command, (options) => sessions(flags, options), sessionsText);
    });
}

export function addShow(program: Command): void {
  program
    .command('show')
    .description("print one session in order, and the agent's command to resume it")
    .argument('<session>', 'its id, the start of its id, or latest')
    .option('--type <types>', `only these turns: ${TURN_TYPES.join(', ')}`, collectCommaSeparated)
    .option('--limit <1-100>', 'the size of a page (default: 50)', toNumber)
    .option('--offset <n>', 'skip this many turns', toNumber)
    .action(async (session: string, flags: object, command: Command) => {
      const { show, showText } = await load();
      await respond(command, (options) => show({ session, ...flags }, options), showText);
    });
}
