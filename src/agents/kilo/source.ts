import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { idMaker, listFolder, makeId, quietJsonFile, readCached } from '../../readers/files.ts';
import { asFields } from '../../readers/jsonl/fields.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import { agentHome } from '../agent.ts';
import { addHistory } from '../opencode/history.ts';
import { kilo } from './agent.ts';

/** Kilo's typed entries, session digests and history. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const dataFolder = agentHome(kilo.home, environment);
  // Earlier versions kept memory under the home folder.
  for (const root of [join(dataFolder, 'memory'), join(environment.home, '.kilo', 'memory')]) {
    for (const folder of memoryFolders(scan, root)) addMemory(scan, folder);
  }
  await addHistory(scan, {
    source: 'kilo',
    name: 'Kilo',
    dataFolder,
    databaseVariable: 'KILO_DB',
    stems: ['kilo', 'opencode'],
  });
}

/** One project's memory. Its name ends in a hash of the project's path. */
interface KiloFolder {
  path: string;
  /** Unknown for another project's folder that has no manifest. */
  directory: string | undefined;
}

const HASH_DIGITS = 12;

/** One field of a JSON file of Kilo's, if the file can be read. Only one is read of each file. */
const readCachedField = (scan: Scan, path: string, field: string): unknown =>
  readCached(scan, path, () => asFields(quietJsonFile(path))[field] ?? null);

const hashPath = (path: string): string => createHash('sha1').update(path).digest('hex').slice(0, HASH_DIGITS);

/** The wanted folders under one root. The manifest places those of submodules, subfolders and other projects. */
function memoryFolders(scan: Scan, root: string): KiloFolder[] {
  const names = listFolder(scan, root).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  const checkouts = new Map(scan.project.roots.map((checkout) => [hashPath(checkout), checkout]));
  const folders = names.flatMap((name) => {
    const path = join(root, name);
    const recorded =
      checkouts.get(name.slice(-HASH_DIGITS)) ?? readCachedField(scan, join(path, 'manifest.json'), 'canonical');
    const directory = typeof recorded === 'string' ? recorded : undefined;
    return scan.wants(directory ?? '') ? { path, directory } : [];
  });
  if (folders.length === 0) {
    scan.looked(
      root,
      'absent',
      names.length > 0 ? `only ${plural(names.length, 'folder')} of other projects` : undefined,
    );
  }
  return folders;
}

const TYPED_FILES = ['project.md', 'environment.md', 'corrections.md'];

// A name is a time, `_`, and the session. A rewritten digest has two files for a moment, and the later one counts.
function digestFiles(scan: Scan, folder: string): MarkdownFile[] {
  const names = listFolder(scan, folder).flatMap(({ name }) => (name.endsWith('.md') ? name : []));
  const latest = new Map(names.map((name) => [name.slice(name.indexOf('_') + 1), name]));
  return [...latest.values()].flatMap((name) => findFile(scan, join(folder, name)) ?? []);
}

/** Adds the typed entries and the digests of one project's folder. */
export function addMemory(scan: Scan, { path, directory }: KiloFolder): void {
  if (readCachedField(scan, join(path, 'state.json'), 'enabled') === false) {
    scan.looked(path, 'skipped', 'memory is turned off for this project in Kilo (`enabled` in state.json)');
    return;
  }
  const fields = { directory, store: path };
  const typed = TYPED_FILES.flatMap((name) => findFile(scan, join(path, name)) ?? []);
  const digests = digestFiles(scan, join(path, 'sessions'));
  for (const file of typed) scan.add(markdownUnit(file, fields, ({ text }) => typedEntries(text, file)));
  for (const file of digests) scan.add(markdownUnit(file, fields, ({ text }) => readDigest(text, file)));
  scan.looked(path, 'found', `${plural(typed.length, 'file')} of typed entries, ${plural(digests.length, 'digest')}`);
}

const SEPARATOR = ' :: ';
const PROJECT_TYPES: [word: string, type: string][] = [
  ['decision', 'decision'],
  ['constraint', 'constraint'],
  ['question', 'open_question'],
];

function chooseType(name: string, section: string): string {
  if (name === 'corrections.md') return 'correction';
  if (name === 'environment.md') return 'environment';
  return PROJECT_TYPES.find(([word]) => section.toLowerCase().includes(word))?.[1] ?? 'fact';
}

function parseEntry(line: string): { key: string; content: string } | undefined {
  const at = line.startsWith('- ') ? line.indexOf(SEPARATOR) : -1;
  const key = at < 0 ? '' : line.slice(2, at).trim();
  return key ? { key, content: line.slice(at + SEPARATOR.length).trim() } : undefined;
}

/** One memory for each `- key :: text` line. As in Kilo, no other line counts, and the topmost entry is the newest. */
function typedEntries(text: string, { path, stats }: MarkdownFile): Entry[] {
  const idFor = idMaker('kilo', path);
  const entries: Entry[] = [];
  let section = 'Facts';
  for (const [at, stored] of text.split('\n').entries()) {
    const line = stored.trim();
    if (line.startsWith('## ')) section = line.slice(3).trim();
    const parsed = parseEntry(line);
    if (!parsed) continue;
    entries.push({
      id: idFor(section, parsed.key),
      kind: 'memory',
      type: chooseType(basename(path), section),
      scope: 'project',
      title: parsed.key,
      content: parsed.content,
      keywords: section,
      time: Math.floor(stats.mtimeMs) - entries.length,
      line: at + 1,
      spansLines: true,
    });
  }
  return entries;
}

const sessionInName = (path: string): string => basename(path, '.md').replace(/^[^_]*_|_id_[0-9a-f]{10}$/g, '');

/** A session's digest: the first line under `## Summary`. A file without one gives nothing. */
function readDigest(text: string, { path, stats }: MarkdownFile): Entry[] {
  const lines = text.split('\n').map((line) => line.trim());
  const heading = lines.indexOf('## Summary');
  const at = heading < 0 ? -1 : lines.findIndex((line, index) => index > heading && line !== '');
  const content = lines[at];
  if (!content) return [];
  const field = (label: string): string | undefined =>
    lines
      .find((line) => line.startsWith(label))
      ?.slice(label.length)
      .trim();
  const session = field('# Session ') ?? sessionInName(path);
  return [
    {
      id: makeId('kilo', dirname(path), session),
      kind: 'digest',
      type: 'summary',
      scope: 'session',
      session,
      title: field('Topic: '),
      content,
      time: Date.parse(field('Updated: ') ?? '') || Math.floor(stats.mtimeMs),
      line: at + 1,
      spansLines: true,
    },
  ];
}
