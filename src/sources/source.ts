import type { Kind, Scope, SourceName, Warning, When } from '../contract/memory.ts';
import type { Role } from '../contract/roles.ts';
import type { FolderMap } from '../moves/folder-map.ts';
import type { Environment } from '../project/environment.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import type { Markup } from '../text/markup.ts';

/** One store. It says which units hold a project's memory, and knows nothing of ranking or caching. */
export interface Source {
  name: SourceName;
  /** The store is kept in or beside the repository, so `--all-projects` scans it once for each known project. */
  perProject?: boolean;
  /** Runs on every call: it lists and stats, and reads content only through `scan.cached`. */
  discover(scan: Scan): void | Promise<void>;
}

/** What a source is told, and how it answers. */
export interface Scan {
  environment: Environment;
  project: Project;
  settings: Settings;
  allProjects: boolean;
  /** Whether memory recorded in this working directory is asked for. */
  wants(directory: string): boolean;
  /** What `read` gives, without calling it if it was called before with this key and stamp. Plain JSON, no secrets. */
  cached<T>(key: string, stamp: string, read: () => T): T;
  cachedAsync<T>(key: string, stamp: string, read: () => Promise<T>): Promise<T>;
  /**
   * Keeps the cached value or unit with this key in the cache although this call has no use for it, as when it is another
   * worktree's. Gives the last cached value, whatever its stamp was.
   */
  keep<T>(key: string): T | undefined;
  add(unit: Unit): void;
  /** Takes the unit of an excluded session, so that the copies of its messages in other units can be left out. */
  withhold(unit: Unit): void;
  /** For sessions whose working directory no longer exists. */
  strays: Strays;
  /** Whether an earlier source reads the file at this path. */
  isTaken(path: string): boolean;
  /** Whether an earlier source reads this session, and not just its prompts. */
  hasSession(session: string): boolean;
  /** Names a session from which this very call comes. */
  asking(session: string): void;
  /** Records a place that was looked in, for `doctor`. `detail` says what was there, or why it was passed over. */
  looked(path: string, status: PlaceStatus, detail?: string): void;
  warn(warning: Warning): void;
  /** Reports a store or file that exists and cannot be read. A `RecallError` keeps its code. */
  fail(path: string, error: unknown): void;
}

export type PlaceStatus = 'found' | 'absent' | 'skipped';

/**
 * What is read as one: a file, or one session of a database. The index stores a unit's `Cursor` as JSON and hands it
 * back unseen, to the same unit of the same build, so a unit can rely on its type.
 */
export interface Unit<Cursor = unknown> {
  /** Unique within the source. Default: `path`. */
  key?: string;
  /** Absolute. It becomes each memory's `origin.path`. */
  path: string;
  /** Differs whenever `read` would give something else. */
  stamp: string;
  /** Tells apart the stores of one source, such as two folders of notes. Equal text in two stores comes back once. */
  store?: string;
  /** The working directory or repository that it belongs to. Global memory has none. */
  directory?: string;
  /** The id of the session that it holds. */
  session?: string;
  /** It has only the session's prompts, and is left out if another unit has the whole session. */
  hasOnlyPrompts?: boolean;
  /**
   * It came with the repository or in another person's export, so a stranger may have written it. It is never the latest session or a habit, and can
   * neither supersede the person's own notes nor take an id from them.
   */
  isFromRepository?: boolean;
  import?: ImportOrigin;
  /** The branch that holds its commits, if the checked-out history does not. */
  unmergedBranch?: string;
  /** The session's title, where it is kept outside the unit. */
  title?: string;
  /** When it began, in epoch milliseconds. Of two units that hold one message, the older owns it. */
  created?: number;
  /** Whether all that was read up to `cursor` is unchanged. */
  canResume?(cursor: Cursor): boolean;
  /** Reads from the start, or on from a cursor that `canResume` accepted. Throws if it cannot. */
  read(cursor?: Cursor): Iterable<Batch<Cursor>> | AsyncIterable<Batch<Cursor>>;
}

/**
 * A stretch of a unit. All but `entries` describe the whole unit up to here. A `title`, `compactedAt`, `isHeadless`
 * or `withdrawn` that is left out keeps its earlier value.
 */
export interface Batch<Cursor = unknown> {
  entries: Entry[];
  /** Entries that follow `entries` and lie past `cursor`. A read that goes on from there gives them anew. */
  provisional?: Entry[];
  warnings?: Warning[];
  /** The title of entries that have none. */
  title?: string;
  /** The position of the session's last compaction. */
  compactedAt?: number;
  /** Whether the session began with no terminal or editor of its agent's own, if its log says. */
  isHeadless?: boolean;
  /** Its last reply is the outcome of a recall, as a recall worker's is. */
  endsInRecall?: boolean;
  /** Ranges of positions, ends included, that the user took back. */
  withdrawn?: [number, number][];
  /** Where reading can go on after this batch. Plain JSON that holds no stored text. */
  cursor?: Cursor | undefined;
}

