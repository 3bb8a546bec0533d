import { PIECE_CHARACTERS } from '../contract/limits.ts';
import type { Kind, Scope } from '../contract/memory.ts';
import { type Role, USUAL_ROLES } from '../contract/roles.ts';
import type { Entry, Succession } from '../sources/source.ts';
import type { Piece } from '../text/cut.ts';
import { hashText } from '../text/hash.ts';
import { REDACTED } from '../text/mask.ts';
import { openingHeading } from '../text/snippet.ts';

/** What filters look at. Many rows have the same traits, so a filter is tried once for all of them. */
export interface Traits {
  kind: Kind;
  type: string;
  role: Role;
  scope: Scope;
  tags?: string[] | undefined;
  importance?: number | undefined;
  confidence?: number | undefined;
  paths?: string[] | undefined;
  succession?: Succession | undefined;
}

/** Where a row was written. It is kept apart from the traits, which would otherwise multiply with the sessions. */
export interface Provenance {
  session?: string | undefined;
  directory?: string | undefined;
  branch?: string | undefined;
}

/** All that a row shares with other rows. */
export interface Facet extends Traits, Provenance {}

/** What leads from an exchange or a commit to others. Only its first row has these. */
export type Links = Pick<Entry, 'files' | 'renames' | 'madeCommits' | 'approvedPlan' | 'recalls'>;

/** What is read back only for the rows that are shown. */
export interface Stored extends Links, Pick<Entry, 'exitCode' | 'refusedPlan' | 'when' | 'evidence'> {
  /** The id of the whole entry. */
  id: string;
  part?: string | undefined;
  content: string;
  /** The white space between this piece and the next, and before the first: `get` puts the whole together from them. */
  before?: string | undefined;
  after?: string | undefined;
  title?: string | undefined;
  /** Indexed beside the content, with more weight: title, tags, headings and keywords. */
  label?: string | undefined;
  line?: number | undefined;
  endLine?: number | undefined;
  redacted?: true | undefined;
}

/** One memory as the index keeps it: a whole entry, or a piece of a long one. */
export interface Row {
  facet: Facet;
  stored: Stored;
  /** Epoch milliseconds, or `NaN`. */
  time: number;
  position: number;
  /** 0 for a whole entry; pieces count from 1. */
  piece: number;
  /** Its place in its exchange, from 0. An entry outside any session is an exchange by itself. */
  step: number;
  /** Of the whole entry's id and text. */
  idHash: number;
  textHash: number;
}

const LATEST_TIME = 8.64e15;

/** An entry as rows: cut if it is long. `step` is the first row's. */
export async function makeRows(entry: Entry, step: number): Promise<Row[]> {
  const { id, kind, type, scope, session, directory, branch, importance, confidence, succession } = entry;
  const role = entry.role ?? USUAL_ROLES[kind];
  const text = entry.content;
  const title = entry.title || undefined;
  const tags = entry.tags?.length ? entry.tags : undefined;
  const paths = entry.paths?.length ? entry.paths : undefined;
  const facet = {
    kind,
    type,
    role,
    scope,
    tags,
    importance,
    confidence,
    paths,
    succession,
    session,
    directory,
    branch,
  };
  const names = [title, entry.keywords, ...(tags ?? [])];
  const time = entry.time !== undefined && Math.abs(entry.time) <= LATEST_TIME ? entry.time : Number.NaN;
  const position = entry.position ?? entry.line ?? 0;
  const idHash = hashText(id);
  const textHash = hashText(text.trim());
  const pieces = text.length > PIECE_CHARACTERS && !entry.uncut ? await cutIntoPieces(text, entry) : [asOnePiece(text)];
  const lineAt = lineCounter(text, entry);

  return pieces.map(({ start, end, part, headings }, at): Row => {
    const content = text.slice(start, end);
    const isCut = pieces.length > 1;
    const ownHeadings = kind === 'turn' ? [] : headings;
    const stored: Stored = {
      id,
      part: isCut ? part : undefined,
      content,
      before: (at === 0 && text.slice(0, start)) || undefined,
      after: text.slice(end, pieces[at + 1]?.start) || undefined,
      title: title ?? ownHeadings.at(-1),
      label: joinLabel(names.concat(ownHeadings)),
      line: lineAt(start),
      endLine: entry.spansLines ? lineAt(Math.max(start, end - 1)) : undefined,
      redacted: (entry.isRedacted && (!isCut || `${title}${content}`.includes(REDACTED))) || undefined,
      exitCode: entry.exitCode,
      refusedPlan: entry.refusedPlan,
      when: entry.when,
      evidence: entry.evidence,
    };
    if (at === 0) addLinks(stored, entry);
    return { facet, stored, time, position, idHash, textHash, piece: isCut ? at + 1 : 0, step: step + at };
  });
}

function addLinks(links: Links, entry: Entry): void {
  const { files, renames, madeCommits, approvedPlan, recalls } = entry;
  if (files?.length) links.files = files;
  if (renames) links.renames = renames;
  if (recalls) links.recalls = recalls;
  if (madeCommits?.length)
    links.madeCommits = madeCommits.map(({ hash, subject, pullRequest }) => ({
      hash,
      subject: subject,
      pullRequest,
    }));
  if (approvedPlan !== undefined) links.approvedPlan = approvedPlan;
}

async function cutIntoPieces(text: string, { kind, markup }: Entry): Promise<Piece[]> {
  const { cut } = await import('../text/cut.ts');
  return cut(text, { pack: kind === 'turn', markup });
}

function asOnePiece(text: string): Piece {
  const heading = openingHeading(text);
  return { start: 0, end: text.length, part: '', headings: heading ? [heading] : [] };
}

function joinLabel(names: (string | undefined)[]): string | undefined {
  return names.some(Boolean) ? [...new Set(names)].filter(Boolean).join('\n') : undefined;
}

// Gives the line of each offset, for offsets that come in order.
function lineCounter(text: string, { line, spansLines }: Entry): (offset: number) => number | undefined {
  if (line === undefined || !spansLines) return () => line;
  let current = line;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) current++;
    return current;
  };
}
