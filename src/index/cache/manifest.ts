import { closeSync, openSync, readFileSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sketch } from '../../sessions/authorship.ts';
import type { Batch } from '../../sources/source.ts';
import { checksum } from '../../text/checksum.ts';
import type { Totals } from '../totals.ts';
import { ifPossible, retryWhileBusy } from './folders.ts';

/** A run of rows in one segment. */
export type Span = [segment: string, start: number, count: number];

/** What was read of one unit. Rows that no record's spans cover are dead. */
export interface UnitRecord extends Omit<Batch, 'entries' | 'provisional' | 'cursor'> {
  /** The unit's stamp when it was read. */
  stamp: string;
  /** Reading stopped before the unit's end. */
  isPartial?: true;
  spans: Span[];
  /** As JSON, since only a call that reads on needs it parsed. */
  cursor?: string | undefined;
  /** How many rows at the end lie past the cursor. A read that goes on from there replaces them. */
  provisionalRows?: number;
  /** How its session was prompted. */
  sketch?: Sketch | undefined;
  /** The agent's last words before the cursor asked for a secret. */
  isSecretAsked?: true | undefined;
  /** It has private text in its first prompt, or a forgotten turn, which a title that the agent made could retell. */
  isTitlePrivate?: true | undefined;
  /** The ids under `exclude_ids` for which rows were left out. */
  forgotten?: string[] | undefined;
  /** The personal memories that were left out. */
  withheld?: number;
  /** Of all its rows. It is missing until `summarize` has compared the record with the others of its manifest. */
  totals?: Totals;
  /** One of its ids may stand twice, here or in another unit. */
  sharesIds?: true;
}

/** JSON has no `undefined`, so the value is kept in an object. */
export type CachedValue = [stamp: string, { value: unknown }];

/** The one file that says what the segments hold. It is replaced by rename, so a reader needs no lock. */
export interface Manifest {
  units: Map<string, UnitRecord>;
  values: Map<string, CachedValue>;
  /** Its file must be replaced: that is damaged, or of another version. */
  isObsolete?: boolean;
}

type Body = [units: [string, UnitRecord][], values: [string, CachedValue][]];

export const MANIFEST_NAME = 'manifest';

export const emptyManifest = (): Manifest => ({ units: new Map(), values: new Map() });

const HEADER_BYTES = 80;
const formatHeader = (version: string, body: Uint8Array): string =>
  `${`memory-recall ${version} ${checksum(body)}`.padEnd(HEADER_BYTES - 1)}\n`;

/** The manifest in a folder. One that is missing, damaged or of another version is empty. */
export function readManifest(folder: string, version: string): Manifest {
  const bytes = ifPossible(() => readFileSync(join(folder, MANIFEST_NAME)));
  if (!bytes) return emptyManifest();
  const body = bytes.subarray(HEADER_BYTES);
  const header = bytes.toString('latin1', 0, HEADER_BYTES);
  if (header !== formatHeader(version, body)) return { ...emptyManifest(), isObsolete: true };
  const [units, values]: Body = JSON.parse(body.toString());
  return { units: new Map(units), values: new Map(values) };
}

/** The version of the manifest in a folder, if there is one. */
export function readVersion(folder: string): string | undefined {
  const header = Buffer.alloc(HEADER_BYTES);
  const file = ifPossible(() => openSync(join(folder, MANIFEST_NAME), 'r'));
  if (file === undefined) return undefined;
  ifPossible(() => readSync(file, header));
  closeSync(file);
  return /^memory-recall (\S+)/.exec(header.toString('latin1'))?.[1];
}

export function writeManifest(folder: string, version: string, { units, values }: Manifest): void {
  const body = Buffer.from(JSON.stringify([[...units], [...values]] satisfies Body));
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