/** One whole note or message. The index masks it, cuts it into pieces and gives it a title. */
export interface Entry {
  /** Copies of one message share an id, and come back once. */
  id: string;
  kind: Kind;
  type: string;
  scope: Scope;
  /** It decides weight. Default: the usual role of its kind. */
  role?: Role;
  content: string;
  /** The store's own title. Left out, the nearest heading, the unit's title or the opening words stand in. */
  title?: string;
  /** More words to find it by, which are not shown: a description, a file name, the headings above it. */
  keywords?: string;
  tags?: string[];
  importance?: number;
  confidence?: number;
  session?: string;
  /** Epoch milliseconds. */
  time?: number;
  /** The line on which `content` starts, from 1. */
  line?: number;
  /** `content` stands in the file as it is, from `line` on, and not inside a record on that one line. */
  spansLines?: boolean;
  /** Its place in the unit, for `compactedAt` and `withdrawn`. Default: `line`. */
  position?: number;
  /** The working directory at this turn. A turn made inside another repository is left out. */
  directory?: string;
  /** The git branch that was checked out at this turn, or that holds this unmerged commit. */
  branch?: string;
  /** Files and folders that it declares itself to be about. */
  paths?: string[];
  /** Files that it changed, from the top of the repository. */
  files?: string[];
  /** The files that it moved. Both names are in `files` too. */
  renames?: [from: string, to: string][];
  /** It is in the same exchange as the entry before it. The first entry has the exchange's `files` and `madeCommits`. */
  continuesExchange?: boolean;
  madeCommits?: MadeCommit[];
  /** What this product said in the exchange. Only `recall view` shows it, and no search finds it. */
  recalls?: Recall[];
  /** The folder that a command's call names for it to run in. */
  ranIn?: string;
  /** A command's exit code. */
  exitCode?: number;
  /** The hash of a plan that the person stopped the agent from carrying out, or approved for a new session. */
  refusedPlan?: string;
  approvedPlan?: string;
  succession?: Succession;
  /** The step at which a rule is given, and the ids of the memories that it was learned from. */
  when?: When;
  evidence?: string[];
  /** Withheld until the user sets `personal: true`. */
  personal?: boolean;
  /** The index has masked a credential in it. */
  isRedacted?: boolean;
  /** Never cut, however long. */
  uncut?: boolean;
  /** The format of `content` if it is not Markdown. A long entry is cut at the headings of its format. */
  markup?: Markup;
}

/**
 * A report or a rule that a session was given. It names memories and holds none of their text, which may since have been
 * forgotten or excluded.
 */
export type Recall = { time?: number | undefined } & (
  | { objective: string; status: string; ids: string[] }
  | { ruleKey: string }
);

/** The import that holds a session, and the agent in which the session ran. */
export interface ImportOrigin {
  name: string;
  agent: string;
}

/** A commit that a session made. Its hash is abbreviated, and missing if git printed none. */
export interface MadeCommit {
  hash?: string | undefined;
  subject: string;
  /** Where its command ran, if that is known. A relative path starts at the session's working directory. */
  directory?: string | undefined;
  /** Set for a pull request that the session opened, which becomes a commit when it is merged. It has no subject. */
  pullRequest?: { number: number; remote?: string } | undefined;
}

/** A unit's `read` throws this on meeting something that needs the part before its cursor. It is then read whole. */
export class CannotResume extends Error {}

/** Another memory, named by its id, its file (relative to this one, with or without its extension) or its record number. */
export interface Reference {
  to: string;
  partly?: boolean;
}

export interface Succession {
  /** One more name by which other memories may refer to this one. */
  alias?: string;
  supersedes?: Reference[];
  supersededBy?: Reference[];
  /** What the memory says of itself, whether or not it names a successor. */
  status?: 'superseded' | 'partly superseded' | 'deprecated' | 'rejected' | 'reverted';
}

/** What a session's header says of the repository in which it ran. */
export interface RepositorySigns {
  /** In any spelling, `owner/name` too. Pass it through `plainRemote` before it is cached: it may hold a password. */
  remote?: string | undefined;
  /** The commit that was checked out. */
  commit?: string | undefined;
  /** The id that opencode or one of its forks gave the repository. */
  projectId?: string | undefined;
}

/** A session whose working directory no longer exists. */
export interface Stray extends RepositorySigns {
  id: string;
  directory: string;
  unit: Unit;
}

/** How a source tells of strays. An ordinary scan only notes them. When the notes change, a survey collects them. */
export interface Strays {
  folders: FolderMap;
  /** Whether this working directory is gone, and neither the project nor the settings account for it. */
  isStray(directory: string): boolean;
  /** Notes a working directory that was met, with the stamp of the log or folder that names it. */
  note(directory: string, stamp?: string): void;
  /** Notes a session that was taken, which may yet prove to be of a project that had the folder earlier. */
  noteTaken(session: Stray): void;
  /** Set during a survey, in which strays are wanted and nothing else is. */
  collect?: ((stray: Stray) => void) | undefined;
}
