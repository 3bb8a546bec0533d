// Small files beside the index, in which one call leaves a note for a later one. A note may be lost at any time.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheFolder } from './folders.ts';

type Note<T> = [key: string, time: number, value: T];

/** One such file. Its notes lapse after `keptMs`, and one that `isValid` refuses is ignored. */
export class RecentNotes<T> {
  private readonly name: string;
  private readonly keptMs: number;
  private readonly isValid: (value: T) => boolean;

  constructor(name: string, keptMs: number, isValid: (value: T) => boolean) {
    this.name = name;
    this.keptMs = keptMs;
    this.isValid = isValid;
  }

  find(folders: CacheFolder[], key: string): T | undefined {
    const notes = folders.flatMap((folder) => this.read(folder)).filter((note) => note[0] === key);
    return notes.sort((a, b) => b[1] - a[1])[0]?.[2];
  }

  /** Saves a note in the first folder that can be written. */
  save(folders: CacheFolder[], key: string, value: T): void {
    for (const folder of folders) {
      try {
        folder.create();
        const notes = [[key, Date.now(), value], ...this.read(folder).filter((note) => note[0] !== key)];
        writeFileSync(join(folder.path, this.name), JSON.stringify(notes), { mode: 0o600 });
        return;
      } catch {
        // The next folder may take it.
      }
    }
  }

  private read(folder: CacheFolder): Note<T>[] {
    const path = join(folder.path, this.name);
    try {
      const notes: Note<T>[] = existsSync(path) && folder.isTrusted() ? JSON.parse(readFileSync(path, 'utf8')) : [];
      return notes.filter(([, time, value]) => Date.now() - time < this.keptMs && this.isValid(value));
    } catch {
      return [];
    }
  }
}
