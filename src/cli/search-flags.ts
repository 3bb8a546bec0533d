import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { SOURCE_NAMES } from '../contract/memory.ts';
import type { SearchInput } from '../search/types.ts';
import { collectCommaSeparated, collectRepeated, toNumber } from './flag-values.ts';

/** Adds a flag for each filter of a search. */
export const withFilterFlags = (command: Command): Command =>
  command
    .option('--literal', 'the query is an exact substring, case and punctuation included')
    .option('--tag <tag>', 'has this tag (repeatable)', collectRepeated)
    .option('--tags <tags>', 'has all of these tags (comma-separated)', collectCommaSeparated)
    .option('--any-tags <tags>', 'has at least one of these tags (comma-separated)', collectCommaSeparated)
    .option('--specific-tags <words>', 'each occurs as words within one tag (comma-separated)', collectCommaSeparated)
    .option(
      '--type <types>',
      'fact, decision, constraint, preference, procedure, lesson, user, assistant, command, error, plan…',
      collectCommaSeparated,
    )
    .option('--kind <kinds>', 'memory, digest, turn, commit', collectCommaSeparated)
    .option('--source <sources>', SOURCE_NAMES.join(', '), collectCommaSeparated)
    .option('--scope <scopes>', "global, project, session, or MiMo's projects, sessions, cc", collectCommaSeparated)
    .option('--min-importance <1-5>', 'at least this important; unrated counts as 3', toNumber)
    .option('--min-confidence <1-5>', 'at least this certain; unrated counts as 3', toNumber)
    .option('--session <id>', 'from this session: its id, the start of its id, or latest')
    .option('--since <when>', 'an ISO date or time, epoch milliseconds, or an age such as 14d')
    .option('--until <when>', 'the same')
    .option(
      '--path <path>',
      'changed, declares or names this file or folder; FILE:LINE traces one line (repeatable)',
      collectRepeated,
    )
    .option('--paths <paths>', 'the same, comma-separated', collectCommaSeparated);

const KEYS: Record<string, string> = { tag: 'tags', path: 'paths' };

/** The search that a command's words and flags spell. */
export function searchFrom(words: string[], flags: Record<string, unknown>, command: Command): SearchInput {
  const search: Record<string, unknown> = words.length ? { query: words.join(' ') } : {};
  for (const [flag, value] of Object.entries(flags)) {
    const key = KEYS[flag] ?? flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    search[key] = key in search ? [search[key], value].flat() : value;
  }
  const isHere = command.optsWithGlobals().project === undefined;
  if (isHere && Array.isArray(search.paths)) search.paths = search.paths.map(resolveFromWorkingDirectory);
  return search;
}

// A shell completes paths from the working directory, while a search takes them from the top of the repository.
const resolveFromWorkingDirectory = (path: string): string =>
  /^\.\.?[/\\]/.test(path) || existsSync(path.replace(/:\d[\d:-]*$/, '')) ? resolve(path) : path;
