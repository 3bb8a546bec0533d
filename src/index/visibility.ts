import type { Warning } from '../contract/memory.ts';
import { hashText, shortHash } from '../text/hash.ts';
import { BY_SESSION, type Corpus, HIDDEN, type IndexedUnit, VISIBLE } from './corpus.ts';
import type { Context } from './discover.ts';

/** Decides which rows this call may see. It depends on who asks and when, so it is never cached. */
export function applyVisibility(corpus: Corpus, asking: Set<string>, context: Context): Warning[] {
  const askingRows = markRows(corpus, asking, context);
  const warnings = settleIds(corpus, context);
  hideCopiesOf(corpus, askingRows);
  return warnings;
}

// Gives the asking session's turns since its last compaction.
function markRows(corpus: Corpus, asking: Set<string>, { settings, project, allProjects }: Context): number[] {
  const { visibility, sequence, columns } = corpus;
  const byFacet = corpus.facets.map(({ kind, type, session, directory }) => {
    if (settings.excludeTypes.includes(type.toLowerCase())) return HIDDEN;
    if (directory && !allProjects && project.locate(project.today(directory, session)) === 'repository') return HIDDEN;
    return kind === 'turn' && session !== undefined && asking.has(session) ? BY_SESSION : VISIBLE;
  });
  const askingRows: number[] = [];
  for (const { first, end, record } of corpus.units) {
    const { withdrawn, compactedAt = -1 } = record;
    for (let at = first; at < end; at++) {
      const row = sequence[at] as number;
      const position = columns.position[row] as number;
      if (withdrawn && isWithin(withdrawn, position)) continue;
      const state = byFacet[columns.facet[row] as number] as number;
      visibility[row] = state === BY_SESSION && position < compactedAt ? VISIBLE : state;
      if (visibility[row] === BY_SESSION) askingRows.push(row);
    }
  }
  return askingRows;
}

const isWithin = (ranges: [number, number][], position: number): boolean =>
  ranges.some(([from, to]) => position >= from && position <= to);

// A fork of the asking session holds the very question that is being asked.
function hideCopiesOf({ columns, visibility, size }: Corpus, rows: number[]): void {
  if (!rows.length) return;
  const ids = new Set(rows.map((row) => columns.idHash[row]));
  for (let row = 0; row < size; row++) {
    if (visibility[row] === VISIBLE && ids.has(columns.idHash[row])) visibility[row] = BY_SESSION;
  }
}

// Of the entries that share an id, the oldest unit's keeps it. The others are copies, or get an id of their own.
function settleIds(corpus: Corpus, context: Context): Warning[] {
  const { sequence, visibility, columns } = corpus;
  const claim = idTable(corpus);
  const warnings: Warning[] = [];
  for (const unit of corpus.units.toSorted((a, b) => (a.unit.created ?? 0) - (b.unit.created ?? 0))) {
    for (let at = unit.first; at < unit.end; at++) {
      const row = sequence[at] as number;
      if (visibility[row] === HIDDEN || (columns.piece[row] as number) > 1) continue;
      for (let owner = claim(row); owner !== row; owner = claim(row)) {
        const isCopy = columns.textHash[owner] === columns.textHash[row];
        if (isCopy && corpus.facet(row).kind !== 'memory') {
          const state = corpus.facet(owner).session === corpus.facet(row).session ? HIDDEN : BY_SESSION;
          for (const piece of piecesFrom(corpus, row)) visibility[piece] = state;
          break;
        }
        const id = rename(corpus, row, unit);
        if (!isCopy && isClash(corpus, row, owner, context)) warnings.push(clash(corpus, row, owner, id));
      }
    }
  }
  return warnings;
}

// An open-addressed table, since a Map of a million hashes is too slow. `claim` gives the first row with a row's id.
function idTable({ size, columns: { idHash } }: Corpus): (row: number) => number {
  const mask = 2 ** Math.ceil(Math.log2(size * 2 + 2)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  return (row) => {
    const hash = idHash[row] as number;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (slots[slot] === -1) slots[slot] = row;
      if (idHash[slots[slot] as number] === hash) return slots[slot] as number;
    }
  };
}

/** All the pieces of the entry to which a row belongs, in order. */
export function piecesFrom({ sequence, order, columns: { piece } }: Corpus, row: number): number[] {
  if (piece[row] === 0) return [row];
  const first = (order[row] as number) - (piece[row] as number) + 1;
  let end = first + 1;
  while (end < sequence.length && piece[sequence[end] as number] === end - first + 1) end++;
  return [...sequence.subarray(first, end)];
}

function rename(corpus: Corpus, row: number, { key }: IndexedUnit): string {
  const taken = corpus.entryId(row);
  const id = `${corpus.stored(row).id}~${shortHash(key, taken).slice(-4)}`;
  for (const piece of piecesFrom(corpus, row)) {
    corpus.renamed.set(piece, id);
    corpus.columns.idHash[piece] = hashText(id);
  }
  return id;
}

// Only people give two memories one id. That two projects use the same is no fault.
const isClash = (corpus: Corpus, row: number, owner: number, { allProjects }: Context): boolean =>
  corpus.facet(row).kind === 'memory' &&
  (!allProjects || corpus.unit(row).unit.directory === corpus.unit(owner).unit.directory);

function clash(corpus: Corpus, row: number, owner: number, id: string): Warning {
  const { source, unit } = corpus.unit(row);
  const other = corpus.unit(owner).unit.path;
  const message = `${unit.path} has the same id as a memory in ${other}, so it goes by ${id}. Give it an id of its own.`;
  return { code: 'duplicate_id', message, source, path: unit.path };
}
