// The public entry of the library. Each function gives the `data` of the command of its name, or throws a RecallError.

export { type DigestData, digest, type SessionOutline } from './commands/digest.ts';
export { explore, type RoundOptions, validate } from './commands/explore.ts';
export { type ExportData, type ExportInput, exportSessions } from './commands/export.ts';
export { type GetData, get } from './commands/get.ts';
export {
  type DatedQuote,
  type HabitQuote,
  type HabitsData,
  type HabitsInput,
  type HabitsOptions,
  habits,
} from './commands/habits.ts';
export { type ListData, list } from './commands/list.ts';
export { search, searchBatch } from './commands/search.ts';
export { reportText, select } from './commands/select.ts';
export { type Session, type SessionsData, type SessionsInput, sessions } from './commands/sessions.ts';
export { type ShowData, type ShowInput, show } from './commands/show.ts';
export { type SessionSummary, type StatsData, stats } from './commands/stats.ts';
export { type Tag, type TagsData, tags } from './commands/tags.ts';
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
  When,
} from './contract/memory.ts';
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
  StepRequest,
} from './protocol/types.ts';
export { type ForgetData, forget, unforget } from './remember/forget.ts';
export { type Import, importSessions, listImports, removeImport } from './remember/import.ts';
export type { RememberInput } from './remember/input.ts';
export { type Remembered, remember } from './remember/remember.ts';
export type { Answer, BatchData, Match, Result, Score, SearchData, SearchInput } from './search/types.ts';
