import { closeSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError, messageOf } from '../../contract/errors.ts';
import type { Warning } from '../../contract/memory.ts';
import { type Bytes, bytesInFile, bytesInMemory, Segment } from '../segment/reader.ts';
import { type CacheFolder, ifPossible } from './folders.ts';
import { type Lock, takeLock } from './lock.ts';
import { type Manifest, writeManifest } from './manifest.ts';
import { removeLessPrivateCaches } from './privacy.ts';
import type { CacheReader } from './reader.ts';

/** Adds to a cache, in the first of its folders that can be written. If none can, new segments stay in memory. */
export class CacheWriter {
  readonly reader: CacheReader;
  readonly warnings: Warning[] = [];
  /** The folder that takes writes. There is none before `begin`, or if none can be written. */
  private target: CacheFolder | undefined;
  /** That folder had nothing that could be used. */
  private isNew = false;
  private lock: Lock | undefined;

  constructor(reader: CacheReader) {
    this.reader = reader;
  }

  /** Locks the first folder that can be written. Gives false if another call holds it and `keepsWaiting` says no. */
  async begin(keepsWaiting: () => boolean): Promise<boolean> {
    const { reader } = this;
    let refusal: [CacheFolder, unknown] | undefined;
    for (const folder of reader.folders) {
      try {
        if (!folder.create()) continue;
        this.lock = await takeLock(folder.path, keepsWaiting);
      } catch (error) {
        if (!isSystemError(error)) throw error;
        refusal ??= [folder, error];
        continue;
      } finally {
        reader.catchUp(folder);
      }
      if (!this.lock) return false;
      this.target = folder;
      this.isNew = reader.manifest(folder).units.size === 0;
      break;
    }
    if (refusal) this.warnUnwritable(...refusal);
    return true;
  }

  keepAlive(): void {
    this.lock?.touch();
  }

  /** Whether a segment lies in the folder that takes writes. */
  isOwn(name: string): boolean {
    return this.target !== undefined && this.reader.findHome(name) === this.target;
  }

  addSegment(name: string, content: Buffer): void {
    let bytes = bytesInMemory(content);
    this.writing(({ path }) => {
      bytes = writeSegment(join(path, name), content);
    });
    this.reader.adopt(new Segment(name, bytes), this.target);
  }

  save(manifest: Manifest): void {
    this.writing(({ path }) => writeManifest(path, this.reader.version, manifest));
  }

  /** Removes the files that a saved manifest does not name: merged segments, and what killed calls left behind. */
  sweep({ units }: Manifest): void {
    const { folders, privacy } = this.reader;
    const used = new Set<string>();
    for (const { spans } of units.values()) for (const span of spans) used.add(span[0]);
    this.writing(({ path }) => {
      if (this.isNew) removeLessPrivateCaches(folders, privacy);
      const unused = readdirSync(path).filter((name) => /\.(?:seg|tmp)$/.test(name) && !used.has(name));
      for (const name of unused) ifPossible(() => rmSync(join(path, name)));
    });
  }

  end(): void {
    this.lock?.release();
    this.lock = undefined;
  }

  // After one failed write nothing more is written, so that no manifest names a segment that is only in memory.
  private writing(write: (folder: CacheFolder) => void): void {
    const folder = this.target;
    if (!folder) return;
    try {
      write(folder);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      this.target = undefined;
      this.warnUnwritable(folder, error);
    }
  }

  private warnUnwritable({ path }: CacheFolder, cause: unknown): void {
    const instead = this.target ? 'What is new is kept in the temp folder' : 'What is new is read again on each call';
    const reason = messageOf(cause).replace(/, \w+(?: '.*)?$/, '');
    const message = `The cache in ${path} cannot be written (${reason}). ${instead}; answers are the same.`;
    this.warnings.push({ code: 'cache_unwritable', message, path });
  }
}

function writeSegment(path: string, content: Buffer): Bytes {
  const descriptor = openSync(path, 'wx+', 0o600);
  try {
    writeFileSync(descriptor, content);
    return bytesInFile(descriptor);
  } catch (error) {
    closeSync(descriptor);
    ifPossible(() => rmSync(path));
    throw error;
  }
}
