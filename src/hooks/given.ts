// What a session has been given. Each mark is an empty file, which only one of several parallel hooks can create.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '../contract/errors.ts';
import { DAY_MS } from '../contract/limits.ts';
import { type CacheFolder, ifPossible, removeIfPossible, removeOlder } from '../index/cache/folders.ts';
import { shortHash } from '../text/hash.ts';
import type { HookInput } from './input.ts';

const FOLDER = 'given';
const KEPT_MS = 30 * DAY_MS;

/** `unknown` means that the mark could not be saved, so that the next call would not know of it either. */
export type Claim = 'first' | 'again' | 'unknown';

/** The marks of one session, or of one subagent in it, which has a context of its own. */
export class Given {
  private readonly folders: CacheFolder[];
  /** The folders of all sessions' marks. */
  private readonly tops: string[];
  private readonly name: string | undefined;

  constructor(folders: CacheFolder[], { session, transcript, subagent = '' }: HookInput) {
    const id = session ?? transcript;
    this.folders = folders;
    this.tops = folders.filter((folder) => folder.isTrusted()).map(({ path }) => join(path, FOLDER));
    this.name = id && shortHash(id, subagent);
  }

  has(key: string): boolean {
    const { name } = this;
    return !!name && this.tops.some((top) => existsSync(join(top, name, 'context', shortHash(key))));
  }

  /** Marks something as given until the next compaction. */
  claim(key: string): Claim {
    return this.mark('context', key);
  }

  /** Marks a command as held, for as long as the session lasts. */
  claimHold(command: string): Claim {
    return this.mark('held', command.trim());
  }

  /** Lets everything be given again, since a compaction has taken it out of the model's context. */
  forget(): void {
    for (const top of this.tops) if (this.name) removeIfPossible(join(top, this.name, 'context'));
  }

  /** Removes the marks of sessions that began long ago. */
  removeOld(): void {
    for (const top of this.tops) removeOlder(top, KEPT_MS);
  }

  private mark(kind: 'context' | 'held', key: string): Claim {
    for (const folder of this.name ? this.folders : []) {
      const path = join(folder.path, FOLDER, this.name ?? '', kind);
      const claim = ifPossible(() => folder.create() && createMark(path, shortHash(key)));
      if (claim) return claim;
    }
    return 'unknown';
  }
}

function createMark(folder: string, name: string): Claim {
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(folder, name), '', { flag: 'wx' });
    return 'first';
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return 'again';
    throw error;
  }
}
