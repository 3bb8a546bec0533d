import type { SOURCE_NAMES } from '../sources/names.ts';
import type { ErrorCode } from './errors.ts';

export const KINDS = ['memory', 'digest', 'turn', 'commit'] as const;
export const SCOPES = ['global', 'project', 'session'] as const;
export const NOTE_TYPES = ['fact', 'decision', 'constraint', 'preference', 'procedure', 'lesson'] as const;

export const TURN_TYPES = ['user', 'assistant', 'command', 'error', 'plan', 'answer', 'finding'] as const;

/** The types that the product and the agents give. A note may have any other. */
export const KNOWN_TYPES: readonly string[] = [
  ...TURN_TYPES,
  ...NOTE_TYPES,
  ...[
    'summary',
    'commit',
    'instruction',
    'design',
    'runbook',
    'changelog',
    'issue',
    'feedback',
    'project',
    'reference',
    'index',
  ],
];

export type SourceName = (typeof SOURCE_NAMES)[number];
export type Kind = (typeof KINDS)[number];
export type Scope = (typeof SCOPES)[number];

/** Where to go and look. Lines count from 1. */
export interface Origin {
  path: string;
  line?: number;
  end_line?: number;
}

export type Notice =
  | { code: 'superseded'; message: string; by: string | null; partly?: true }
  | { code: 'path_missing' | 'path_changed'; message: string; path: string }
  | { code: 'not_merged'; message: string; branch: string }
  | { code: 'name_missing'; message: string; name: string }
  | { code: 'redacted' | 'imported' | 'plan_refused' | 'command_refused'; message: string };

export interface Memory {
  id: string;
  kind: Kind;
  type: string;
  title: string;
  /** One unbroken span of the stored text. */
  content: string;
  tags: string[];
  importance: number | null;
  confidence: number | null;
  source: SourceName;
  scope: Scope;
  session: string | null;
  updated_at: string | null;
  origin: Origin;
  notices: Notice[];
  /** The files and folders that the memory declares itself to be about. */
  paths?: string[];
  /** The step at which a hook gives this note as a rule. */
  when?: When;
  /** The ids of the memories that a note was learned from. */
  evidence?: string[];
  /** The files that a commit changed, or that were edited in a turn's exchange, from the top of the repository. */
  files?: string[];
  /** The ids of the commits that a turn's exchange made and that are in this history. */
  commits?: string[];
  /** The branch that holds a commit which is not in this history. */
  branch?: string;
  /** A command's exit code, where the log has it. */
  exit_code?: number;
  /** The other stores that keep the same text. */
  also_in?: { id: string; source: SourceName; origin: Origin }[];
  /** With `--all-projects`: the project's folder, or `null` for a memory of no project. */
  project?: string | null;
}

/** A store or file that could not be read. */
export interface StoreError {
  code: ErrorCode;
  message: string;
  source: SourceName;
  path: string;
}

/** Something skipped, guessed or withheld, which leaves the answer usable. */
export interface Warning {
  code: string;
  message: string;
  source?: SourceName;
  path?: string;
  count?: number;
}

/** What every answer says about the stores behind it. */
export interface Health {
  sources: { source: SourceName; count: number }[];
  coverage: 'complete' | 'partial';
  errors: StoreError[];
  warnings: Warning[];
}

/** Whether a warning only counts damaged lines or rows of a log. Old logs have many, and nothing can be done about them. */
export const isAboutDamagedLines = ({ code }: Warning): boolean => code === 'lines_skipped' || code === 'rows_skipped';

/** Where a page lies in its list. */
export interface Page {
  total: number;
  offset: number;
  /** Where the next page starts, or `null` on the last. */
  next_offset: number | null;
}

/** The step at which a rule is given: the start of every session, or any of these commands, edits and failures. */
export type When = 'always' | { commands?: string[]; paths?: string[]; errors?: string[] };
