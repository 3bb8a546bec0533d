import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DamagedSegment } from '../segment/format.ts';
import { bytesInFile, Segment } from '../segment/reader.ts';
import { type CacheFolder, ifPossible } from './folders.ts';
import { type CachedValue, emptyManifest, type Manifest, readManifest, type UnitRecord } from './manifest.ts';
import { chooseVersion, type Privacy } from './privacy.ts';

/** Reads one project's manifests and segments: in the user's cache and, where that cannot be written, in the temp folder. */
export class CacheReader {
  readonly folders: CacheFolder[];
  readonly privacy: Privacy;
  readonly version: string;
  private readonly damaged: ReadonlySet<string>;
  /** The folders whose units are read: those up to the one that is written. */
  private inUse: CacheFolder[];
  private isForgotten = false;
  private readonly manifests = new Map<CacheFolder, Manifest>();
  private readonly segments = new Map<string, Segment | undefined>();
  private readonly homes = new Map<string, CacheFolder | undefined>();

  constructor(folders: CacheFolder[], privacy: Privacy, damaged: ReadonlySet<string>) {
    this.folders = folders;
    this.inUse = folders.slice(0, 1);
    this.privacy = privacy;
    this.version = chooseVersion(privacy);
    this.damaged = damaged;
  }

  /** The manifest of the user's own cache. Its records' segments may be gone. */
  get ownManifest(): Manifest {
    const [folder] = this.folders;
    return folder ? this.manifest(folder) : emptyManifest();
  }

  /** Whether all of a record's segments can be opened. */
  isWhole({ spans }: UnitRecord): boolean {
    return spans.every(([name]) => this.findSegment(name));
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

  /** Before a write: reads the folders up to this one from now on, with what other calls have indexed since. */
  catchUp(folder: CacheFolder): void {
    this.inUse = this.folders.slice(0, this.folders.indexOf(folder) + 1);
    this.manifests.delete(folder);
    for (const [name, segment] of this.segments) if (!segment) this.segments.delete(name);
  }

  /** A segment of a record that `isWhole`. */
  segment(name: string): Segment {
    const segment = this.findSegment(name);
    if (!segment) throw new DamagedSegment(name);
    return segment;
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

  private findSegment(name: string): Segment | undefined {
    if (!this.segments.has(name)) this.segments.set(name, this.damaged.has(name) ? undefined : this.open(name));
    return this.segments.get(name);
  }

  private open(name: string): Segment | undefined {
    for (const folder of this.inUse) {
      const descriptor = ifPossible(() => openSync(join(folder.path, name), 'r'));
      if (descriptor === undefined) continue;
      try {
        const segment = new Segment(name, bytesInFile(descriptor));
        this.homes.set(name, folder);
        return segment;
      } catch (error) {
        closeSync(descriptor);
        if (!(error instanceof DamagedSegment)) throw error;
      }
    }
    return undefined;
  }
}
