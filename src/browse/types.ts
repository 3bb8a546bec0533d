import type { Health, Kind, Memory, SourceName } from '../contract/memory.ts';
import type { SearchInput } from '../search/types.ts';

export interface GetData extends Health {
  /** A neighbour that `context` brought along has `context: true`. */
  memories: (Memory & { context?: true })[];
}

export interface Page {
  total: number;
  offset: number;
  /** Where the next page starts, or `null` on the last. */
  next_offset: number | null;
}

export interface ListData extends Health, Page {
  /** `snippet` is one line of the content. */
  memories: (Omit<Memory, 'content'> & { snippet: string })[];
  /** How many turns and commits pass the filters too, but were not asked for. */
  unlisted: { turn: number; commit: number };
  hint?: string;
}

export interface Tag {
  name: string;
  normalized_name: string;
  active_memory_count: number;
}

export interface TagsData extends Health {
  tags: Tag[];
}

/** What stands in for a session's summary, where `digest` has none to give. */
export interface SessionOutline extends Pick<Session, 'source' | 'title' | 'updated_at'> {
  session: string;
  /** The first prompt that says something, and the last reply. Of a long message, its first piece. */
  opening: Memory | null;
  closing: Memory | null;
}

export interface DigestData extends Health {
  memories: Memory[];
  outlines: SessionOutline[];
  hint?: string;
}

export interface SessionSummary {
  id: string;
  source: SourceName;
  title: string;
  turns: number;
  updated_at: string | null;
}

export interface StatsData extends Health {
  total: number;
  sources: { source: SourceName; count: number; kinds: Record<Kind, number> }[];
  kinds: Record<Kind, number>;
  sessions: number;
  recent_sessions: SessionSummary[];
}

export interface Session {
  id: string;
  source: SourceName;
  /** What it is about: its stored title, or else the start of its first prompt that says something. */
  title: string;
  started_at: string | null;
  updated_at: string | null;
  prompts: number;
  /** The files that it edited, from the top of the repository. */
  files: string[];
  /** The commits that it made and that are in this history. */
  commits: Pick<Memory, 'id' | 'title'>[];
  /** With `--all-projects`: the project's folder. */
  project?: string | null;
}

export interface SessionsInput extends Pick<SearchInput, 'since' | 'until' | 'source' | 'limit'> {
  offset?: number;
}

export interface SessionsData extends Health, Page {
  sessions: Session[];
}

export interface ShowInput extends Pick<SearchInput, 'type' | 'limit'> {
  /** A session's id, the start of one, or `latest`. */
  session: string;
  offset?: number;
}

export interface ShowData extends Health, Page {
  session: Session;
  /** Its turns and digests, each whole, in order. */
  memories: Memory[];
  /** The agent's own command, quoted for a shell, and the folder in which the session ran. */
  resume: { command: string; directory: string | null } | null;
}
