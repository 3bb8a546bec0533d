import { sep } from 'node:path';
import { quietList, quietStat } from '../../project/quiet.ts';
import { stampOf, statFile } from '../../readers/files.ts';
import { type Census, namesIn, peekKey } from '../../readers/jsonl/places.ts';
import { type Wanted, wantedBy } from '../../readers/jsonl/wanted.ts';
import type { Scan } from '../../readers/source.ts';
import { directoryOf } from './directory.ts';
import { isNamedFor, likelyFolderOf, namedUnder } from './slug.ts';

export interface Transcript {
  path: string;
  stem: string;
  stamp: string;
  created: number;
  /** Empty if it names none. */
  directory: string;
  wanted: boolean;
}

/** One folder under `projects/` that may hold something of this project. */
export interface Folder {
  name: string;
  path: string;
  /** The project's root for which it is named. Other directories may give the same name. */
  root: string | undefined;
  transcripts: Transcript[];
  hasMemory: boolean;
}

const EXTENSION = '.jsonl';
const SAMPLE_SIZE = 5;

const isTranscript = (name: string): boolean => name.endsWith(EXTENSION);
const isOfSubagent = (name: string): boolean => name.startsWith('agent-');

/** The folders worth a look, with their transcripts placed. The others are only counted. */
export function findFolders(scan: Scan, projects: string, census: Census): Folder[] {
  const wanted = wantedBy(scan);
  const mayBeOurs = namedUnder(scan.project.roots);
  const names = namesIn(scan, projects).filter((name) => !name.startsWith('.'));
  const folders: Folder[] = [];
  for (const name of names) {
    const path = projects + sep + name;
    const isChosen = name === chosenName(scan);
    if (scan.allProjects || isChosen || mayBeOurs(name) || isWorthOpening(scan, path, name, wanted)) {
      const root = isChosen ? scan.project.mainRoot : rootNaming(scan, name, names);
      folders.push(openFolder(scan, { name, path, root }, wanted, census));
    } else census.otherFolders++;
  }
  return folders;
}

function chosenName({ environment: { variables } }: Scan): string | undefined {
  const name = variables.CLAUDE_CODE_PROJECT_DIR_NAME;
  return variables.CLAUDE_CONFIG_DIR && name && /^[\w-]{1,64}$/.test(name) ? name : undefined;
}

// Long names are cut and differ only in a hash, so one with the expected hash rules out the others.
function rootNaming(scan: Scan, name: string, names: string[]): string | undefined {
  return scan.project.roots.find(
    (root) => isNamedFor(name, root) && (name === likelyFolderOf(root) || !names.includes(likelyFolderOf(root))),
  );
}

// A folder with a foreign name is ours if it was named for a symlink. One transcript tells, for one stat a call.
function isWorthOpening(scan: Scan, path: string, name: string, wanted: Wanted): boolean {
  const stats = quietStat(path);
  if (!stats) return false;
  const sample = scan.peek(peekKey(path, stats), stampOf(stats), () => sampleDirectory(path, name));
  return sample !== null && (sample === '' || wanted(sample));
}

// `null` for a folder without transcripts; '' if none names a directory yet.
function sampleDirectory(path: string, name: string): string | null {
  const files = quietList(path).filter((file) => isTranscript(file) && quietStat(path + sep + file)?.isFile());
  for (const file of files.slice(0, SAMPLE_SIZE)) {
    const directory = directoryOf(path + sep + file, name);
    if (directory) return directory;
  }
  return files.length > 0 ? '' : null;
}

function openFolder(
  scan: Scan,
  folder: Pick<Folder, 'name' | 'path' | 'root'>,
  wanted: Wanted,
  census: Census,
): Folder {
  const names = namesIn(scan, folder.path);
  const transcripts: Transcript[] = [];
  for (const name of names.filter(isTranscript)) {
    if (isOfSubagent(name)) {
      census.subagents++;
      continue;
    }
    const path = folder.path + sep + name;
    const stats = statFile(scan, path);
    if (!stats) continue;
    const stamp = stampOf(stats);
    const directory = scan.peek(peekKey(path, stats), stamp, () => directoryOf(path, folder.name));
    const created = Math.floor(stats.birthtimeMs || stats.mtimeMs);
    const stem = name.slice(0, -EXTENSION.length);
    transcripts.push({ path, stem, stamp, created, directory, wanted: directory !== '' && wanted(directory) });
  }
  return { ...folder, transcripts, hasMemory: names.includes('memory') };
}

/** The working directory that makes a folder this project's, if one does. */
export const claimOn = ({ root, transcripts }: Folder): string | undefined =>
  root ?? transcripts.find((transcript) => transcript.wanted)?.directory;
