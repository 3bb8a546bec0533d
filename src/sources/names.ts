// Apart from all.ts, so that a program can name the sources without loading their readers.
import { AGENTS_IN_ANSWERS } from '../agents/all.ts';

/** In the order in which answers list them. */
export const SOURCE_NAMES = [
  'notes',
  'adr',
  'happy-memory',
  ...AGENTS_IN_ANSWERS.map(({ name }) => name),
  'git',
  'docs',
  'beads',
  'entire',
  'specstory',
  'imported',
] as const;

/** These read only what came with the repository, so they are the ones that its settings may turn off. */
export const REPOSITORY_SOURCES: readonly string[] = ['adr', 'git', 'docs', 'beads', 'entire', 'specstory'];

/** These keep copies of agents' sessions, whose turns may have the ids that their agents gave them. */
export const SESSION_COPIES: readonly string[] = ['entire', 'specstory', 'imported'];
