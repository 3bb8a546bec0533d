import { basename, extname, isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { catchRecallError, invalid, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Memory, Warning, When } from '../contract/memory.ts';
import { isForgottenNote, listForgotten } from '../exclusions/forgotten.ts';
import { withIndex } from '../memory/open.ts';
import type { Move } from '../moves/moves.ts';
import { globalNotesFolder, type RecallOptions } from '../project/environment.ts';
import { isInside, isUnreadable, realPath, relativePath } from '../project/paths.ts';
import { openAskedProject, type Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import { parseDocument } from '../readers/markdown/document.ts';
import { findInAnyCase } from '../readers/markdown/places.ts';
import { isWithin } from '../readers/markdown/walk.ts';
import { type FileSearch, quietSearch } from '../readers/repository-files.ts';
import { withoutSuperseded } from '../rules/superseded.ts';
import { findNamed, isPersonsOwn } from '../search/notices/succession.ts';
import { findPrivateFolders, namePrivateFolder, recordOwner } from '../sources/notes/private.ts';
import { listNotes, NOTES_FOLDER, type NoteUnit, readNote, type Whose } from '../sources/notes/source.ts';
import { STEP_KEYS } from '../sources/notes/when.ts';
import type { Entry, Unit } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { countLines } from '../text/lines.ts';
import { openingHeading, openingWords } from '../text/snippet.ts';
import { slugify } from '../text/spelling.ts';
import { unforget } from './forget.ts';
import { parseInput, type RememberInput } from './input.ts';
import { createFile, formatNote } from './note-file.ts';

export interface Remembered {
  memory: Memory;
  /** The text was there already, as `memory`, and nothing was written. */
  duplicate: boolean;
  /** Present only if there are any. */
  warnings?: Warning[];
}

/** An entry and the file that holds it. */
type StoredNote<Holder = { path: string }> = Holder & { entry: Entry };

const LONGEST_SLUG = 36;

/**
 * Saves one note in the project's `.memory/`, or in the private or the global folder, unless it is a note there already.
 * It is the only function that writes memory.
 */
export async function remember(
  input: RememberInput,
  options: Pick<RecallOptions, 'project' | 'env'> = {},
): Promise<Remembered> {
  const { project, environment } = openAskedProject(options);
  const search = quietSearch(project, environment);
  const note = withPortablePaths(parseInput(input), project);
  const predecessors = await findPredecessors(note, options);
  // A note in the repository cannot replace one of the person's own, so that correction is saved as private.
  const isPrivate = note.private || predecessors.hasOwn;
  const whose = note.global ? 'global' : isPrivate ? 'private' : 'repository';
  // Only a private folder can have been left behind by a move, so other notes are saved whatever the settings hold.
  const formerPaths = isPrivate ? (await loadSettings(project, environment)).settings.formerPaths : [];
  const folder = chooseFolder(whose, search, formerPaths);
  const gist = normalizeText(note.text);
  // The name follows from the text alone, so of two calls that race, the second finds the name taken.
  const stem = `${slugify(gist, LONGEST_SLUG) || 'note'}-${shortHash(whose === 'repository' ? 'project' : whose, gist).slice(-6)}`;
  const taken = new Set<string>();
  for (;;) {
    const stored = await readUnits(await listNotes(search, { paths: [], formerPaths }));
    const hasText = (each: StoredNote<NoteUnit>): boolean =>
      each.whose === whose && normalizeText(each.entry.content) === gist;
    // A rule that was set aside has to be saved anew, or it would stay silent.
    const same = withoutSuperseded(stored).find(hasText) ?? (note.when ? undefined : stored.find(hasText));
    const wanted = same ? revise(same.entry, note) : note;
    if (same && !wanted) await bringBack(same, search);
    if (same && !wanted) return toRemembered(same, true, warnOfUnappliedSupersedes(note, same));
    for (const { entry } of stored) taken.add(entry.id);
    const id = findFreeId(stem, taken);
    const saved = await save(join(folder, `${id}.md`), formatNote(id, wanted ?? note, new Date()), whose);
    if (saved && whose === 'private') recordOwner(folder, project);
    if (saved) await bringBack({ ...saved, directory: whose === 'global' ? undefined : project.root }, search);
    if (saved) return toRemembered(saved, false, predecessors.unknown.map(warnOfUnknown));
    taken.add(id);
  }
}

/** The note that is to replace one with the same text, if it brings a new step or new evidence. It keeps all else. */
function revise(old: Entry, note: RememberInput): RememberInput | undefined {
  const when = note.when ? joinSteps(old.when, note.when) : old.when;
  const evidence = joinLists(old.evidence, note.evidence);
  if (isDeepStrictEqual([when, evidence], [old.when, old.evidence])) return undefined;
  const replaced = old.succession?.supersedes?.flatMap(({ to, partly }) => (partly ? [] : to));
  return {
    text: note.text,
    title: note.title ?? old.title,
    type: note.type ?? old.type,
    importance: note.importance ?? old.importance,
    confidence: note.confidence ?? old.confidence,
    tags: joinLists(old.tags, note.tags),
    paths: joinLists(old.paths, note.paths),
    supersedes: joinLists([old.id, ...(replaced ?? [])], note.supersedes),
    when,
    evidence,
  };
}

function joinSteps(old: When | undefined, added: When): When {
  if (!old || old === 'always' || added === 'always') return added;
  const lists = STEP_KEYS.map((key) => [key, joinLists(old[key], added[key])]);
  return Object.fromEntries(lists.filter(([, list]) => list));
}

const joinLists = (one: string[] = [], other: string[] = []): string[] | undefined =>
  one.length + other.length > 0 ? [...new Set([...one, ...other])] : undefined;

// A file that cannot be read is for `recall` to report, and must not stop a note from being saved.
async function readUnits<Holder extends Unit>(units: Holder[]): Promise<StoredNote<Holder>[]> {
  const stored: StoredNote<Holder>[] = [];
  for (const unit of units) {
    try {
      for await (const { entries } of unit.read()) stored.push(...entries.map((entry) => ({ ...unit, entry })));
    } catch (error) {
      if (!isUnreadable(error)) throw error;
    }
  }
  return stored;
}

// Upper case first, so that `ß` and `SS` meet.
const normalizeText = (text: string): string =>
  text.trim().replace(/\r\n?/g, '\n').toUpperCase().toLowerCase().normalize('NFC');

const toRemembered = (stored: StoredNote, duplicate: boolean, warnings: Warning[]): Remembered => ({
  memory: toMemory(stored),
  duplicate,
  ...(warnings.length > 0 && { warnings }),
});

function chooseFolder(whose: Whose, search: FileSearch, formerPaths: Move[]): string {
  const { project, environment } = search;
  if (whose === 'global') return globalNotesFolder(environment);
  if (whose === 'private') return findPrivateFolders(search, formerPaths)[0] ?? namePrivateFolder(project, environment);
  const { root } = project;
  const [folder = join(root, NOTES_FOLDER)] = findInAnyCase(root, [NOTES_FOLDER]);
  if (isWithin(root, realPath(folder))) return folder;
  const message = `${folder} is a symlink that leads out of the repository's files, so nothing was saved. Replace it with a folder, or pass --global.`;
  throw new RecallError('STORE_ERROR', message, { path: folder });
}

// A note is shared through git, and the repository lies elsewhere on the next machine.
function withPortablePaths({ paths, when, ...note }: RememberInput, { root }: Project): RememberInput {
  const portable = (path: string): string =>
    isAbsolute(path) && isInside(root, realPath(path)) ? relativePath(root, realPath(path)) || '.' : path;
  const steps = when && when !== 'always' ? { ...when, paths: when.paths?.map(portable) } : when;
  return { ...note, paths: paths?.map(portable), when: steps };
}

function findFreeId(stem: string, taken: Set<string>): string {
  for (let count = 1; ; count++) {
    const id = count === 1 ? stem : `${stem}-${count}`;
    if (!taken.has(id)) return id;
  }
}

// The note is read back before it is written, so that what is reported is what recall will find.
async function save(path: string, file: string, whose: Whose): Promise<StoredNote | undefined> {
  if (Buffer.byteLength(file) > LIMITS.markdownBytes) throw noteTooLargeError();
  const refuse = (code: string, problem: string): never => {
    if (code === 'unclear_value') throw invalid(`Nothing was saved: ${problem}`);
    throw invalid(`The note could not be read back (${problem}) Give it fewer tags and paths.`);
  };
  const [entry] = await readNote(parseDocument(file, refuse), { name: basename(path), whose }, refuse);
  if (!entry) throw new Error('the note is blank');
  return createFile(path, file, { isPrivate: whose !== 'repository' }) ? { entry, path } : undefined;
}

export const noteTooLargeError = (): RecallError =>
  new RecallError(
    'LIMIT_EXCEEDED',
    `A note may hold ${LIMITS.markdownBytes / 2 ** 20} MB at most. Save a shorter text.`,
  );

function warnOfUnappliedSupersedes({ supersedes = [] }: RememberInput, { entry, path }: StoredNote): Warning[] {
  const known = entry.succession?.supersedes?.map(({ to }) => to) ?? [];
  const missing = supersedes.filter((id) => !known.includes(id));
  const message = `The note was not changed. To make it supersede ${missing.join(', ')}, add that to ${path}.`;
  return missing.length > 0 ? [{ code: 'not_superseded', message, path }] : [];
}

/** Which of the memories that a note supersedes are not found, and whether one of them is the person's own. */
async function findPredecessors(
  { supersedes = [] }: RememberInput,
  options: RecallOptions,
): Promise<{ unknown: string[]; hasOwn: boolean }> {
  const unchecked = { unknown: [], hasOwn: false };
  if (supersedes.length === 0) return unchecked;
  const found = await catchRecallError(() =>
    withIndex(options, ({ corpus }) => {
      const rows = supersedes.map((id) => findNamed(corpus, id));
      const files = corpus.units.flatMap(({ unit: { path } }) => [basename(path), basename(path, extname(path))]);
      return {
        unknown: supersedes.filter((id, at) => rows[at] === undefined && !files.includes(id.replace(/#.*/, ''))),
        hasOwn: rows.some((row) => row !== undefined && isPersonsOwn(corpus, row)),
      };
    }),
  );
  return found.ok ? found.data : unchecked;
}

// It is only a warning, since the id may be that of a note on another branch.
const warnOfUnknown = (id: string): Warning => ({
  code: 'unknown_id',
  message: `The note is saved, but no memory has the id ${id}. Check it with: recall get ${id}`,
});

// Whoever saves a forgotten text again wants it back. Broken settings are for `recall` to report.
async function bringBack(
  { entry, path, directory }: StoredNote<Pick<Unit, 'path' | 'directory'>>,
  { project, environment }: FileSearch,
): Promise<void> {
  const loaded = await catchRecallError(() => loadSettings(project, environment));
  const forgotten = loaded.ok ? listForgotten(loaded.data.settings, environment) : [];
  const ids = forgotten.filter((each) => isForgottenNote(each, { path, directory }, entry)).map(({ id }) => id);
  if (ids.length > 0) await unforget({ ids }, { project: project.root, env: environment.variables });
}

/** A stored note as `recall get` gives it, but for the notices, which take the whole index. */
function toMemory({ entry, path }: StoredNote): Memory {
  const { id, kind, type, content, scope, time, line = 1, paths, when, evidence } = entry;
  return {
    id,
    kind,
    type,
    title: entry.title ?? openingHeading(content) ?? openingWords(content),
    content,
    tags: entry.tags ?? [],
    importance: entry.importance ?? null,
    confidence: entry.confidence ?? null,
    source: 'notes',
    scope,
    session: null,
    updated_at: time === undefined ? null : new Date(time).toISOString(),
    origin: { path, line, end_line: line + countLines(content, 0, content.length - 1) },
    notices: [],
    ...(paths?.length ? { paths } : {}),
    ...(when ? { when } : {}),
    ...(evidence ? { evidence } : {}),
  };
}
