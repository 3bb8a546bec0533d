// From a row to the memory that callers see, and from an id back to its row.
import type { Memory, Notice, Origin, SourceName, StoreError } from '../contract/memory.ts';
import { type Corpus, piecesFrom, VISIBLE } from '../index/corpus.ts';
import { planKey } from '../index/keys.ts';
import type { Stored } from '../index/row.ts';
import { projectRootOf } from '../project/project.ts';
import { SESSION_COPIES, SOURCE_NAMES } from '../sources/names.ts';
import type { ImportOrigin } from '../sources/source.ts';
import { hashText } from '../text/hash.ts';
import { openingWords } from '../text/snippet.ts';
import { landedCommits, linksOf } from './links.ts';
import { supersededNotices } from './notices/succession.ts';
import { partSubject } from './outline.ts';
import type { Searcher } from './searcher.ts';

const REDACTED: Notice = { code: 'redacted', message: 'Text that looks like a credential is shown as [redacted].' };

const PLAN_REFUSED: Notice = { code: 'plan_refused', message: 'The person did not approve this plan.' };
const COMMAND_REFUSED: Notice = { code: 'command_refused', message: 'The person refused or stopped this command.' };
const notMerged = (branch: string): Notice => ({
  code: 'not_merged',
  message: `This commit is on the branch ${branch}, and is not merged into the checked-out history.`,
  branch,
});
const importedFrom = ({ name, agent }: ImportOrigin): Notice => ({
  code: 'imported',
  message: `This is from a session of ${agent} that was imported as ${name}.`,
});
/** A commit may touch thousands of files. A `paths` filter still finds it by any of them. */
const MOST_FILES = 100;

export function idOfRow(corpus: Corpus, row: number, stored: Stored = corpus.stored(row)): string {
  return corpus.entryId(row, stored) + (stored.part ? `#${stored.part}` : '');
}

function originOf(corpus: Corpus, row: number, { line, endLine }: Stored = corpus.stored(row)): Origin {
  return { path: corpus.unit(row).unit.path, ...(line ? { line } : {}), ...(endLine ? { end_line: endLine } : {}) };
}

/** A row in the public shape. */
export function memoryOf(searcher: Searcher, row: number, stored: Stored = searcher.corpus.stored(row)): Memory {
  const { corpus, allProjects } = searcher;
  const { kind, type, scope, session, tags = [], importance, confidence, paths } = corpus.facet(row);
  const { source, unit } = corpus.unit(row);
  const { unmergedBranch: branch } = unit;
  const time = corpus.time(row);
  const open = searcher.openRows();
  const twins = searcher.twins.find(row, (twin) => open[twin] === 1);
  const alsoIn = twins.map((twin) => ({
    id: idOfRow(corpus, twin),
    source: corpus.unit(twin).source,
    origin: originOf(corpus, twin),
  }));
  const { files } = linksOf(corpus, row);
  const commits = landedCommits(corpus, row).map((commit) => corpus.entryId(commit));
  return {
    id: idOfRow(corpus, row, stored),
    kind,
    type,
    title: stored.title || partSubject(searcher, row) || openingWords(stored.content),
    content: stored.content,
    tags,
    importance: importance ?? null,
    confidence: confidence ?? null,
    source,
    scope,
    session: session ?? null,
    updated_at: Number.isNaN(time) ? null : new Date(time).toISOString(),
    origin: originOf(corpus, row, stored),
    notices: noticesOf(searcher, row, stored),
    ...(paths ? { paths } : {}),
    ...(stored.when ? { when: stored.when } : {}),
    ...(stored.evidence ? { evidence: stored.evidence } : {}),
    ...(files ? { files: files.slice(0, MOST_FILES) } : {}),
    ...(commits.length ? { commits } : {}),
    ...(branch ? { branch } : {}),
    ...(stored.exitCode === undefined ? {} : { exit_code: stored.exitCode }),
    ...(alsoIn.length ? { also_in: alsoIn } : {}),
    ...(allProjects
      ? { project: unit.directory ? projectRootOf(unit.directory, searcher.environment.home) : null }
      : {}),
  };
}

/** What a reader must know before relying on a row. */
export function noticesOf({ corpus, successors }: Searcher, row: number, stored: Stored): Notice[] {
  const { unit } = corpus.unit(row);
  // Claude Code logs a refusal also when the person approves a plan and has it carried out in a new session.
  const isRefused = stored.refusedPlan && !corpus.rowsWithKey(planKey(stored.refusedPlan)).length;
  return [
    ...supersededNotices(corpus, row, successors.find(row)),
    ...(unit.unmergedBranch ? [notMerged(unit.unmergedBranch)] : []),
    ...(unit.import ? [importedFrom(unit.import)] : []),
    ...(isRefused ? [PLAN_REFUSED] : []),
    ...(corpus.traits(row).role === 'refused' ? [COMMAND_REFUSED] : []),
    ...(stored.redacted ? [REDACTED] : []),
  ];
}

/** The whole entry to which a row belongs, put together from its pieces. */
export function joinPieces(searcher: Searcher, row: number): Memory {
  const [first = row] = piecesFrom(searcher.corpus, row);
  return memoryOf(searcher, first, joinStored(searcher.corpus, first));
}

/** What is stored of the whole entry that begins at a row. */
export function joinStored(corpus: Corpus, first: number): Stored {
  const pieces = piecesFrom(corpus, first).map((piece) => corpus.stored(piece));
  return {
    ...(pieces[0] as Stored),
    part: undefined,
    content: pieces.map(({ before = '', content, after = '' }) => before + content + after).join(''),
    endLine: pieces.at(-1)?.endLine,
    redacted: pieces.some(({ redacted }) => redacted) || undefined,
  };
}

/** The row with this id. For the id of a whole that was cut, its first piece. */
export function findRow(corpus: Corpus, id: string): { row: number; isWhole: boolean } | undefined {
  const lateness = (row: number): number => Number(corpus.visibility[row] !== VISIBLE);
  const rowsOf = (entry: string): number[] =>
    corpus.rowsWith('idHash', hashText(entry)).sort((a, b) => lateness(a) - lateness(b));
  const [whole] = rowsOf(id);
  if (whole !== undefined) return { row: whole, isWhole: true };
  const piece = rowsOf(id.replace(/#[^#]*$/, '')).find((row) => idOfRow(corpus, row) === id);
  return piece === undefined ? undefined : { row: piece, isWhole: false };
}

const OWN_IDS: SourceName[] = ['notes', 'adr', 'happy-memory'];

/** The failure that may be hiding a memory with this id. An id without a source's prefix is its store's own. */
export function findErrorHiding(id: string, errors: StoreError[]): StoreError | undefined {
  const named = SOURCE_NAMES.find((source) => new RegExp(`^${source}-[a-z0-9]{10}(?:[#~]|$)`).test(id));
  const isUuid = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(id);
  const suspects = named ? [named, ...SESSION_COPIES] : OWN_IDS.filter((source) => isUuid || source !== 'happy-memory');
  return errors.find(({ source }) => suspects.includes(source));
}
