import type { Command } from 'commander';
import { invalid } from '../../contract/validation.ts';
import type { SearchInput } from '../../search/types.ts';
import { toNumber } from '../flag-values.ts';
import { readRequest } from '../input.ts';
import { respond } from '../respond.ts';
import { searchFrom, withFilterFlags } from '../search-flags.ts';

const EXAMPLES = `
Any word may match, and there is no operator syntax. Examples:
  recall search "why did we drop redis"
  recall search retry --specific-tags queue --type decision,lesson
  recall search --literal "postgres://host:5433"
  recall search --path src/jobs/ --since 30d
  recall search --session latest
  recall search -- --no-verify
  echo '{"searches":[{"query":"cache"},{"query":"ci"}]}' | recall search --input -`;

export function addSearch(program: Command): void {
  withFilterFlags(
    program
      .command('search')
      .description('search all memory')
      .argument('[query...]', 'words, a question or identifiers'),
  )
    .option('--per-session <n>', 'most turns from one session (default: 10; no cap with --session)', toNumber)
    .option('--limit <1-100>', 'most results (default: 10)', toNumber)
    .option('--input <file>', 'a batch {"searches":[…]} in JSON or YAML; - is stdin')
    .addHelpText('after', EXAMPLES)
    .action(runSearch);
}

async function runSearch(words: string[], { input, ...flags }: { input?: string }, command: Command): Promise<void> {
  const [{ search, searchBatch }, { batchText, searchText }] = await Promise.all([
    import('../../operations/search.ts'),
    import('../../render/results.ts'),
  ]);
  const single = searchFrom(words, flags, command);
  if (input === undefined) {
    return respond(
      command,
      (options) => search(single, options),
      (data, style) => searchText(data, single, style),
    );
  }
  if (Object.keys(single).length)
    throw invalid('--input takes no query or filter beside it. Put them in its searches.');
  const batch = (await readRequest(undefined, input)) as { searches: SearchInput[] };
  return respond(
    command,
    (options) => searchBatch(batch, options),
    (data, style) => batchText(data, batch.searches, style),
  );
}
