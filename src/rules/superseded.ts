// Which notes have been replaced, as far as notes and decision records say. Hooks and `remember` ask this without the index.
import { basename, dirname, resolve } from 'node:path';
import { linkKey } from '../readers/markdown/formats.ts';
import type { Entry, Reference } from '../sources/source.ts';

interface LinkedNote {
  path: string;
  /** The top of its project. A global note has none. */
  directory?: string | undefined;
  isFromRepository?: boolean;
  entry: Pick<Entry, 'id' | 'succession'>;
}

const isWhole = ({ partly }: Reference): boolean => !partly;

/** The notes that neither their own frontmatter nor another's sets aside. One that is replaced in part stays. */
export function withoutSuperseded<Note extends LinkedNote>(notes: Note[]): Note[] {
  const named = new Set(
    notes.flatMap((note) =>
      (note.entry.succession?.supersedes ?? []).filter(isWhole).flatMap(({ to }) => findMeant(to, note, notes)),
    ),
  );
  return notes.filter((note) => {
    const { status, supersededBy = [] } = note.entry.succession ?? {};
    return status === 'partly superseded' || !(status || supersededBy.some(isWhole) || named.has(note));
  });
}

// By id, by path, or by file name. Between a project and the global notes, only an id is taken to be meant.
function findMeant<Note extends LinkedNote>(reference: string, from: Note, notes: Note[]): Note[] {
  const target = reference.replace(/(?<=.)#.*/, '');
  const others = notes.filter((note) => note !== from && (note.isFromRepository || !from.isFromRepository));
  const byId = others.filter(({ entry }) => entry.id === target);
  // Of two notes with one id, the person's keeps it.
  if (byId[0]) return [byId.find(({ isFromRepository }) => !isFromRepository) ?? byId[0]];
  const paths = [dirname(from.path), from.directory ?? ''].map((folder) => linkKey(resolve(folder, target)));
  const name = basename(linkKey(target));
  const near = others.filter(({ directory }) => directory === from.directory);
  const meant =
    near.find(({ path }) => paths.includes(linkKey(path))) ??
    near.find(({ path, entry }) => [basename(linkKey(path)), entry.succession?.alias?.toLowerCase()].includes(name));
  return meant ? [meant] : [];
}
