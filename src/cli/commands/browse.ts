import type { Command } from 'commander';
import { toNumber } from '../flag-values.ts';
import { respond } from '../respond.ts';
import { searchFrom, withFilterFlags } from '../search-flags.ts';

type Browsing = typeof import('../../operations/browse.ts') & typeof import('../../render/browse.ts');

// Loaded on use, so that the commands of a recall start without them.
const load = async (): Promise<Browsing> => ({
  ...(await import('../../operations/browse.ts')),
  ...(await import('../../render/browse.ts')),
});

export function addGet(program: Command): void {
  program
    .command('get')
    .description('show memories whole')
    .argument('<id...>', 'ids; without its #part, an id gives the whole file or message')
    .option('--context <n>', 'also show n neighbours on either side in the session or file', toNumber)
    .action(async (ids: string[], { context }: { context?: number }, command: Command) => {
      const { get, memoriesText } = await load();
      await respond(command, (options) => get({ ids, context }, options), memoriesText);
    });
}

export function addList(program: Command): void {
  withFilterFlags(
    program
      .command('list')
      .description('list memories, newest first; turns and commits only if a filter asks for them'),
  )
    .argument('[query...]', 'list only what matches these words, or holds this text in its key or session id')
    .option('--limit <1-100>', 'the size of a page (default: 50)', toNumber)
    .option('--offset <n>', 'skip this many', toNumber)
    .action(async (words: string[], flags: Record<string, unknown>, command: Command) => {
      const { list, listText } = await load();
      await respond(command, (options) => list(searchFrom(words, flags, command), options), listText);
    });
}

export function addTags(program: Command): void {
  async function run(input: { query?: string; limit?: number }, command: Command): Promise<void> {
    const { tags, tagsText } = await load();
    await respond(command, (options) => tags(input, options), tagsText);
  }
  const group = program.command('tags').description('list or search the tags in use');
  group
    .command('list', { isDefault: true })
    .description('all tags, by name')
    .action((_, command: Command) => run({}, command));
  group
    .command('search')
    .description('the tags that hold some text, the most used first')
    .argument('<query>')
    .option('--limit <1-100>', 'most tags (default: 10)', toNumber)
    .action((query: string, { limit }: { limit?: number }, command: Command) => run({ query, limit }, command));
}

export function addDigest(program: Command): void {
  withFilterFlags(
    program
      .command('digest')
      .description('show summaries of past sessions, or how they began and ended if they have none'),
  )
    .argument('[query...]', 'rank them by these words')
    .option('--limit <1-100>', 'most digests (default: 5)', toNumber)
    .action(async (words: string[], flags: Record<string, unknown>, command: Command) => {
      const { digest, digestText } = await load();
      await respond(command, (options) => digest(searchFrom(words, flags, command), options), digestText);
    });
}

export function addStats(program: Command): void {
  program
    .command('stats')
    .description('count memory by source and kind, and name the latest sessions')
    .action(async (_, command: Command) => {
      const { stats, statsText } = await load();
      await respond(command, stats, statsText);
    });
}
