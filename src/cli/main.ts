import { addDigest, addGet, addList, addStats, addTags } from './commands/browse.ts';
import { addBrief, addNudge } from './commands/hooks.ts';
import { addRounds } from './commands/rounds.ts';
import { addSearch } from './commands/search.ts';
import { addSessions, addShow } from './commands/sessions.ts';
import { addDoctor, addIndex, addMcp } from './commands/upkeep.ts';
import { createProgram, runProgram } from './program.ts';

const COMMANDS = [
  addSearch,
  addRounds,
  addGet,
  addSessions,
  addShow,
  addList,
  addTags,
  addDigest,
  addStats,
  addBrief,
  addNudge,
  addDoctor,
  addIndex,
  addMcp,
];

const EXAMPLES = `
Examples:
  recall search "why did we drop redis"
  recall get queue-backend --context 2
  recall sessions --since 7d
  recall show latest
  recall list --type decision
  recall explore '{"objective":"Choose a retry policy","explore":[{"query":"retry backoff"},{"query":"job queue"}]}'
  recall doctor

"recall COMMAND --help" has each command's flags. Nothing is written but a disposable cache.`;

export async function main(argv: string[]): Promise<void> {
  const program = createProgram(
    'recall',
    "Search a project's notes, decision records, and every coding agent's memory and history.",
  )
    .option('--project <dir>', 'a folder of the project (default: the working directory)')
    .option('--all-projects', "read every project's memory")
    .addHelpText('after', EXAMPLES);
  for (const add of COMMANDS) add(program);
  await runProgram(program, argv.length ? argv : ['--help']);
}
