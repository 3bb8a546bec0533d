import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { isInside, realPath } from '../../project/paths.ts';
import { detectFormat } from '../../readers/markdown/formats.ts';
import { findInAnyCase, findPackagePlaces } from '../../readers/markdown/places.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile, skip } from '../../readers/markdown/walk.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import { stampOf } from '../../readers/stamps.ts';
import { parseData } from '../../text/parse-data.ts';

export const USUAL_FOLDERS = [
  'docs/adr',
  'doc/adr',
  'docs/adrs',
  'docs/decisions',
  'docs/architecture/decisions',
  'doc/architecture/decisions',
  'adr',
];
const FOLDER_OF_RECORDS = /^((?:[^/]+\/)*?(?:adrs?|decisions|architecture[-_]decisions|decision[-_]records))\/(.+)/i;
const IN_DOCUMENTATION = /(?:^|\/)(?:docs?|documentation)\//i;
const IN_NOTES =
  /(?:^|\/)\.memory\/|^(?:memory|\.claude\/memory|\.serena\/memories|(?:\.kilocode\/rules\/)?memory-bank)\//i;
const NUMBERED_RECORD = /^(?:adr[-_ ]?)?\d+[-_ .]+[^\d_ ./-]{2}.*\./i;

/** The folders that may hold records: the usual ones, those that a tool's file names, and those inside packages. */
export async function findRecordFolders(scan: FileSearch): Promise<string[]> {
  const { root } = scan.project;
  const inPackages = await findPackagePlaces(scan, revealPlace);
  const isToolFile = (path: string): boolean => TOOL_FILES.includes(basename(path));
  const folders = findInAnyCase(root, USUAL_FOLDERS);
  for (const path of [...TOOL_FILES.map((name) => join(root, name)), ...inPackages.filter(isToolFile)]) {
    folders.push(...(await readNamedFolders(scan, path)));
  }
  const others = inPackages.filter(
    (path) => !isToolFile(path) && !folders.some((folder) => path.startsWith(folder + sep)),
  );
  return [...new Set([...folders, ...others])];
}

// Outside the documentation, a folder named `adr` or `decisions` may hold code or data, so it needs a numbered record.
function revealPlace(path: string): string | undefined {
  if (path.includes('/') && TOOL_FILES.includes(basename(path))) return path;
  const [, folder, inside = ''] = FOLDER_OF_RECORDS.exec(path) ?? [];
  if (!folder || USUAL_FOLDERS.includes(folder) || IN_NOTES.test(folder)) return undefined;
  const isNumbered = NUMBERED_RECORD.test(inside) && detectFormat(path) !== undefined && detectFormat(path) !== 'text';
  return isNumbered || IN_DOCUMENTATION.test(folder) ? folder : undefined;
}

interface ToolSettings {
  path?: unknown;
  project?: { adrFolder?: unknown; packages?: ({ adrFolder?: unknown } | null)[] };
}

type ReadNames = (text: string) => Promise<unknown[]>;

const parseSettings = async (text: string): Promise<ToolSettings> => (await parseData(text)) ?? {};

const readLog4brains: ReadNames = async (text) => {
  const { project } = await parseSettings(text);
  return [project, ...[project?.packages].flat()].map((part) => part?.adrFolder);
};

// The settings files of the tools that keep records, and where each names its folders.
const READERS: Record<string, ReadNames> = {
  '.adr-dir': async (text) => [text.trim().split('\n')[0]],
  '.adr.json': async (text) => [(await parseSettings(text)).path],
  '.log4brains.yml': readLog4brains,
  '.log4brains.yaml': readLog4brains,
};
const LONGEST_PATH = 4096;
const MOST_FOLDERS = 500;

const TOOL_FILES = Object.keys(READERS);

/** The folders of records that one of the `TOOL_FILES` names. A cloned repository wrote it, so none may be outside. */
async function readNamedFolders(scan: FileSearch, path: string): Promise<string[]> {
  const { root } = scan.project;
  const file = findFile(scan, path, { confinedTo: root });
  if (!file) return [];
  try {
    const { names, fault } = await scan.cachedAsync(path, stampOf(file.stats), () => readNames(file));
    const folders = names.map((name) => resolve(dirname(path), name.trim().replaceAll('\\', '/')));
    const inside = folders.filter((folder) => isInside(root, folder) && isInside(root, realPath(folder)));
    const missing = inside.find((folder) => !existsSync(folder));
    if (fault) skip(scan, path, `${fault}. Correct it`);
    else if (inside.length < folders.length) skip(scan, path, 'it names a folder outside the repository. Correct it');
    else if (missing) skip(scan, path, `it names ${missing}, which does not exist. Correct it`);
    return inside;
  } catch (error) {
    scan.fail(path, error);
    return [];
  }
}

async function readNames({ path, stats }: MarkdownFile): Promise<{ names: string[]; fault?: string }> {
  if (stats.size > LIMITS.requestBytes) return { names: [], fault: 'it is larger than 1 MB' };
  const text = readText(path);
  try {
    const given = (await READERS[basename(path)]?.(text))?.filter((name) => name !== undefined && name !== null) ?? [];
    const names = given.filter(isPath).slice(0, MOST_FOLDERS);
    if (given.length > MOST_FOLDERS) return { names, fault: `it names more than ${MOST_FOLDERS} folders` };
    return names.length < given.length
      ? { names, fault: 'it does not name a folder inside the repository' }
      : { names };
  } catch (error) {
    return { names: [], fault: `it is not valid JSON or YAML: ${messageOf(error).slice(0, 200)}` };
  }
}

const isPath = (name: unknown): name is string =>
  typeof name === 'string' && name.length <= LONGEST_PATH && /^[^\0]+$/.test(name);
