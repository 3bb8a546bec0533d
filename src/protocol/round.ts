// A round is a word that stands for the request so far, so that a worker never types that again.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { deflateSync, inflateSync } from 'node:zlib';
import { catchRecallError } from '../contract/errors.ts';
import { DAY_MS, LIMITS } from '../contract/limits.ts';
import { quote } from '../contract/validation.ts';
import { ageOf, type CacheFolder, ifPossible, removeOlder, replaceFile } from '../index/cache/folders.ts';
import { checkSearch } from '../search/request.ts';
import type { SearchInput } from '../search/types.ts';
import { shortHash } from '../text/hash.ts';
import { holdsCredential } from '../text/mask.ts';
import { parseRequest, protocolError } from './request.ts';
import type { RecallRequest, StepRequest } from './types.ts';

// Each request has a file of its own, since several workers may be running.
const FOLDER = 'requests';
const KEPT_MS = DAY_MS;

/** A short round names a file in the cache. A long one is the request itself, compressed. */
const SHORT_ROUND = /^r[a-z\d]{10}$/;
const LONG_MARK = 'z';

/** The round of a request. It is a long one where nothing can be written, or where a credential would be. */
export function saveRound(folders: CacheFolder[], { objective, explore, validate }: RecallRequest): string {
  const json = JSON.stringify({ objective, explore, validate });
  // The validation does not change the name, so the round that `explore` gave takes it in, and can refuse a second.
  const round = `r${shortHash(objective, JSON.stringify(explore))}`;
  const isSaved =
    !holdsCredential([objective, explore, validate]) &&
    folders.some((folder) => ifPossible(() => folder.create() && saveIn(join(folder.path, FOLDER), round, json)));
  return isSaved ? round : LONG_MARK + deflateSync(json).toString('base64url');
}

function saveIn(folder: string, round: string, json: string): true {
  replaceFile(join(folder, round), json);
  removeOlder(folder, KEPT_MS);
  return true;
}

/** The whole request: what its round stands for, if it has one, and what this step adds. */
export async function completeRequest(folders: CacheFolder[], { round, ...own }: StepRequest): Promise<RecallRequest> {
  if (round === undefined) return own as RecallRequest;
  const earlier = findRound(folders, round.trim());
  const changes = (key: keyof RecallRequest): boolean =>
    own[key] !== undefined && earlier[key] !== undefined && !isDeepStrictEqual(own[key], earlier[key]);
  if (changes('objective') || changes('explore'))
    throw protocolError('The round stands for the objective and the searches of explore. Leave them out.');
  if (changes('validate') && (await canRun(earlier.validate)))
    throw protocolError('This round has had its one validation. Go on to select.');
  return { ...earlier, validate: own.validate ?? earlier.validate, select: own.select, coverage: own.coverage };
}

// A validation that failed for a bad value searched nothing, and may be mended.
const canRun = async (search: SearchInput = {}): Promise<boolean> =>
  (await catchRecallError(async () => checkSearch(search))).ok;

function findRound(folders: CacheFolder[], round: string): RecallRequest {
  const saved = ifIntact(() => JSON.parse(SHORT_ROUND.test(round) ? readSaved(folders, round) : unpack(round)));
  if (saved) return parseRequest(saved, 'explore') as RecallRequest;
  const advice = 'Copy it whole from the last reply, and name the same project. If that fails, run explore again.';
  throw protocolError(`The round ${quote(round)} is unknown or has expired. ${advice}`);
}

function readSaved(folders: CacheFolder[], round: string): string {
  const paths = folders.filter((folder) => folder.isTrusted()).map(({ path }) => join(path, FOLDER, round));
  const [newest] = paths.filter((path) => ageOf(path) <= KEPT_MS).sort((a, b) => ageOf(a) - ageOf(b));
  return newest ? readFileSync(newest, 'utf8') : '';
}

// The format has a checksum, so a miscopied round never passes for another request.
const unpack = (round: string): string =>
  inflateSync(Buffer.from(round.slice(LONG_MARK.length), 'base64url'), {
    maxOutputLength: LIMITS.requestBytes,
  }).toString();

// The errors of files and of zlib have a code, and that of broken JSON has none.
function ifIntact(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError || (error instanceof Error && 'code' in error)) return undefined;
    throw error;
  }
}
