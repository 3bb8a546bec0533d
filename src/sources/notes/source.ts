import { existsSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { globalNotesFolder } from '../../project/environment.ts';
import { isInside, realPath, relativePath } from '../../project/paths.ts';
import type { Settings } from '../../project/settings.ts';
import { makeId, stampOf } from '../../readers/files.ts';
import { asFields } from '../../readers/jsonl/fields.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, readTextField, storedId, storedTime } from '../../readers/markdown/fields.ts';
import { findInAnyCase, findPackagePlaces, reportOtherFormats, searchPlace } from '../../readers/markdown/places.ts';
import { storedSuccession, tidySuccession } from '../../readers/markdown/succession.ts';
import { markdownUnit, type Warn } from '../../readers/markdown/unit.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import { normalizeType } from '../../text/spelling.ts';
import type { Entry, Source, Unit } from '../source.ts';

/** The product's own store in a repository. */
export const NOTES_FOLDER = '.memory';

const USUAL_PLACES = [
  NOTES_FOLDER,
  'MEMORY.md',
  'memory',
  'memory-bank',
  '.claude/memory',
  '.kilocode/rules/memory-bank',
  '.mimocode/MEMORY.md',
  '.serena/memories',
];

/** A folder or file of notes. */
interface NoteLocation {
  path: string;
  /** The repository, or `undefined` for a place outside it. */
  root: string | undefined;
  confined: boolean;
  /** The folder from which its notes are named in their ids, if that is not the top of the disk. */
  base: string | undefined;
}

/** Markdown notes in the repository, in the global folder, and wherever the settings say. */
export const notes: Source = {
  name: 'notes',
  perProject: true,
  async discover(scan) {
    for (const unit of await listNotes(scan, scan.settings.paths)) scan.add(unit);
    for (const { path } of scan.settings.paths) if (!existsSync(path)) warnOfMissingPath(scan, path);
  },
};

/** One unit for each note in the usual places and in the `named` ones. */
export async function listNotes(scan: FileSearch, named: Settings['paths']): Promise<Unit[]> {
  const seen = new Set<string>();
  const places = [...listLocations(scan, named), ...(await findPackageFolders(scan))];
  return places.flatMap((place) => findNotes(scan, place, seen).map((file) => makeNoteUnit(place, file)));
}

// A `.memory` folder holds nothing but notes and settings, so any other file in it is reported.
function findNotes(scan: FileSearch, { path: folder, confined }: NoteLocation, seen: Set<string>): MarkdownFile[] {
  const others: string[] = [];
  const onOtherFile = (path: string): void => void others.push(path);
  const files = searchPlace(scan, folder, { ...(confined && { confinedTo: scan.project.root }), onOtherFile }, seen);
  if (basename(folder).toLowerCase() !== NOTES_FOLDER) return files;
  const isSettings = (path: string): boolean => /^config\.ya?ml$/.test(relativePath(folder, path));
  for (const path of dirname(folder) === scan.project.root ? [] : others.filter(isSettings)) {
    const message = `Ignored ${path}: only the ${NOTES_FOLDER} at the top of a repository may hold settings.`;
    scan.warn({ code: 'setting_ignored', message, path });
  }
  const unread = others.filter((path) => !isSettings(path) && !basename(path).startsWith('.'));
  reportOtherFormats(scan, folder, unread, files, 'Markdown');
  return files;
}

async function findPackageFolders(scan: FileSearch): Promise<NoteLocation[]> {
  const { root } = scan.project;
  const folders = await findPackagePlaces(scan, (path) => /^(.+?\/\.memory)\//i.exec(path)?.[1]);
  return folders.map((path) => ({ path, root, confined: true, base: root }));
}

function warnOfMissingPath(scan: FileSearch, path: string): void {
  const message = `${path} is named in \`paths\` in the settings, but it does not exist. Correct or remove that entry.`;
  scan.warn({ code: 'setting_ignored', message, path });
}

function listLocations({ project: { root }, environment }: FileSearch, paths: Settings['paths']): NoteLocation[] {
  const global = globalNotesFolder(environment);
  const named = paths.map(({ path, confined }) => {
    const inside = isInside(root, path) ? path : realPath(path);
    if (isInside(root, inside)) return { path: inside, confined, root, base: root };
    return { path, confined, root: undefined, base: undefined };
  });
  return [
    ...findInAnyCase(root, USUAL_PLACES).map((path) => ({ path, root, confined: true, base: root })),
    { path: global, root: undefined, confined: false, base: global },
    ...named,
  ];
}

function makeNoteUnit({ path: store, root, base }: NoteLocation, file: MarkdownFile): Unit {
  const { path, stats } = file;
  // Seen from another project, the same file has another id and scope.
  const stamp = `${stampOf(stats)}:${base?.length ?? ''}`;
  return markdownUnit(file, { store, stamp, directory: root }, (document, warn) => {
    const name = (base ? path.slice(base.length) : path).split(sep).filter(Boolean).join('/');
    const where = root ? ({ scope: 'project' } as const) : ({ scope: 'global', fileTime: stats.mtimeMs } as const);
    return readNote(document, { name, ...where }, warn);
  });
}

interface NoteFile {
  /** Its path from the repository or the global folder, with forward slashes. */
  name: string;
  scope: 'project' | 'global';
  /** Given only outside the repository, since a clone makes every file new. */
  fileTime?: number;
}

/** The entry of one note, or none if it is blank. */
export async function readNote(document: Document, { name, scope, fileTime }: NoteFile, warn: Warn): Promise<Entry[]> {
  const common = commonFields(document, name, warn);
  if (!common.content) return [];
  const { type, metadata } = document.fields;
  const stored = (await storedTime(document, warn)) ?? dateInName(basename(name));
  return [
    {
      ...common,
      id: storedId(document, warn) ?? (scope === 'global' ? makeId('notes', scope, name) : makeId('notes', name)),
      kind: 'memory',
      type: normalizeType(readTextField(type ?? asFields(metadata).type) ?? 'fact'),
      scope,
      time: stored ?? (fileTime === undefined ? undefined : Math.floor(fileTime)),
      succession: tidySuccession(storedSuccession(document)),
    },
  ];
}
