import { sep } from 'node:path';
import { quietList, quietStat } from '../../project/paths.ts';
import { cachedByFile } from '../../readers/cached-by-file.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../../readers/files.ts';
import { foldersToOpen } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { readWorkingDirectory } from './directory.ts';
import { guessFullFolderName, isNamedFor, makeFolderNameTest } from './slug.ts';

export interface Transcript extends FoundSession {
  /** Empty if it names none. */
  directory: string;
  wanted: boolean;
}

/** One folder under `projects/` that may hold something of this project. */
export interface ProjectFolder {
  name: string;
  path: string;
  /** The project's root for which it is named. Other directories may give the same name. */
  root: string | undefined;
  transcripts: Transcript[];
  hasMemory: boolean;
}

const EXTENSION = '.jsonl';

const isTranscript = (name: string): boolean => name.endsWith(EXTENSION);
const isOfSubagent = (name: string): boolean => name.startsWith('agent-');

/** The folders worth a look, with their transcripts placed. */
export async function findFolders(store: SessionStore): Promise<ProjectFolder[]> {
  const { scan } = store;
  const isUnderRoot = makeFolderNameTest(scan.project.roots);
  const chosen = readFolderNameVariable(scan);
  const names = await foldersToOpen(store, {
    mayBeOurs: (name) => name === chosen || isUnderRoot(name),
    readDirectories,
  });
  return names.map((name) => {
    const root = name === chosen ? scan.project.mainRoot : findRootByFolderName(scan, name, names);
    return openFolder(store, { name, path: store.path + sep + name, root });
  });
}

function readFolderNameVariable({ environment: { variables } }: Scan): string | undefined {
  const name = variables.CLAUDE_CODE_PROJECT_DIR_NAME;
  return variables.CLAUDE_CONFIG_DIR && name && /^[\w-]{1,64}$/.test(name) ? name : undefined;
}

// Long names are cut and differ only in a hash, so one with the expected hash rules out the others.
function findRootByFolderName(scan: Scan, name: string, names: string[]): string | undefined {
  return scan.project.roots.find(
    (root) =>
      isNamedFor(name, root) && (name === guessFullFolderName(root) || !names.includes(guessFullFolderName(root))),
  );
}

function* readDirectories(folder: string, name: string): Generator<string> {
  for (const path of quietList(folder).map((file) => folder + sep + file)) {
    if (isTranscript(path) && quietStat(path)?.isFile()) yield readWorkingDirectory(path, name);
  }
}

function openFolder(store: SessionStore, folder: Pick<ProjectFolder, 'name' | 'path' | 'root'>): ProjectFolder {
  const { scan } = store;
  const names = namesIn(scan, folder.path);
  const transcripts: Transcript[] = [];
  const marks: string[] = [];
  for (const name of names.filter(isTranscript)) {
    if (isOfSubagent(name)) {
      store.omit('subagent');
      continue;
    }
    const path = folder.path + sep + name;
    const stats = statFile(scan, path);
    if (!stats) continue;
    const stamp = stampOf(stats);
    marks.push(`${cacheKey(name, stats)} ${stamp}`);
    const created = Math.floor(stats.birthtimeMs || stats.mtimeMs);
    const id = name.slice(0, -EXTENSION.length);
    transcripts.push({ path, id, stamp, created, directory: '', wanted: false });
  }
  const read = (at: number): string => readWorkingDirectory((transcripts[at] as Transcript).path, folder.name);
  cachedByFile(scan, folder.path + sep, marks, read).forEach((directory, at) => {
    const transcript = transcripts[at] as Transcript;
    transcript.directory = directory;
    transcript.wanted = directory !== '' && store.wants(directory);
  });
  return { ...folder, transcripts, hasMemory: names.includes('memory') };
}

/** The working directory that makes a folder this project's, if one does. */
export const findOwningDirectory = ({ root, transcripts }: ProjectFolder): string | undefined =>
  root ?? transcripts.find((transcript) => transcript.wanted)?.directory;
