// What calls leave for later ones, beside the rows.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CacheFolder, ifPossible } from './folders.ts';
import type { CachedValue } from './manifest.ts';

/** The small answers that one call got by looking into files. An earlier call's answer serves while its stamp holds. */
export class CachedValues {
  /** What is to be kept for the next call. */
  readonly used = new Map<string, CachedValue>();
  /** Something was looked into that no earlier call knew. */
  hasNew = false;
  private readonly earlier: (key: string, stamp: string) => CachedValue | undefined;
  private readonly beside: CachedValues | undefined;

  /** The answers of `beside` serve too, and are not kept a second time. */
  constructor(earlier: (key: string, stamp: string) => CachedValue | undefined, beside?: CachedValues) {
    this.earlier = earlier;
    this.beside = beside;
  }

  get<T>(key: string, stamp: string, read: () => T): T {
    const known = this.find<T>(key, stamp);
    return known ? known.value : this.set(key, stamp, read());
  }

  async getAsync<T>(key: string, stamp: string, read: () => Promise<T>): Promise<T> {
    const known = this.find<T>(key, stamp);
    return known ? known.value : this.set(key, stamp, await read());
  }

  set<T>(key: string, stamp: string, value: T): T {
    this.used.set(key, [stamp, { value }]);
    this.hasNew = true;
    return value;
  }

  /** Keeps this call's value or else `last`, whatever its stamp, and gives it. */
  keep<T>(key: string, last: CachedValue | undefined): T | undefined {
    const cached = this.used.get(key) ?? last;
    if (cached) this.used.set(key, cached);
    return cached?.[1].value as T | undefined;
  }

  find<T>(key: string, stamp: string): { value: T } | undefined {
    const shared = this.beside?.used.get(key);
    if (shared?.[0] === stamp) return shared[1] as { value: T };
    const used = this.used.get(key);
    const cached = used?.[0] === stamp ? used : this.earlier(key, stamp);
    if (cached?.[0] !== stamp) return undefined;
    this.used.set(key, cached);
    return cached[1] as { value: T };
  }
}

type TimedValue<T> = [key: string, time: number, value: T];

/**
 * A small file beside the index, in which one call leaves values for a later one. They may be lost at any time, and
 * lapse after `keptMs`. One that `isValid` refuses is ignored.
 */
export class RecentValues<T> {
  private readonly name: string;
  private readonly keptMs: number;
  private readonly isValid: (value: T) => boolean;

  constructor(name: string, keptMs: number, isValid: (value: T) => boolean) {
    this.name = name;
    this.keptMs = keptMs;
    this.isValid = isValid;
  }

  find(folders: CacheFolder[], key: string): T | undefined {
    const found = folders.flatMap((folder) => this.read(folder)).filter(([own]) => own === key);
    return found.sort((a, b) => b[1] - a[1])[0]?.[2];
  }

  /** Saves a value in the first folder that can be written. */
  save(folders: CacheFolder[], key: string, value: T): void {
    const saveIn = (folder: CacheFolder): boolean => {
      if (!folder.create()) return false;
      const all = [[key, Date.now(), value], ...this.read(folder).filter(([own]) => own !== key)];
      writeFileSync(join(folder.path, this.name), JSON.stringify(all), { mode: 0o600 });
      return true;
    };
    for (const folder of folders) if (ifPossible(() => saveIn(folder))) return;
  }

  private read(folder: CacheFolder): TimedValue<T>[] {
    const text = folder.isTrusted() && ifPossible(() => readFileSync(join(folder.path, this.name), 'utf8'));
    const all: TimedValue<T>[] = text
      ? (parseList(text).filter((each) => Array.isArray(each) && each.length === 3) as TimedValue<T>[])
      : [];
    return all.filter(([, time, value]) => Date.now() - time < this.keptMs && this.isValid(value));
  }
}

// Another call may be in the middle of writing the file.
function parseList(text: string): unknown[] {
  try {
    const parsed: unknown = JSON.parse(text);
    return Array.isArray(parsed) ? parsed : [];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
