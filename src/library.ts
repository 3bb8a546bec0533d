// The public entry of the library. Each function gives the `data` of the command of its name, or throws a RecallError.
export type {
  DigestData,
  GetData,
  ListData,
  Session,
  SessionOutline,
  SessionSummary,
  SessionsData,
  SessionsInput,
  ShowData,
  ShowInput,
  StatsData,
  Tag,
  TagsData,
} from './browse/types.ts';
export { type ErrorBody, type ErrorCode, RecallError } from './contract/errors.ts';
export type {
  Health,
  Kind,
  Memory,
  Notice,
  Origin,
  Scope,
  SourceName,
  StoreError,
  Warning,
} from './contract/memory.ts';
export { digest, get, list, stats, tags } from './operations/browse.ts';
export { explore, type RoundOptions, select, validate } from './operations/rounds.ts';
export { search, searchBatch } from './operations/search.ts';
export { sessions, show } from './operations/sessions.ts';
export type { RecallOptions } from './project/environment.ts';
export type {
  Candidate,
  Classification,
  RecallRequest,
  Report,
  RoundData,
  SearchMatch,
  SearchSummary,
  SelectedMemory,
  Selection,
} from './protocol/types.ts';
export type { Remembered, RememberInput } from './remember/input.ts';
export { remember } from './remember/remember.ts';
export { reportText } from './render/report.ts';
export type { Answer, BatchData, Match, Result, Score, SearchData, SearchInput } from './search/types.ts';
