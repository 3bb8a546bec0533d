// An exclusion that matches nothing keeps nothing out, while the person believes that it does.
import { existsSync } from 'node:fs';
import { KNOWN_TYPES, type Warning } from '../contract/memory.ts';
import { quote } from '../contract/validation.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Context, Discovery } from '../memory/discover.ts';
import { isInside } from '../project/paths.ts';
import { userSettingsPath } from '../project/settings.ts';
import { findInAnyCase } from '../readers/markdown/places.ts';
import { normalizeType } from '../text/spelling.ts';
import { listForgotten } from './forgotten.ts';

export const UNMATCHED = 'exclusion_unmatched';

/** One file holds many of these sessions, so they are left out turn by turn and are never met as a whole. */
const SHARES_A_FILE = /^aider-/;

const warn = ({ environment }: Context, key: string, value: string, fault: string): Warning => ({
  code: UNMATCHED,
  message: `"${value}" under ${key} in ${userSettingsPath(environment)} ${fault}`,
});

/** A warning for each type, folder and session in the settings that is not known. */
export function findUnmatched(context: Context, discovery: Discovery, corpus: Corpus): Warning[] {
  const { excludeTypes, excludeProjects, excludeHistory, excludeSessions, excludeIds } = context.settings;
  const isType = (type: string): boolean =>
    KNOWN_TYPES.includes(type) || corpus.allTraits.some((traits) => normalizeType(traits.type) === type);
  const isFolder = (folder: string): boolean =>
    existsSync(folder) || [...discovery.directories].some((directory) => isInside(folder, directory));
  const wasMet = (named: string): boolean =>
    SHARES_A_FILE.test(named) || discovery.excludedSessions.some((id) => id.toLowerCase().startsWith(named));
  const isSession = (id: string): boolean =>
    id.length >= 8 && corpus.provenances.some(({ session }) => session?.startsWith(id));
  const checks: [key: string, values: string[], isSound: (value: string) => boolean, fault: string][] = [
    ['exclude_types', excludeTypes, isType, `is no type here. The usual ones are ${KNOWN_TYPES.join(', ')}.`],
    ['exclude_projects', excludeProjects, isFolder, 'does not exist. Correct it, if it is misspelled.'],
    ['exclude_history', excludeHistory, isFolder, 'does not exist. Correct it, if it is misspelled.'],
    [
      'exclude_sessions',
      excludeSessions,
      wasMet,
      'has matched no session. Take the id from "recall sessions". If it is of another project, "recall doctor --all-projects" finds it and ends this warning.',
    ],
    ['exclude_ids', excludeIds, (id) => !isSession(id), 'is the id of a session. Move it to exclude_sessions.'],
  ];
  return checks.flatMap(([key, values, isSound, fault]) =>
    values.filter((value) => !isSound(value)).map((value) => warn(context, key, value, fault)),
  );
}

/** The same for the ids that were added by hand. They may be another project's, so only `doctor` asks. */
export function findUnmatchedIds(context: Context, corpus: Corpus): Warning[] {
  const met = new Set(corpus.units.flatMap(({ record }) => record.forgotten ?? []));
  return listForgotten(context.settings, context.environment)
    .filter(({ id, kind }) => !kind && !met.has(id))
    .map(({ id }) => warn(context, 'exclude_ids', id, 'matches no memory here. Take the id from "recall search".'));
}

/** The same for `exclude_docs`, whose entries may be meant for another project too. */
export const findUnmatchedDocs = ({ project, settings }: Context): Warning[] =>
  settings.excludeDocs
    .filter((place) => place && !findInAnyCase(project.root, [place]).some(existsSync))
    .map((place) => ({
      code: UNMATCHED,
      message: `${quote(place)} under exclude_docs matches nothing here. Write its path from the top of the repository.`,
    }));
