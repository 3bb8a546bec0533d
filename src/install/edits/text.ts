// Edits to plain text: a whole file of the installer's own, and one line in a file of the user's.
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { type ChangeOf, MARK } from '../change.ts';
import type { Draft } from '../draft.ts';
import type { TraceOf } from '../receipt.ts';

export const hashContent = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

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
  // A marked file with no trace came with a clone: it is brought up to date, but is not ours to remove.
  return present && !earlier ? undefined : { kind: 'file', path, purpose, hash: hashContent(content) };
}

/** Removes the file, unless the user has edited it. */
export function revertFile(draft: Draft, { path, hash }: TraceOf<'file'>): void {
  const present = draft.read(path);
  if (present && hashContent(present) !== hash) draft.notes.add(`Kept ${path}, which you edited.`);
  else draft.write(path, undefined);
}

const COMMENT = `<!-- ${MARK} -->`;
const MARKED_LINE = new RegExp(`^.*${COMMENT}.*(?:\r?\n)?`, 'm');

/** Ends a Markdown file with one marked line, unless it has one. */
export function applyLine(
  draft: Draft,
  change: ChangeOf<'line'>,
  earlier?: TraceOf<'line'>,
): TraceOf<'line'> | undefined {
  const { path, purpose } = change;
  const line = `${change.line} ${COMMENT}`;
  if (earlier && draft.readText(path)?.includes(line)) return earlier;
  if (earlier) revertLine(draft, earlier);
  const { text, blank } = openShared(draft, path);
  if (text.includes(COMMENT)) return undefined;
  const added = (text === '' || text.endsWith('\n') ? '' : detectLineEnd(text)) + line + detectLineEnd(text);
  draft.write(path, text + added);
  return { kind: 'line', path, purpose, added, blank };
}

/** Takes the marked line out, wherever it now stands. */
export function revertLine(draft: Draft, trace: TraceOf<'line'>): void {
  const text = draft.readText(trace.path);
  if (!text?.includes(COMMENT)) return;
  restoreShared(
    draft,
    trace,
    trace.added && text.endsWith(trace.added) ? text.slice(0, -trace.added.length) : text.replace(MARKED_LINE, ''),
  );
}

interface Origin {
  /** What the file held if it was blank, or `null` if it was not there. */
  blank?: string | null;
}

/** The text of a file that the user writes in too. One that is blank or missing starts as `seed`. */
export function openShared(draft: Draft, path: string, seed = ''): Origin & { text: string } {
  const text = draft.readText(path);
  return text?.trim() ? { text } : { text: seed, blank: text ?? null };
}

/** Writes what is left of a shared file. One that is back to its seed becomes blank or missing, as it was. */
export function restoreShared(draft: Draft, { path, blank }: Origin & { path: string }, text: string, seed = ''): void {
  // A file that a symlink leads to is the user's, whatever it holds.
  const isRestored = blank !== undefined && text.trim() === seed.trim() && (blank !== null || !isSymlink(path));
  draft.write(path, isRestored ? (blank ?? undefined) : text);
}

const isSymlink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export const detectLineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
