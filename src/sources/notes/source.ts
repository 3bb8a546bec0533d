import { existsSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { globalNotesFolder } from '../../project/environment.ts';
import { isInside, realPath, relativePath } from '../../project/paths.ts';
import type { Settings } from '../../project/settings.ts';
import { makeId } from '../../readers/files.ts';
import { asFields } from '../../readers/jsonl/fields.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, readListField, readTextField, storedId, storedTime } from '../../readers/markdown/fields.ts';
import { findInAnyCase, findPackagePlaces, reportOtherFormats, searchPlace } from '../../readers/markdown/places.ts';
import { storedSuccession, tidySuccession } from '../../readers/markdown/succession.ts';
import { markdownUnit, type Warn } from '../../readers/markdown/unit.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import { stampOf } from '../../readers/stamps.ts';
import { clip } from '../../text/snippet.ts';
import { normalizeType } from '../../text/spelling.ts';
import type { Entry, Source, Unit } from '../source.ts';
import { findPrivateFolders } from './private.ts';
import { readWhen } from './when.ts';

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

/** Anyone who can commit may have written a note of the `repository`. The others are the person's own. */
export type Whose = 'repository' | 'private' | 'global';

export interface NoteUnit extends Unit {
  whose: Whose;
}

type PlaceSettings = Pick<Settings, 'paths' | 'formerPaths'>;

/** A folder or file of notes. */
interface NoteLocation {
  path: string;
  whose: Whose;
  confined: boolean;
  isNamedByRepository?: boolean;
  /** The folder from which its notes are named in their ids, if that is not the top of the disk. */
  base: string | undefined;
}

/** Markdown notes in the repository, in the private and the global folder, and wherever the settings say. */
export const notes: Source = {
  name: 'notes',
  perProject: true,
  async discover(scan) {
    for (const unit of await listNotes(scan, scan.settings)) scan.add(unit);
    for (const { path } of scan.settings.paths) if (!existsSync(path)) warnOfMissingPath(scan, path);
  },
};

/** One unit for each note in the usual places and in those that the settings name. */
export async function listNotes(scan: FileSearch, settings: PlaceSettings): Promise<NoteUnit[]> {
  const seen = new Set<string>();
  const places = [...listLocations(scan, settings), ...(await findPackageFolders(scan))];
  const units: NoteUnit[] = [];
  for (const place of places) {
    for (const file of await findNotes(scan, place, seen)) units.push(makeNoteUnit(place, file, scan.project.root));
  }
  return units;
}

// A `.memory` folder holds nothing but notes and settings, so any other file in it is reported.
async function findNotes(scan: FileSearch, place: NoteLocation, seen: Set<string>): Promise<MarkdownFile[]> {
  const { path: folder, confined, isNamedByRepository } = place;
  const others: string[] = [];
  const onOtherFile = (path: string): void => void others.push(path);
  const options = { confinedTo: confined ? scan.project.root : undefined, isNamedByRepository, onOtherFile };
  const files = await searchPlace(scan, folder, options, seen);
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
  return folders.map((path) => ({ path, whose: 'repository', confined: true, base: root }));
}

function warnOfMissingPath(scan: FileSearch, path: string): void {
  const message = `${clip(path, 200)} is named in \`paths\` in the settings, but it does not exist. Correct or remove that entry.`;
  scan.warn({ code: 'setting_ignored', message, path });
}

function listLocations(scan: FileSearch, { paths, formerPaths }: PlaceSettings): NoteLocation[] {
  const { root } = scan.project;
  const shared = (path: string, confined = true): NoteLocation => ({ path, confined, whose: 'repository', base: root });
  const own = (path: string, whose: Whose): NoteLocation => ({ path, confined: false, whose, base: path });
  const named = paths.map(({ path, confined, isNamedByRepository }): NoteLocation => {
    const inside = isInside(root, path) ? path : realPath(path);
    return isInside(root, inside)
      ? { ...shared(inside, confined), isNamedByRepository }
      : { path, confined, whose: 'global', base: undefined };
  });
  return [
    ...findInAnyCase(root, USUAL_PLACES).map((path) => shared(path)),
    ...findPrivateFolders(scan, formerPaths).map((path) => own(path, 'private')),
    own(globalNotesFolder(scan.environment), 'global'),
    ...named,
  ];
}

function makeNoteUnit({ path: store, whose, base }: NoteLocation, file: MarkdownFile, root: string): NoteUnit {
  const { path, stats } = file;
  // Seen from another project, the same file has another id and scope.
  const stamp = `${stampOf(stats)}:${base?.length ?? ''}`;
  const unit = markdownUnit(
    file,
    { store, stamp, directory: whose === 'global' ? undefined : root },
    (document, warn) => {
      const name = (base ? path.slice(base.length) : path).split(sep).filter(Boolean).join('/');
      return readNote(document, { name, whose, fileTime: whose === 'repository' ? undefined : stats.mtimeMs }, warn);
    },
  );
  return { ...unit, whose, isFromRepository: whose === 'repository' };
}

interface NoteFile {
  /** Its path from the repository, or from the private or global folder, with forward slashes. */
  name: string;
  whose: Whose;
  /** Given only outside the repository, since a clone makes every file new. */
  fileTime?: number;
}

/** The entry of one note, or none if it is blank. */
export async function readNote(document: Document, { name, whose, fileTime }: NoteFile, warn: Warn): Promise<Entry[]> {
  const common = commonFields(document, name, warn);
  if (!common.content) return [];
  const { type, metadata, when } = document.fields;
  const evidence = readListField(document.fields.evidence);
  const stored = (await storedTime(document, warn)) ?? dateInName(basename(name));
  return [
    {
      ...common,
      id: storedId(document, warn) ?? (whose === 'repository' ? makeId('notes', name) : makeId('notes', whose, name)),
      kind: 'memory',
      type: normalizeType(readTextField(type ?? asFields(metadata).type) ?? 'fact'),
      scope: whose === 'global' ? 'global' : 'project',
      time: stored ?? (fileTime === undefined ? undefined : Math.floor(fileTime)),
      succession: tidySuccession(storedSuccession(document)),
      when: readWhen(when, warn),
      evidence: evidence.length > 0 ? evidence : undefined,
    },
  ];
}
