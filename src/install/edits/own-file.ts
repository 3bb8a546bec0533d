import { createHash } from 'node:crypto';
import { type ChangeOf, MARK, type TraceOf } from '../change.ts';
import type { Draft } from '../draft.ts';

const hashContent = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

/** Writes a file of the installer's own, but never over one that the user wrote or edited. */
export function applyFile(
  draft: Draft,
  change: ChangeOf<'file'>,
  earlier?: TraceOf<'file'>,
): TraceOf<'file'> | undefined {
  const { path, purpose, content } = change;
  const present = draft.read(path);
  if (present && !(earlier ? hashContent(present) === earlier.hash : present.includes(MARK))) {
    draft.notes.add(`Kept ${path}, which you wrote or edited. Delete it and install again to get the installer's.`);
    return earlier;
  }
  draft.write(path, content);
  // A marked file with no receipt came with a clone: it is brought up to date, but is not ours to remove.
  return present && !earlier ? undefined : { kind: 'file', path, purpose, hash: hashContent(content) };
}

/** Removes the file, unless the user has edited it. */
export function revertFile(draft: Draft, { path, hash }: TraceOf<'file'>): void {
  const present = draft.read(path);
  if (present && hashContent(present) !== hash) draft.notes.add(`Kept ${path}, which you edited.`);
  else draft.write(path, undefined);
}
