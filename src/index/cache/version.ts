import { closeSync, openSync, readdirSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../project/settings.ts';
import { attempt } from './lock.ts';
import { HEADER_BYTES, MANIFEST_NAME } from './manifest.ts';

/** Set by the build: a hash of the code that decides what the cache holds. */
declare const BUILD_ID: string | undefined;

const LAX_MARKS = ['+unmasked', '+personal'] as const;

/** What a cache must have been written under. Settings that change what is stored make it obsolete too. */
export const versionOf = ({ redact, personal }: Settings): string =>
  [typeof BUILD_ID === 'string' ? BUILD_ID : 'source', redact ? '' : LAX_MARKS[0], personal ? LAX_MARKS[1] : ''].join(
    '',
  );

/** Removes each project's cache under `root` that holds text which the settings behind `version` no longer allow. */
export function dropLaxer(root: string, version: string): void {
  const forbidden = LAX_MARKS.filter((mark) => !version.includes(mark));
  const dropIfLaxer = (folder: string): void => {
    const header = headerIn(folder);
    if (header.startsWith('memory-recall ') && forbidden.some((mark) => header.includes(mark)))
      rmSync(folder, { recursive: true });
  };
  attempt(() => {
    for (const name of readdirSync(root)) attempt(() => dropIfLaxer(join(root, name)));
  });
}

function headerIn(folder: string): string {
  const header = Buffer.alloc(HEADER_BYTES);
  const file = openSync(join(folder, MANIFEST_NAME), 'r');
  try {
    return header.toString('latin1', 0, readSync(file, header));
  } finally {
    closeSync(file);
  }
}
