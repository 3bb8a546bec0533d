import type { Kind, Scope } from '../contract/memory.ts';
import type { Role } from '../contract/roles.ts';
import type { Entry, Succession } from '../sources/source.ts';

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
}

/** All that a row shares with other rows. */
export interface Facet extends Traits, Provenance {}

/** What leads from an exchange or a commit to others. Only its first row has these. */
export type Links = Pick<Entry, 'files' | 'renames' | 'madeCommits' | 'approvedPlan'>;

/** What is read back only for the rows that are shown. */
export interface Stored extends Links, Pick<Entry, 'exitCode' | 'refusedPlan'> {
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
