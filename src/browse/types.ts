import type { Health, Kind, Memory, SourceName } from '../contract/memory.ts';

export interface GetData extends Health {
  /** A neighbour that `context` brought along has `context: true`. */
  memories: (Memory & { context?: true })[];
}

export interface ListData extends Health {
  memories: Omit<Memory, 'content'>[];
  total: number;
  offset: number;
  /** Where the next page starts, or `null` on the last. */
  next_offset: number | null;
}

export interface Tag {
  name: string;
  normalized_name: string;
  active_memory_count: number;
}

export interface TagsData extends Health {
  tags: Tag[];
}

export interface DigestData extends Health {
  memories: Memory[];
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
