import type { ErrorBody } from '../contract/errors.ts';
import type { Health, Memory } from '../contract/memory.ts';
import type { Advice, Score, SearchInput } from '../search/types.ts';

export type Classification = 'direct' | 'supporting' | 'contradictory';

export interface Selection {
  id: string;
  classification: Classification;
  reason: string;
}

/** The one request that grows over explore, validate and select. */
export interface RecallRequest {
  objective: string;
  /** 2 or 3 searches, each with a limit of at most 10. */
  explore: SearchInput[];
  validate?: SearchInput;
  /** 0 to 5 candidates of the searches. */
  select?: Selection[];
  /** `partial`: the worker knows that evidence is missing or did not fit. */
  coverage?: 'complete' | 'partial';
}

export interface SearchSummary {
  /** Its number, from 1. */
  search: number;
  round: 'explore' | 'validate';
  query: string;
  filters: Omit<SearchInput, 'query'>;
  ok: boolean;
  result_count: number;
  error?: ErrorBody;
}

export interface SearchMatch {
  search: number;
  rank: number;
  score: Score;
}

export interface Candidate
  extends Pick<Memory, 'id' | 'kind' | 'type' | 'title' | 'tags' | 'source' | 'updated_at' | 'notices' | 'project'> {
  excerpt: string;
  matches: SearchMatch[];
}

/** What `explore` and `validate` give. */
export interface RoundData extends Health {
  searches: (SearchSummary & Advice)[];
  candidates: Candidate[];
}

export interface SelectedMemory extends Memory, Selection {
  matches: SearchMatch[];
}

export interface Report extends Health {
  status: 'found' | 'empty' | 'failed';
  objective: string;
  searches: SearchSummary[];
  memories: SelectedMemory[];
}
