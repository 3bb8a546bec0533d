import { readFileSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withFile } from '../../readers/files.ts';
import type { Batch } from '../../sources/source.ts';
import { checksum } from '../../text/checksum.ts';
import type { Totals } from '../totals.ts';
import { PART_VERSIONS, type PartVersions } from './code-versions.ts';
import { retryWhileBusy } from './retry.ts';

/** A run of rows in one segment. */
export type Span = [segment: string, start: number, count: number];

/** What was read of one unit. Rows that no record's spans cover are dead. */
export interface UnitRecord extends Omit<Batch, 'entries' | 'provisional' | 'cursor'> {
  /** Empty while the unit is only partly read. */
  stamp: string;
  spans: Span[];
  /** As JSON. In a record from a file, it is missing until `loadCursors` has run. */
  cursor?: string | undefined;
  /** How many rows at the end lie past the cursor. A read that goes on from there replaces them. */
  provisionalRows?: number;
  /** The personal memories that were left out. */
  withheld?: number;
  /** Of all its rows. It is missing until `summarize` has compared the record with the others of its manifest. */
  totals?: Totals;
  /** One of its ids may stand twice, here or in another unit. */
  sharesIds?: true;
}

export type CachedValue = [stamp: string, value: unknown];

/** The one file that says what the segments hold. It is replaced by rename, so a reader needs no lock. */
export interface Manifest {
  /** The first word of a key, here and in `values`, is the part that it belongs to: a source, or the survey. */
  units: Map<string, UnitRecord>;
  values: Map<string, CachedValue>;
  /** Its file must be replaced: that is damaged, or all or part of it is of another version. */
  isObsolete?: boolean;
  /** The first line of the file that it was read from, which holds a checksum of the rest. */
  header?: string;
  /** The cursors are half of the file and only a writer needs them, so they follow the rest, one a line. */
  loadCursors?: (() => void) | undefined;
}

type Body = [versions: PartVersions, units: [string, UnitRecord][], values: [string, CachedValue][]];

export const MANIFEST_NAME = 'manifest';

export const emptyManifest = (): Manifest => ({ units: new Map(), values: new Map() });

const HEADER_BYTES = 80;
const formatHeader = (version: string, body: Uint8Array): string =>
  `${`memory-recall ${version} ${checksum(body)}`.padEnd(HEADER_BYTES - 1)}\n`;

/** The manifest in a folder. One that is missing, damaged or of another version is empty. */
export function readManifest(folder: string, version: string): Manifest {
  try {
    const bytes = readFileSync(join(folder, MANIFEST_NAME));
    const body = bytes.subarray(HEADER_BYTES);
    const header = bytes.toString('latin1', 0, HEADER_BYTES);
    if (header !== formatHeader(version, body)) return { ...emptyManifest(), isObsolete: true };
    const gap = body.indexOf('\n');
    const [versions, units, values]: Body = JSON.parse(body.toString('utf8', 0, gap));
    const manifest: Manifest = { units: new Map(units), values: new Map(values), header };
    manifest.loadCursors = () => {
      const cursors = body.toString('utf8', gap + 1).split('\n');
      units.forEach(([, record], at) => {
        record.cursor = cursors[at] || undefined;
      });
      manifest.loadCursors = undefined;
    };
    return removeOutdated(manifest, versions);
  } catch {
    return emptyManifest();
  }
}

// What other code has read is of no use, not even its cursor. The rest of the cache stands.
function removeOutdated(manifest: Manifest, versions: PartVersions): Manifest {
  const outdated = Object.keys(versions).filter((part) => versions[part] !== PART_VERSIONS[part]);
  for (const map of outdated.length ? [manifest.units, manifest.values] : []) {
    for (const key of map.keys()) {
      if (!outdated.includes(key.split(' ', 1)[0] as string)) continue;
      map.delete(key);
      manifest.isObsolete = true;
    }
  }
  return manifest;
}

/** The first line of the manifest in a folder, or nothing if there is none. */
export function readHeader(folder: string): string {
  const header = Buffer.alloc(HEADER_BYTES);
  try {
    return withFile(join(folder, MANIFEST_NAME), (file) => header.toString('latin1', 0, readSync(file, header)));
  } catch {
    return '';
  }
}

export function writeManifest(folder: string, version: string, { units, values }: Manifest): void {
  const records = Array.from(units, ([key, record]): [string, UnitRecord] => [key, { ...record, cursor: undefined }]);
  const cursors = Array.from(units.values(), ({ cursor }) => cursor);
  const body = Buffer.from(
    [JSON.stringify([PART_VERSIONS, records, [...values]] satisfies Body), ...cursors].join('\n'),
  );
  const draft = join(folder, `${uniqueName()}.tmp`);
  try {
    writeFileSync(draft, Buffer.concat([Buffer.from(formatHeader(version, body)), body]), { mode: 0o600, flag: 'wx' });
    retryWhileBusy(() => renameSync(draft, join(folder, MANIFEST_NAME)));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A file name that no other call will choose. */
export const uniqueName = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

export const countRecordRows = ({ spans }: UnitRecord): number => spans.reduce((sum, [, , count]) => sum + count, 0);
