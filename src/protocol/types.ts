import type { ErrorBody } from '../contract/errors.ts';
import type { Health, Memory } from '../contract/memory.ts';
import type { Advice, Score, SearchInput } from '../search/types.ts';

export type Classification = 'direct' | 'supporting' | 'contradictory';

export interface Selection {
  id: string;
  classification: Classification;
  reason: string;
  /** Narrows history or a document to the sentences that hold this quotation. "first words … last words" stands for all between. */
  passage?: string;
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

/** What a step is given: the whole request, or the `round` that the last step gave and what this one adds. */
export type StepRequest = (RecallRequest & { round?: undefined }) | (Partial<RecallRequest> & { round: string });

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
  /** The search did not find this memory, but the candidate that led to it. */
  related?: true;
}

export interface Candidate
  extends Pick<
    Memory,
    'id' | 'kind' | 'type' | 'title' | 'tags' | 'source' | 'updated_at' | 'notices' | 'project' | 'session' | 'commits'
  > {
  excerpt: string;
  /** For a short turn: the turn that it replies to. */
  replies_to?: { id: string; excerpt: string };
  /** For a commit: the first few paths that it changed. */
  files?: string[];
  matches: SearchMatch[];
}

/** What `explore` and `validate` give. */
export interface RoundData extends Health {
  /** Stands for the request so far in the next step. */
  round: string;
  searches: (SearchSummary & Advice)[];
  candidates: Candidate[];
}

export interface SelectedMemory extends Memory, Omit<Selection, 'passage'> {
  /** If `content` is only a passage: where that lies in the memory, and the memory's length, in characters. */
  passage?: { start: number; end: number; of: number };
  /** For a reply that says little by itself, such as "yes, do that": the end of what it answers. */
  replies_to?: Candidate['replies_to'];
  matches: SearchMatch[];
}

export interface Report extends Health {
  status: 'found' | 'empty' | 'failed';
  objective: string;
  searches: SearchSummary[];
  memories: SelectedMemory[];
}
