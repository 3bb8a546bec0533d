import * as z from 'zod/mini';
import { RecallError } from '../contract/errors.ts';
import type { Health, Memory } from '../contract/memory.ts';
import { mapping, optionalNumber, parseShape, text, wholeNumber } from '../contract/validation.ts';
import { HIDDEN, piecesFrom, VISIBLE } from '../index/corpus.ts';
import type { RecallOptions } from '../project/environment.ts';
import { findErrorHiding, findRow, joinPieces, memoryOf } from '../search/memory-of.ts';
import { withRepositoryNotices } from '../search/notices/repository-notices.ts';
import type { Searcher } from '../search/searcher.ts';
import { type Command, withHealth } from './command.ts';
import { EVIDENCE_LINE, paragraphs, problemLines, type Style, wholeLines } from './format.ts';

export interface GetData extends Health {
  /** A neighbour that `context` brought along has `context: true`. */
  memories: (Memory & { context?: true })[];
}

const MOST = 100;

const getSchema = mapping({ ids: z.array(text(), { error: 'must be a list of ids' }), context: optionalNumber });

/** @internal */
export const getCommand: Command<{ ids: string[] }, GetData> = {
  name: 'get',
  summary: 'show memories whole',
  argument: ['<id...>', 'ids; without its #part, an id gives the whole file or message'],
  flags: [['--context <n>', 'also show n neighbours on either side in the session or file', 'number']],
  readInput: ({ words, flags }) => ({ ids: words, ...flags }),
  tool: {
    description: 'Memories by id, whole. "context" adds that many neighbours on either side in the session or file.',
    schema: getSchema,
  },
  run: get,
  text: memoriesText,
};

/** Memories by id, whole, with `context` neighbours on either side in the session or file. */
export async function get(input: { ids: string[]; context?: number }, options: RecallOptions = {}): Promise<GetData> {
  const { ids, context = 0 } = parseShape(getSchema, input, 'request');
  wholeNumber('The number of ids', ids.length, 1, MOST);
  wholeNumber('context', context, 0, MOST);
  return withHealth(options, async (index) => ({ memories: await getMemories(index, ids, context) }));
}

/** Memories by id, whole, each between up to `context` neighbours on either side in its session or file. */
async function getMemories(searcher: Searcher, ids: string[], context: number): Promise<GetData['memories']> {
  const memories = new Map<string, GetData['memories'][number]>();
  for (const id of ids) {
    const { row, isWhole } = findRow(searcher.corpus, id) ?? findCodexOriginal(searcher, id) ?? notFound(searcher, id);
    const own = isWhole ? piecesFrom(searcher.corpus, row) : [row];
    const [before, after] = neighbours(searcher, own, context).map((rows) =>
      rows.map((other) => ({ ...memoryOf(searcher, other), context: true as const })),
    );
    for (const memory of [
      ...(before ?? []),
      isWhole ? joinPieces(searcher, row) : memoryOf(searcher, row),
      ...(after ?? []),
    ]) {
      if (!('context' in memory && memories.has(memory.id))) memories.set(memory.id, memory);
    }
  }
  return withRepositoryNotices([...memories.values()], searcher);
}

// Version 0.1.0 gave a memory that Codex keeps in both of its folders a second id, which notes may cite.
function findCodexOriginal({ corpus }: Searcher, id: string): ReturnType<typeof findRow> {
  const original = id.replace(/^(codex-[a-z\d]{10})~[a-z\d]{4}/, '$1');
  const found = findRow(corpus, original);
  return found && corpus.facet(found.row).kind !== 'turn' ? found : undefined;
}

function neighbours({ corpus }: Searcher, own: number[], count: number): [number[], number[]] {
  const [first = 0] = own;
  if (!count) return [[], []];
  const rows = [...corpus.rowsOf(corpus.unit(first))];
  const at = rows.indexOf(first);
  // Before it may stand a fork's copies; after it, the asking session's turns, which only one of their own brings along.
  const before = rows.slice(0, at).filter((row) => corpus.visibility[row] !== HIDDEN);
  const after = rows
    .slice(at + own.length)
    .filter((row) => [VISIBLE, corpus.visibility[first]].includes(corpus.visibility[row]));
  return [before.slice(-count), after.slice(0, count)];
}

function notFound({ health }: Searcher, id: string): never {
  const failure = findErrorHiding(id, health.errors);
  if (failure)
    throw new RecallError(failure.code, `${id} may be in a store that fails. ${failure.message}`, {
      id,
      errors: health.errors,
    });
  const message = `No memory has the id ${id}. Take an id from recall search or recall list, with the same --project and --all-projects.`;
  throw new RecallError('MEMORY_NOT_FOUND', message, { id });
}

function memoriesText(data: GetData, style: Style): string {
  const memories = data.memories.map((memory) => wholeLines(memory, style));
  return paragraphs([style.dim(EVIDENCE_LINE)], ...memories, problemLines(data, style));
}
