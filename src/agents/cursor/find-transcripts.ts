import { join, sep } from 'node:path';
import { quietList, quietStat } from '../../project/paths.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../../readers/files.ts';
import { asArray, asFields, asString, type Fields } from '../../readers/jsonl/fields.ts';
import { foldersToOpen, type Header, readHeader, withFolderDirectory } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';

const TRANSCRIPTS = 'agent-transcripts';
const LONGEST_PATH = 1000;

// Cursor's versions differ in the marks and the case that they keep in a folder's name, so names are compared without.
const looseSlug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

/** The transcripts in every folder that may be this project's. */
export async function findTranscripts(store: SessionStore): Promise<FoundSession[]> {
  const { roots } = store.scan.project;
  const slugs = roots.map(looseSlug);
  const mayBeOurs = (name: string): boolean => slugs.some((slug) => `${looseSlug(name)}-`.startsWith(`${slug}-`));
  return (await foldersToOpen(store, { mayBeOurs, readDirectories })).flatMap((name) => {
    const sessions = listTranscripts(store.scan, join(store.path, name, TRANSCRIPTS), name);
    // `/a/b-c` and `/a/b/c` share a folder. Its name alone is believed only if no transcript in it shows otherwise.
    const isShared = sessions.some(({ directory }) => directory && !store.wants(directory));
    return isShared ? sessions : withFolderDirectory(store, sessions, roots[slugs.indexOf(looseSlug(name))]);
  });
}

const transcriptPath = (folder: string, name: string): string =>
  name.endsWith('.jsonl') ? folder + sep + name : [folder, name, `${name}.jsonl`].join(sep);

function* readDirectories(folder: string, slug: string): Generator<string | undefined> {
  for (const name of quietList(join(folder, TRANSCRIPTS))) {
    const path = transcriptPath(join(folder, TRANSCRIPTS), name);
    if (quietStat(path)?.isFile()) yield readHeader(path, (record) => findDirectory(record, slug)).directory;
  }
}

function listTranscripts(scan: Scan, folder: string, slug: string): FoundSession[] {
  return namesIn(scan, folder).flatMap((name) => {
    if (name.endsWith('.txt')) scan.looked(folder + sep + name, 'skipped', 'a transcript in the early text form');
    const path = transcriptPath(folder, name);
    const stats = statFile(scan, path);
    if (!stats) return [];
    const stamp = stampOf(stats);
    const header = scan.cached(cacheKey(path, stats), stamp, () =>
      readHeader(path, (record) => findDirectory(record, slug)),
    );
    const id = name.replace(/\.jsonl$/, '');
    const subagents = join(folder, name, 'subagents');
    const children = scan.environment.variables.CURSOR_CONVERSATION_ID ? quietList(subagents) : [];
    return [
      { ...header, id, path, stamp, created: Math.floor(stats.mtimeMs) },
      // A recall worker knows only its own id, and the folder that holds its transcript leads to the chat that asks.
      ...children.map((child) => ({
        id: child.replace(/\.jsonl$/, ''),
        path: subagents,
        stamp,
        parent: id,
        isSubagent: true,
      })),
    ];
  });
}

// A transcript names no working directory. That is the start of a tool's path for which the folder is named.
function findDirectory({ message }: Fields, slug: string): Header | undefined {
  for (const block of asArray(asFields(message).content)) {
    const { path, target_directory, working_directory } = asFields(asFields(block).input);
    const whole = `${asString(path ?? target_directory ?? working_directory)?.slice(0, LONGEST_PATH)}/`;
    const starts = [...whole.matchAll(/[/\\]/g)].map(({ index }) => whole.slice(0, index));
    const directory = starts.findLast((start) => start && looseSlug(start) === looseSlug(slug));
    if (directory) return { directory };
  }
  return undefined;
}
