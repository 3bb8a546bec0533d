import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch } from '../../readers/source.ts';
import { checksum } from '../../text/checksum.ts';
import { patiently } from './patience.ts';

/** A run of rows in one segment. */
export type Span = [segment: string, start: number, count: number];

/** What was read of one unit. Rows that no record's spans cover are dead. */
export interface UnitRecord extends Omit<Batch, 'entries' | 'provisional'> {
  /** Empty while the unit is only partly read. */
  stamp: string;
  spans: Span[];
  /** How many rows at the end lie past the cursor. A read that goes on from there replaces them. */
  provisionalRows?: number;
  /** The personal memories that were left out. */
  withheld?: number;
}

export type Peek = [stamp: string, value: unknown];

/** The one file that says what the segments hold. It is replaced by rename, so a reader needs no lock. */
export interface Manifest {
  units: Map<string, UnitRecord>;
  peeks: Map<string, Peek>;
  /** It stands in for a file that is damaged or of another version. */
  isObsolete?: boolean;
}

export const MANIFEST_NAME = 'manifest';

export const emptyManifest = (): Manifest => ({ units: new Map(), peeks: new Map() });

export const HEADER_BYTES = 80;
const headerOf = (version: string, body: Uint8Array): string =>
  `${`memory-recall ${version} ${checksum(body)}`.padEnd(HEADER_BYTES - 1)}\n`;

/** The manifest in a folder. One that is missing, damaged or of another version is empty. */
export function readManifest(folder: string, version: string): Manifest {
  try {
    const bytes = readFileSync(join(folder, MANIFEST_NAME));
    const body = bytes.subarray(HEADER_BYTES);
    if (bytes.toString('latin1', 0, HEADER_BYTES) !== headerOf(version, body))
      return { ...emptyManifest(), isObsolete: true };
    const [units, peeks]: [[string, UnitRecord][], [string, Peek][]] = JSON.parse(body.toString());
    return { units: new Map(units), peeks: new Map(peeks) };
  } catch {
    return emptyManifest();
  }
}

export function writeManifest(folder: string, version: string, { units, peeks }: Manifest): void {
  const body = Buffer.from(JSON.stringify([[...units], [...peeks]]));
  const draft = join(folder, `${uniqueName()}.tmp`);
  try {
    writeFileSync(draft, Buffer.concat([Buffer.from(headerOf(version, body)), body]), { mode: 0o600, flag: 'wx' });
    patiently(() => renameSync(draft, join(folder, MANIFEST_NAME)));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A file name that no other call will choose. */
export const uniqueName = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

export const rowCountOf = ({ spans }: UnitRecord): number => spans.reduce((sum, [, , count]) => sum + count, 0);
