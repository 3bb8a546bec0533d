// Adds an export's sessions to this project on this machine, lists what was added, and removes it.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { isSystemError, messageOf, RecallError } from '../contract/errors.ts';
import { quote } from '../contract/validation.ts';
import { cacheFolders, replaceFile } from '../index/cache/folders.ts';
import { removeCachesOfFile, warnOfKeptCache } from '../index/cache/privacy.ts';
import { expandHome, type RecallOptions } from '../project/environment.ts';
import { openAskedProject } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import { type FileSearch, quietSearch } from '../readers/repository-files.ts';
import { type Export, formatExport, readExport } from '../sources/imported/format.ts';
import { IMPORT_EXTENSION, IMPORTS_FOLDER, listImportFiles, nameImport } from '../sources/imported/source.ts';
import { hideInSession } from '../sources/imported/turns.ts';
import { findPrivateFolders, namePrivateFolder, recordOwner } from '../sources/notes/private.ts';
import { slugify } from '../text/spelling.ts';

export interface Import {
  /** What it is removed by. */
  name: string;
  /** Where it is stored. */
  path: string;
  /** The name of the folder from which it was exported. */
  project: string;
  imported_at: string | null;
  /** The person said that its sessions are theirs. */
  own: boolean;
  sessions: number;
  turns: number;
}

type Options = Pick<RecallOptions, 'project' | 'env'>;

const LONGEST_SLUG = 36;

/** Checks a whole export, masks it and stores it. With `own`, its sessions count as this person's. */
export async function importSessions(
  { file, own = false }: { file: string; own?: boolean },
  options: Options = {},
): Promise<Import & { duplicate: boolean }> {
  const { search, folders, files } = await findImports(options);
  const given = readExport(resolve(expandHome(file, search.environment)));
  const sessions = given.sessions.map((session) => hideInSession(session));
  const ending = `-${createHash('sha256').update(JSON.stringify(sessions)).digest('hex').slice(0, 10)}${IMPORT_EXTENSION}`;
  const earlier = files.find((path) => path.endsWith(ending));
  const folder = folders[0] ?? namePrivateFolder(search.project, search.environment);
  const path = earlier ?? join(folder, IMPORTS_FOLDER, (slugify(parse(file).name, LONGEST_SLUG) || 'import') + ending);
  const stored = { ...given, sessions, own, imported_at: new Date().toISOString() };
  const text = formatExport(stored);
  change(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!earlier) recordOwner(folder, search.project);
    replaceFile(path, text, { flush: true });
  });
  return { ...describeImport(path, stored), duplicate: earlier !== undefined };
}

/** This project's imports. */
export async function listImports(options: Options = {}): Promise<{ imports: Import[] }> {
  const { files } = await findImports(options);
  return { imports: files.map((path) => describeImport(path, readExport(path))) };
}

/** Deletes one import, even if it is damaged, and the caches that hold its text. */
export async function removeImport(name: string, options: Options = {}): Promise<Pick<Import, 'name' | 'path'>> {
  const { search, files } = await findImports(options);
  const path = files.find((each) => nameImport(each) === name);
  if (!path) {
    const known = files.length > 0 ? `It has ${files.map(nameImport).join(', ')}.` : 'It has none at all.';
    throw new RecallError('MEMORY_NOT_FOUND', `This project has no import named ${quote(name)}. ${known}`);
  }
  change(path, () => rmSync(path));
  const { project, environment } = search;
  const [kept] = removeCachesOfFile(path, cacheFolders(environment, project, false), environment);
  if (kept)
    throw new RecallError('STORE_ERROR', `The import is deleted. ${warnOfKeptCache(kept).message}`, { path: kept });
  return { name, path };
}

async function findImports(options: Options): Promise<{ search: FileSearch; folders: string[]; files: string[] }> {
  const { project, environment } = openAskedProject(options);
  const search = quietSearch(project, environment);
  const folders = findPrivateFolders(search, (await loadSettings(project, environment)).settings.formerPaths);
  const fail = (path: string, error: unknown): never => {
    throw unusable(path, error);
  };
  return { search, folders, files: listImportFiles({ fail }, folders) };
}

function change(path: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw isSystemError(error) ? unusable(path, error) : error;
  }
}

const unusable = (path: string, error: unknown): RecallError =>
  new RecallError('STORE_ERROR', `Cannot use ${path} (${messageOf(error)}). Check its folder's permissions.`, { path });

const describeImport = (path: string, { project, imported_at, own = false, sessions }: Export): Import => ({
  name: nameImport(path),
  path,
  project,
  imported_at: imported_at ?? null,
  own,
  sessions: sessions.length,
  turns: sessions.reduce((sum, { turns }) => sum + turns.length, 0),
});
