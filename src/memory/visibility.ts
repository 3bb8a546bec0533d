import type { Warning } from '../contract/memory.ts';
import { spareId } from '../exclusions/forgotten.ts';
import { BY_SESSION, type Corpus, HIDDEN, type IndexedUnit, piecesFrom, VISIBLE } from '../index/corpus.ts';
import type { Provenance } from '../index/row.ts';
import { numberKind } from '../index/totals.ts';
import { makeAutomationTest } from '../sessions/authorship.ts';
import { normalizeType } from '../text/spelling.ts';
import type { Context } from './discover.ts';

const MEMORY = numberKind('memory');

/** Decides which rows this call may see. It depends on who asks and when, so it is never cached. */
export function applyVisibility(corpus: Corpus, asking: Set<string>, context: Context): Warning[] {
  hideUnwanted(corpus, context);
  const isAutomated = makeAutomationTest(corpus.units.map(({ record }) => record));
  for (const unit of corpus.units) unit.isAutomated = isAutomated(unit.record);
  const askingRows = setAsideAsking(corpus, asking);
  // The new id that a memory gets may be one that a person gave another, so every saved memory takes part.
  const sharing = corpus.units.filter(({ record }) => record.sharesIds || record.totals?.[MEMORY]);
  const warnings = settleIds(corpus, sharing, context);
  hideCopiesOf(corpus, sharing, askingRows);
  return warnings;
}

// Excluded types, turns that were made in another repository, and turns that the person took back.
function hideUnwanted(corpus: Corpus, { settings, project, allProjects }: Context): void {
  const hide = (row: number): void => corpus.setVisibility(row, HIDDEN);
  const isExcluded = corpus.allTraits.map(({ type }) => settings.excludeTypes.includes(normalizeType(type)));
  if (isExcluded.includes(true)) corpus.sequence.filter((row) => isExcluded[corpus.traitsNumber(row)]).forEach(hide);
  const isElsewhere = ({ directory, session }: Provenance): boolean =>
    !!directory && project.locate(project.today(directory, session)) === 'repository';
  if (!allProjects) corpus.rowsFrom(isElsewhere).forEach(hide);
  for (const unit of corpus.units.filter(({ record }) => record.withdrawn)) {
    const { withdrawn = [] } = unit.record;
    for (const row of corpus.rowsOf(unit)) if (isWithin(withdrawn, corpus.position(row))) hide(row);
  }
}

const isWithin = (ranges: [number, number][], position: number): boolean =>
  ranges.some(([from, to]) => position >= from && position <= to);

// Gives the asking session's turns since its last compaction.
function setAsideAsking(corpus: Corpus, asking: Set<string>): number[] {
  if (!asking.size) return [];
  const rows = corpus
    .rowsFrom(({ session }) => session !== undefined && asking.has(session))
    .filter((row) => corpus.visibility[row] === VISIBLE && corpus.traits(row).kind === 'turn')
    .filter((row) => !corpus.unit(row).unit.import)
    .filter((row) => corpus.position(row) >= (corpus.unit(row).record.compactedAt ?? -1));
  for (const row of rows) corpus.setVisibility(row, BY_SESSION);
  return rows;
}

// A fork of the asking session holds the very question that is being asked.
function hideCopiesOf(corpus: Corpus, sharing: IndexedUnit[], askingRows: number[]): void {
  if (!askingRows.length) return;
  const ids = new Set(askingRows.map((row) => corpus.idHash(row)));
  for (const unit of sharing) {
    for (const row of corpus.rowsOf(unit)) {
      if (corpus.visibility[row] === VISIBLE && ids.has(corpus.idHash(row))) corpus.setVisibility(row, BY_SESSION);
    }
  }
}

// A repository's files choose their own ids, so they ask late. An import asks last of all.
function turnToClaim({ unit }: IndexedUnit): number {
  if (unit.import) return Number.MAX_VALUE;
  return unit.created ?? (unit.isFromRepository ? Number.MAX_VALUE / 2 : 0);
}

// Of the entries that share an id, the oldest unit's keeps it. The others are copies, or get an id of their own.
function settleIds(corpus: Corpus, sharing: IndexedUnit[], context: Context): Warning[] {
  const owners = new Map<number, number>();
  // Gives the row that owns a row's id, which is the first that asks.
  function claim(row: number): number {
    const owner = owners.get(corpus.idHash(row)) ?? row;
    owners.set(corpus.idHash(row), owner);
    return owner;
  }
  const warnings: Warning[] = [];
  for (const unit of sharing.toSorted((a, b) => turnToClaim(a) - turnToClaim(b))) {
    for (const row of corpus.rowsOf(unit)) {
      if (corpus.visibility[row] === HIDDEN || corpus.piece(row) > 1) continue;
      for (let owner = claim(row); owner !== row; owner = claim(row)) {
        // An export rewrites paths, so an imported turn is a copy whatever its text.
        const isCarried = unit.unit.import !== undefined && corpus.traits(owner).kind === corpus.traits(row).kind;
        const isCopy = isCarried || corpus.textHash(owner) === corpus.textHash(row);
        if (isCopy && corpus.traits(row).kind !== 'memory') {
          const state = corpus.provenance(owner).session === corpus.provenance(row).session ? HIDDEN : BY_SESSION;
          for (const piece of piecesFrom(corpus, row)) corpus.setVisibility(piece, state);
          break;
        }
        const id = rename(corpus, row, unit);
        if (!isCopy && isClash(corpus, row, owner, context)) warnings.push(clash(corpus, row, owner, id));
      }
    }
  }
  return warnings;
}

function rename(corpus: Corpus, row: number, { key }: IndexedUnit): string {
  const taken = corpus.entryId(row);
  const id = spareId(key, corpus.stored(row).id, taken);
  corpus.rename(row, id);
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
