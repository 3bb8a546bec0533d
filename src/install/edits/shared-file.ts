import type { Draft } from '../draft.ts';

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
  draft.write(path, blank !== undefined && text.trim() === seed.trim() ? (blank ?? undefined) : text);
}

export const detectLineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
