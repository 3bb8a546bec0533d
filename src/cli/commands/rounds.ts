import type { Command } from 'commander';
import type { RecallRequest, RoundData } from '../../protocol/types.ts';
import { toNumber } from '../flag-values.ts';
import { readRequest } from '../input.ts';
import { successText } from '../output.ts';
import { type GlobalFlags, respond } from '../respond.ts';

const REQUEST = `
One request, in JSON or YAML, grows over the three steps:
  objective: Choose a retry policy for the job queue
  explore:                            # 2 or 3 searches, with the keys of "recall search"
    - query: job queue retry backoff
    - { query: retry, specific_tags: [queue] }
  validate: { query: dead letter }    # optional; one search
  select:                             # 0 to 5 candidates: direct, supporting or contradictory
    - { id: queue-backend, classification: direct, reason: Names the backend }
  coverage: partial                   # optional: evidence is missing or did not fit`;

interface RoundFlags {
  input?: string;
  maxBytes?: number;
}

function addStepCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('[request]', 'the request as JSON')
    .option('--input <file>', 'read the request from a JSON or YAML file; - is stdin')
    .addHelpText('after', REQUEST);
}

export function addRounds(program: Command): void {
  const rounds = [
    ['explore', 'step 1: run 2 or 3 searches and merge their candidates'],
    ['validate', 'step 2, optional: run one more search'],
  ] as const;
  for (const [name, description] of rounds) {
    addStepCommand(program, name, description)
      .option('--max-bytes <n>', 'shorten excerpts until the reply fits (default: 16000)', toNumber)
      .action(async (argument: string | undefined, { input, maxBytes }: RoundFlags, command: Command) => {
        const request = (await readRequest(argument, input)) as RecallRequest;
        const { [name]: operation } = await import('../../operations/rounds.ts');
        const { roundText } = await import('../../render/round.ts');
        const render = (data: RoundData): string =>
          `${successText(data, command.optsWithGlobals<GlobalFlags>(), roundText)}\n`;
        await respond(command, (options) => operation(request, { ...options, maxBytes, render }), roundText);
      });
  }
  addStepCommand(program, 'select', 'step 3: write the report of at most 5 memories').action(
    async (argument: string | undefined, { input }: RoundFlags, command: Command) => {
      const request = (await readRequest(argument, input)) as RecallRequest;
      const { select } = await import('../../operations/rounds.ts');
      const { reportText } = await import('../../render/report.ts');
      await respond(command, (options) => select(request, options), reportText);
    },
  );
}
