// Which memories a worker may select: the candidates, and what it could see from one.
import type { StoreError } from '../contract/memory.ts';
import { type Corpus, VISIBLE } from '../index/corpus.ts';
import { findUnfinished, notIndexedError } from '../memory/health.ts';
import { landedCommits, linksOf } from '../search/links.ts';
import { findErrorHiding, findRow, idOfRow, memoryOf } from '../search/memory-of.ts';
import { findRewriteNotices } from '../search/notices/rewrites.ts';
import type { Searcher } from '../search/searcher.ts';
import { protocolError } from './request.ts';
import type { SearchMatch } from './types.ts';

export type Candidates = Map<number, SearchMatch[]>;

interface Picked {
  row: number;
  matches: SearchMatch[];
}

/** `get --context` shows turns this near to a candidate, even where an exchange is only two turns long. */
const NEAR_TURNS = 3;

/** The candidate with an id. It also counts if another store has since taken its place with the same text. */
export function findCandidate(searcher: Searcher, id: string, candidates: Candidates): Picked | undefined {
  const { corpus } = searcher;
  for (const [row, matches] of candidates) if (idOfRow(corpus, row) === id) return { row, matches };
  const row = findRow(corpus, id)?.row;
  if (row === undefined || idOfRow(corpus, row) !== id) return undefined;
  const open = searcher.openRows();
  const matches = searcher.twins.find(row, (twin) => open[twin] === 1).flatMap((twin) => candidates.get(twin) ?? []);
  return matches.length ? { row, matches } : undefined;
}

/** A turn in or next to a candidate's exchange, or a memory that a candidate's commits or notices name. */
export function findRelated({ corpus, successors }: Searcher, id: string, candidates: Candidates): Picked | undefined {
  const row = findRow(corpus, id)?.row;
  if (row === undefined) return undefined;
  const names = (candidate: number): boolean =>
    [...landedCommits(corpus, candidate), ...successors.find(candidate).flatMap((each) => each.row ?? [])].some(
      (named) => corpus.idHash(named) === corpus.idHash(row),
    );
  const isWholeId = idOfRow(corpus, row) !== id;
  const distance = (candidate: number): number => Math.abs(corpus.order(candidate) - corpus.order(row));
  const beside = [...candidates.keys()].filter((each) => !isWholeId && isBeside(corpus, row, each));
  const lead = beside.sort((a, b) => distance(a) - distance(b))[0] ?? [...candidates.keys()].find(names);
  const matches = lead === undefined ? undefined : candidates.get(lead);
  return matches && { row, matches: asRelated(matches) };
}

/** The commit that rewrote a candidate's lines, or those of a commit that it landed as. `get` and a report name it. */
export async function findRewriter(
  searcher: Searcher,
  id: string,
  candidates: Candidates,
): Promise<Picked | undefined> {
  const { corpus } = searcher;
  const row = findRow(corpus, id)?.row;
  if (row === undefined || corpus.facet(row).kind !== 'commit') return undefined;
  const files = new Set(linksOf(corpus, row).files);
  for (const [candidate, matches] of candidates) {
    const earlier = [candidate, ...landedCommits(corpus, candidate)]
      .filter(
        (each) => corpus.facet(each).kind === 'commit' && linksOf(corpus, each).files?.some((file) => files.has(file)),
      )
      .map((each) => memoryOf(searcher, each));
    const notices = [...(await findRewriteNotices(earlier, searcher)).values()].flat();
    if (notices.some((notice) => 'by' in notice && notice.by === corpus.entryId(row)))
      return { row, matches: asRelated(matches) };
  }
  return undefined;
}

const asRelated = (matches: SearchMatch[]): SearchMatch[] => matches.map((match) => ({ ...match, related: true }));

function isBeside(corpus: Corpus, row: number, candidate: number): boolean {
  const isHistory = (each: number): boolean =>
    corpus.facet(each).session !== undefined && corpus.facet(each).kind !== 'memory';
  const maySee = [VISIBLE, corpus.visibility[candidate]].includes(corpus.visibility[row]);
  if (!maySee || corpus.unit(row) !== corpus.unit(candidate) || !isHistory(row) || !isHistory(candidate)) return false;
  const [earlier, later] = [row, candidate].sort((a, b) => corpus.order(a) - corpus.order(b)) as [number, number];
  const nextExchange = corpus.exchangeStart(earlier) + corpus.exchangeRows(earlier).length;
  return corpus.exchangeStart(later) <= nextExchange || corpus.order(later) - corpus.order(earlier) <= NEAR_TURNS;
}

/** The error for a pick whose store now fails. Any other id that cannot be selected is a breach, which this throws. */
export function explainLoss({ corpus, health }: Searcher, id: string, listed: Candidates): StoreError {
  const exists = findRow(corpus, id) !== undefined;
  const failure = exists ? undefined : findErrorHiding(id, health.errors);
  if (failure)
    return { ...failure, message: `The selected memory ${id} cannot be read now, since ${failure.path} fails.` };
  // Where no cache can be written, each step indexes anew, and may not get as far as the last.
  const unfinished = exists ? undefined : findUnfinished(health.warnings);
  if (unfinished) throw notIndexedError(id, unfinished, { id });
  const ids = new Map([...listed].map(([row, matches]) => [idOfRow(corpus, row), matches]));
  const pieces = [...ids.keys()].filter((other) => other.startsWith(`${id}#`));
  const near = exists ? undefined : nearestId(id, ids);
  const copy = 'Copy an id from the candidates, and keep the searches as they were run.';
  const gone =
    ' No memory has this id now: if it was a candidate, it has since been changed or removed, so leave it out.';
  let advice = exists ? copy : copy + gone;
  if (near) advice = `Did you mean ${near}? Copy its id exactly.`;
  if (pieces.length) advice = `Select one of its pieces: ${pieces.join(', ')}.`;
  throw protocolError(`${id} is no candidate of these searches. ${advice}`, { id, ...(near ? { nearest: near } : {}) });
}

const SHORTEST_PART_OF_ID = 6;
/** The most characters that may be wrong, missing or added in the middle of a miscopied id. */
const LONGEST_SLIP = 2;

// The candidate that was meant by its rank (`s1#1`), by its id in another spelling, by a part of that, or with a slip.
function nearestId(given: string, ids: Map<string, SearchMatch[]>): string | undefined {
  const [, search, rank] = /^s(\d+)#(\d+)$/i.exec(given.trim()) ?? [];
  const plain = (id: string): string => id.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const wanted = plain(given);
  const holds = (whole: string, part: string): boolean => part.length >= SHORTEST_PART_OF_ID && whole.includes(part);
  const tests: ((id: string, matches: SearchMatch[]) => boolean)[] = [
    (_, matches) => matches.some((match) => `${match.search}` === search && `${match.rank}` === rank),
    (id) => plain(id) === wanted,
    (id) => holds(plain(id), wanted) || holds(wanted, plain(id)),
    (id) => wanted.length >= SHORTEST_PART_OF_ID && differsLittle(plain(id), wanted),
  ];
  return tests.map((test) => [...ids].filter((each) => test(...each))).find((found) => found.length === 1)?.[0]?.[0];
}

function differsLittle(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Math.max(a.length, b.length) - head - tail <= LONGEST_SLIP;
}
