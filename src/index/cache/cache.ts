import { closeSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import type { Warning } from '../../contract/memory.ts';
import { type Bytes, bytesInFile, bytesInMemory } from '../segment/bytes.ts';
import { Segment } from '../segment/reader.ts';
import type { CacheFolder } from './folders.ts';
import { attempt, type Lock, takeLock } from './lock.ts';
import {
  emptyManifest,
  type Manifest,
  type Peek,
  readManifest,
  type UnitRecord,
  uniqueName,
  writeManifest,
} from './manifest.ts';
import { dropLaxer } from './version.ts';

/** One project's segments and manifest, wherever they can be kept: the user's cache, the temp folder, or memory. */
export class Cache {
  readonly warnings: Warning[] = [];
  /** The folder that takes writes. There is none before `beginWriting`, or if none can be written. */
  private target: CacheFolder | undefined;
  private readonly folders: CacheFolder[];
  private readonly version: string;
  private readonly damaged: ReadonlySet<string>;
  /** How many of `folders` are read: those up to the one that is written. */
  private depth = 1;
  /** The folder that takes writes had nothing that could be used. */
  private isNew = false;
  private isForgotten = false;
  private lock: Lock | undefined;
  private readonly manifests = new Map<CacheFolder, Manifest>();
  private readonly segments = new Map<string, Segment | undefined>();
  private readonly homes = new Map<string, CacheFolder>();

  constructor(folders: CacheFolder[], version: string, damaged: ReadonlySet<string>) {
    this.folders = folders;
    this.version = version;
    this.damaged = damaged;
  }

  /** Whether the user's own cache is damaged or of another version. */
  get isObsolete(): boolean {
    return this.folders.slice(0, 1).some((folder) => this.manifestOf(folder).isObsolete);
  }

  /** The units that are cached but not among `keys`. */
  keysBeside(keys: { has(key: string): boolean }): string[] {
    const cached = this.folders.slice(0, this.depth).flatMap((folder) => [...this.manifestOf(folder).units.keys()]);
    return cached.filter((key) => !keys.has(key));
  }

  /** Disregards all that was cached, so that it is replaced. */
  forget(): void {
    this.isForgotten = true;
  }

  /** What was remembered under this key and stamp. */
  peeked(key: string, stamp: string): Peek | undefined {
    for (const folder of this.folders) {
      const peek = this.manifestOf(folder).peeks.get(key);
      if (peek?.[0] === stamp) return peek;
    }
    return undefined;
  }

  /** What was remembered under this key, with any stamp. */
  lastPeek(key: string): Peek | undefined {
    return this.folders.map((folder) => this.manifestOf(folder).peeks.get(key)).find(Boolean);
  }

  /** What is known of a unit, in each folder that is read, if its segments can still be opened. */
  recordsOf(key: string): UnitRecord[] {
    const records: UnitRecord[] = [];
    for (let at = 0; at < this.depth && at < this.folders.length; at++) {
      const record = this.manifestOf(this.folders[at] as CacheFolder).units.get(key);
      if (record?.spans.every((span) => this.segment(span[0]))) records.push(record);
    }
    return records;
  }

  segment(name: string): Segment | undefined {
    if (!this.segments.has(name)) this.segments.set(name, this.damaged.has(name) ? undefined : this.open(name));
    return this.segments.get(name);
  }

  /** Whether a segment lies in the folder that takes writes. */
  isOwn(name: string): boolean {
    return this.target !== undefined && this.homes.get(name) === this.target;
  }

  /**
   * Locks the first folder that can be written, and takes in what other calls have indexed in the meantime.
   * Without `onWait` it does not wait for another writer, and gives false.
   */
  async beginWriting(onWait?: () => void): Promise<boolean> {
    let cause: unknown;
    for (const [at, folder] of this.folders.entries()) {
      this.depth = at + 1;
      try {
        folder.create();
        this.lock = await takeLock(folder.path, onWait);
        if (!this.lock) return false;
        this.target = folder;
        this.manifests.delete(folder);
        this.isNew = this.manifestOf(folder).units.size === 0;
        break;
      } catch (error) {
        cause ??= error;
      }
    }
    for (const [name, segment] of this.segments) if (!segment) this.segments.delete(name);
    if (cause) this.warnUnwritable(this.folders[0] as CacheFolder, cause);
    return true;
  }

  keepAlive(): void {
    this.lock?.touch();
  }

  addSegment(name: string, content: Buffer): void {
    let bytes = bytesInMemory(content);
    this.writing((folder) => {
      bytes = writeSegment(join(folder.path, name), content);
      this.homes.set(name, folder);
    });
    this.segments.set(name, new Segment(name, bytes));
  }

  save(manifest: Manifest): void {
    this.writing(({ path }) => writeManifest(path, this.version, manifest));
  }

  /** Removes the files that a saved manifest does not name: merged segments, and what killed calls left behind. */
  sweep({ units }: Manifest): void {
    const used = new Set([...units.values()].flatMap(({ spans }) => spans.map(([name]) => name)));
    this.writing(({ path }) => {
      if (this.isNew)
        for (const folder of this.folders.filter((each) => each.isTrusted()))
          dropLaxer(dirname(folder.path), this.version);
      const unused = readdirSync(path).filter((name) => /\.(?:seg|tmp)$/.test(name) && !used.has(name));
      for (const name of unused) attempt(() => rmSync(join(path, name)));
    });
  }

  endWriting(): void {
    this.lock?.release();
    this.lock = undefined;
  }

  close(): void {
    for (const segment of this.segments.values()) segment?.bytes.close();
    this.segments.clear();
  }

  // After one failed write nothing more is written, so that no manifest names a segment that is only in memory.
  private writing(write: (folder: CacheFolder) => void): void {
    const folder = this.target;
    try {
      if (folder) write(folder);
    } catch (error) {
      this.target = undefined;
      this.warnUnwritable(folder as CacheFolder, error);
    }
  }

  private warnUnwritable({ path }: CacheFolder, cause: unknown): void {
    const instead = this.target ? 'What is new is kept in the temp folder' : 'What is new is read again on each call';
    const reason = messageOf(cause).replace(/, \w+(?: '.*)?$/, '');
    const message = `The cache in ${path} cannot be written (${reason}). ${instead}; answers are the same.`;
    this.warnings.push({ code: 'cache_unwritable', message, path });
  }

  private manifestOf(folder: CacheFolder): Manifest {
    let manifest = this.manifests.get(folder);
    manifest ??= folder.isTrusted() && !this.isForgotten ? readManifest(folder.path, this.version) : emptyManifest();
    this.manifests.set(folder, manifest);
    return manifest;
  }

  private open(name: string): Segment | undefined {
    for (const folder of this.folders.slice(0, this.depth)) {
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

export const newSegmentName = (): string => `${uniqueName()}.seg`;

function writeSegment(path: string, content: Buffer): Bytes {
  const descriptor = openSync(path, 'wx+', 0o600);
  try {
    writeFileSync(descriptor, content);
    return bytesInFile(descriptor);
  } catch (error) {
    closeSync(descriptor);
    attempt(() => rmSync(path));
    throw error;
  }
}
