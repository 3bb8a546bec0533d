import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { bytesInFile } from '../segment/bytes.ts';
import { Segment } from '../segment/reader.ts';
import type { CacheFolder } from './folders.ts';
import {
  type CachedValue,
  emptyManifest,
  type Manifest,
  readHeader,
  readManifest,
  type Span,
  type UnitRecord,
} from './manifest.ts';

/** Reads one project's manifests and segments: in the user's cache and, where that cannot be written, in the temp folder. */
export class CacheReader {
  readonly folders: CacheFolder[];
  readonly version: string;
  private readonly damaged: ReadonlySet<string>;
  /** The folders whose units are read: those up to the one that is written. */
  private inUse: CacheFolder[];
  private isForgotten = false;
  private readonly manifests = new Map<CacheFolder, Manifest>();
  private readonly segments = new Map<string, Segment | undefined>();
  private readonly homes = new Map<string, CacheFolder | undefined>();

  constructor(folders: CacheFolder[], version: string, damaged: ReadonlySet<string>) {
    this.folders = folders;
    this.inUse = folders.slice(0, 1);
    this.version = version;
    this.damaged = damaged;
  }

  /** Whether the user's own cache is damaged, or holds something of another version. */
  get isObsolete(): boolean {
    return this.folders.slice(0, 1).some((folder) => this.manifest(folder).isObsolete);
  }

  /** The records of the user's own cache, whether or not their segments can be opened. */
  get ownRecords(): Map<string, UnitRecord> {
    const [folder] = this.folders;
    return folder ? this.manifest(folder).units : new Map();
  }

  /** Whether all of a record's segments can be opened. */
  isWhole({ spans }: UnitRecord): boolean {
    for (let at = 0; at < spans.length; at++) if (!this.segment((spans[at] as Span)[0])) return false;
    return true;
  }

  /** The units that are cached but not among `keys`. */
  listKeysNotIn(keys: { has(key: string): boolean }): string[] {
    return this.inUse.flatMap((folder) => [...this.manifest(folder).units.keys()].filter((key) => !keys.has(key)));
  }

  /** Disregards all that was cached, so that it is replaced. */
  forget(): void {
    this.isForgotten = true;
  }

  /** What was remembered under this key and stamp. */
  findValue(key: string, stamp: string): CachedValue | undefined {
    for (const folder of this.folders) {
      const value = this.manifest(folder).values.get(key);
      if (value?.[0] === stamp) return value;
    }
    return undefined;
  }

  /** What was remembered under this key, with any stamp. */
  findLastValue(key: string): CachedValue | undefined {
    return this.folders.map((folder) => this.manifest(folder).values.get(key)).find(Boolean);
  }

  /** What is known of a unit, in each folder that is read, if its segments can still be opened. */
  recordsOf(key: string): UnitRecord[] {
    const records: UnitRecord[] = [];
    let isFirstManifest = true;
    for (const folder of this.inUse) {
      const { units } = this.manifest(folder);
      const record = units.get(key);
      // A summary holds only among the records of one manifest.
      if (record && this.isWhole(record)) records.push(isFirstManifest ? record : { ...record, totals: undefined });
      isFirstManifest &&= units.size === 0;
    }
    return records;
  }

  manifest(folder: CacheFolder): Manifest {
    let manifest = this.manifests.get(folder);
    if (!manifest) {
      manifest = folder.isTrusted() && !this.isForgotten ? readManifest(folder.path, this.version) : emptyManifest();
      this.manifests.set(folder, manifest);
    }
    return manifest;
  }

  /** Before a write: reads the folders up to this one from now on, with cursors and what other calls have indexed since. */
  catchUp(folder: CacheFolder): void {
    this.inUse = this.folders.slice(0, this.folders.indexOf(folder) + 1);
    if (this.manifests.get(folder)?.header !== readHeader(folder.path)) this.manifests.delete(folder);
    this.manifest(folder).loadCursors?.();
    for (const [name, segment] of this.segments) if (!segment) this.segments.delete(name);
  }

  segment(name: string): Segment | undefined {
    const known = this.segments.get(name);
    if (known || this.segments.has(name)) return known;
    this.segments.set(name, this.damaged.has(name) ? undefined : this.open(name));
    return this.segments.get(name);
  }

  /** Takes a segment that this call has made. It has no `home` if it is only in memory. */
  adopt(segment: Segment, home: CacheFolder | undefined): void {
    this.segments.set(segment.name, segment);
    this.homes.set(segment.name, home);
  }

  findHome(name: string): CacheFolder | undefined {
    return this.homes.get(name);
  }

  close(): void {
    for (const segment of this.segments.values()) segment?.bytes.close();
    this.segments.clear();
  }

  private open(name: string): Segment | undefined {
    for (const folder of this.inUse) {
      let descriptor: number | undefined;
      try {
        descriptor = openSync(join(folder.path, name), 'r');
        const segment = new Segment(name, bytesInFile(descriptor));
        this.homes.set(name, folder);
        return segment;
      } catch {
        if (descriptor !== undefined) closeSync(descriptor);
      }
    }
    return undefined;
  }
}
