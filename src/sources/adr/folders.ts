import { basename, join, sep } from 'node:path';
import { detectFormat } from '../../readers/markdown/formats.ts';
import { findPackagePlaces } from '../../readers/markdown/packages.ts';
import { findInAnyCase } from '../../readers/markdown/places.ts';
import type { Scan } from '../source.ts';
import { readNamedFolders, TOOL_FILES } from './named-folders.ts';

const USUAL_FOLDERS = [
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
export async function findRecordFolders(scan: Scan): Promise<string[]> {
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
