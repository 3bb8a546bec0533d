import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { KINDS, NOTE_TYPES, TURN_TYPES } from '../contract/memory.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import type { CommandLine, Flag } from './command.ts';

export const SOURCE_FLAG: Flag = ['--source <sources>', SOURCE_NAMES.join(', '), 'list'];

export const BRANCH_FLAG: Flag = ['--branch <name>', 'from work on this git branch: its name, or current'];

export const TIME_FLAGS: Flag[] = [
  ['--since <when>', 'an ISO date or time, epoch milliseconds, or an age such as 14d'],
  ['--until <when>', 'the same'],
];

/** A flag for each filter of a search. */
export const FILTER_FLAGS: Flag[] = [
  ['--literal', 'the query is an exact substring, case and punctuation included'],
  ['--error <output>', "in place of the query: a failure's output, to find what explained or ended it before"],
  ['--tag <tag>', 'has this tag (repeatable)', 'repeated'],
  ['--tags <tags>', 'has all of these tags (comma-separated)', 'list'],
  ['--any-tags <tags>', 'has at least one of these tags (comma-separated)', 'list'],
  ['--specific-tags <words>', 'each occurs as words within one tag (comma-separated)', 'list'],
  ['--type <types>', `${[...NOTE_TYPES, ...TURN_TYPES].join(', ')}…`, 'list'],
  ['--kind <kinds>', KINDS.join(', '), 'list'],
  SOURCE_FLAG,
  ['--scope <scopes>', "global, project, session, or MiMo's projects, sessions, cc", 'list'],
  ['--min-importance <1-5>', 'at least this important; unrated counts as 3', 'number'],
  ['--min-confidence <1-5>', 'at least this certain; unrated counts as 3', 'number'],
  ['--session <id>', 'from this session: its id, the start of its id, or latest'],
  BRANCH_FLAG,
  ...TIME_FLAGS,
  [
    '--path <path>',
    'changed, declares or names this file or folder; FILE:LINE traces one line (repeatable)',
    'repeated',
  ],
  ['--paths <paths>', 'the same, comma-separated', 'list'],
];

const PLURALS: Record<string, string> = { tag: 'tags', path: 'paths' };

/** The search that a command's words and flags spell. */
export function readSearch({ words, flags, namesProject }: CommandLine): Record<string, unknown> {
  const search: Record<string, unknown> = words.length ? { query: words.join(' ') } : {};
  for (const [flag, value] of Object.entries(flags)) {
    const key = PLURALS[flag] ?? flag;
    search[key] = key in search ? [search[key], value].flat() : value;
  }
  if (!namesProject && Array.isArray(search.paths)) search.paths = search.paths.map(resolveFromWorkingDirectory);
  return search;
}

// A shell completes paths from the working directory, while a search takes them from the top of the repository.
const resolveFromWorkingDirectory = (path: string): string =>
  /^\.\.?[/\\]/.test(path) || existsSync(path.replace(/:\d[\d:-]*$/, '')) ? resolve(path) : path;
