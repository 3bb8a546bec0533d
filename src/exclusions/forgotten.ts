// Single memories that the person has had forgotten. They are left out when a unit is indexed, and so are their copies.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../contract/errors.ts';
import type { Kind, SourceName, Warning } from '../contract/memory.ts';
import { type CacheFolder, ifPossible, PAGE_NAME } from '../index/cache/folders.ts';
import { MANIFEST_NAME, readManifest, readVersion } from '../index/cache/manifest.ts';
import { BUILD, listCaches, warnOfKeptCache } from '../index/cache/privacy.ts';
import type { FoundUnit } from '../index/corpus.ts';
import type { Row } from '../index/row.ts';
import { createColumns, DamagedSegment } from '../index/segment/format.ts';
import { bytesInMemory, Segment } from '../index/segment/reader.ts';
import { type Environment, statePath } from '../project/environment.ts';
import { quietList } from '../project/paths.ts';
import { projectRootOf } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import { quietJsonFile } from '../readers/files.ts';
import { asArray, asFields } from '../readers/jsonl/fields.ts';
import type { Entry, Unit } from '../sources/source.ts';
import { hashText, shortHash } from '../text/hash.ts';

/** An id under `exclude_ids`. The rest is what `remember --forget` noted, so an id that was added by hand has none of it. */
export interface Forgotten {
  id: string;
  kind?: Kind;
  source?: SourceName;
  session?: string | undefined;
  /** The top of its project. Global memory has none. */
  project?: string | undefined;
  textHash?: number;
}

/** An entry, or a `part` of a long one. */
interface Forgettable {
  id: string;
  part?: string | undefined;
  kind: Kind;
  session?: string | undefined;
  textHash: number;
}

type Holder = Pick<FoundUnit, 'key' | 'source'> & { unit: Pick<Unit, 'directory'> };

export const forgottenPath = (environment: Environment): string => statePath(environment, 'forgotten.json');

export function listForgotten({ excludeIds }: Settings, environment: Environment): Forgotten[] {
  const noted = excludeIds.length > 0 ? asArray(quietJsonFile(forgottenPath(environment))) : [];
  return excludeIds.flatMap((id) => {
    const known = noted.filter((each) => asFields(each).id === id) as Forgotten[];
    return known.length > 0 ? known : { id };
  });
}

/** The id that a memory of the unit with this key goes by while another has its own. */
export const spareId = (key: string, id: string, taken = id): string => `${id}~${shortHash(key, taken).slice(-4)}`;

/** Whether a memory of this unit is the forgotten one, or a copy of it. */
function isForgotten(forgotten: Forgotten, { key, source, unit }: Holder, memory: Forgettable): boolean {
  const [id = '', part] = forgotten.id.split('#');
  const isNamed = id === memory.id || (id.includes('~') && id === spareId(key, memory.id));
  const isAlike = forgotten.textHash === memory.textHash;
  if (!(isNamed || isAlike) || (part && memory.part && part !== memory.part)) return false;
  const isNear = !forgotten.project || !unit.directory || projectRootOf(unit.directory) === forgotten.project;
  // Two projects may each have a note or a document of one id.
  if (isNamed) return isAlike || isNear || memory.kind !== 'memory';
  if (forgotten.kind !== memory.kind) return false;
  // The same words in another session of the same agent, or in another commit, were written anew.
  const isSameSession = memory.session !== undefined && memory.session === forgotten.session;
  return isSameSession || (isNear && (memory.kind === 'memory' || source !== forgotten.source));
}

/** The same for a note that is read without the index. */
export const isForgottenNote = (
  forgotten: Forgotten,
  unit: Pick<Unit, 'path' | 'directory'>,
  { id, content }: Pick<Entry, 'id' | 'content'>,
): boolean =>
  isForgotten(
    forgotten,
    { key: `notes ${unit.path}`, source: 'notes', unit },
    { id, kind: 'memory', textHash: hashText(content.trim()) },
  );

/** Makes each unit leave out what is forgotten. */
export function withForgotten(units: FoundUnit[], forgotten: Forgotten[]): FoundUnit[] {
  const texts = new Set(forgotten.map(({ textHash }) => textHash));
  const ids = hashIds(forgotten);
  const findIn = (found: FoundUnit, { stored, facet, idHash, textHash }: Row): string | undefined =>
    ids.has(idHash) || texts.has(textHash)
      ? forgotten.find((each) => isForgotten(each, found, { ...stored, ...facet, textHash }))?.id
      : undefined;
  return forgotten.length > 0
    ? units.map((found) => ({ ...found, findForgotten: (row) => findIn(found, row) }))
    : units;
}

// The hashes that the index has of their ids, which know no spare ids and no parts.
const hashIds = (forgotten: Forgotten[]): Set<number> =>
  new Set(forgotten.flatMap(({ id }) => [/#.*/, /(?:~\w{4})?(?:#.*)?$/].map((end) => hashText(id.replace(end, '')))));

/** A file in each cache says which forgotten memories it has been cleared of. */
const MARK_NAME = 'forgotten';

/**
 * Empties the caches that hold a forgotten memory, or lack one that may have been brought back. The others stay.
 * It warns of each that cannot be emptied.
 */
export function clearCaches(own: CacheFolder[], environment: Environment, forgotten: Forgotten[]): Warning[] {
  const mark = forgotten.length > 0 ? shortHash(JSON.stringify(forgotten)) : '';
  if (mark) for (const folder of own) ifPossible(() => folder.create());
  const ownPaths = own.filter((folder) => folder.isTrusted()).map(({ path }) => path);
  const others = mark ? listCaches(own, environment) : [];
  return [...new Set([...ownPaths, ...others])].flatMap((folder) => {
    const markPath = join(folder, MARK_NAME);
    if ((ifPossible(() => readFileSync(markPath, 'utf8')) ?? '') === mark) return [];
    const isStale = isOutdated(folder, forgotten);
    const isCleared = ifPossible(() => {
      const index = isStale ? quietList(folder).filter((name) => /\.(?:seg|tmp)$/.test(name)) : [];
      // `rules` and `notes` hold the text of rules, and the page that of everything.
      for (const name of [...index, ...(isStale ? [MANIFEST_NAME] : []), 'rules', 'notes', PAGE_NAME])
        rmSync(join(folder, name), { force: true });
      writeFileSync(markPath, mark, { mode: 0o600 });
      return true;
    });
    return isStale && !isCleared ? warnOfKeptCache(folder) : [];
  });
}

function isOutdated(folder: string, forgotten: Forgotten[]): boolean {
  const version = readVersion(folder);
  if (version === undefined) return false;
  if (!version.startsWith(BUILD)) return true;
  if ([...readManifest(folder, version).units.values()].some((record) => record.forgotten)) return true;
  const ids = hashIds(forgotten);
  const texts = new Set(forgotten.map(({ textHash }) => textHash));
  function holdsOne(name: string): boolean {
    try {
      const segment = new Segment(name, bytesInMemory(readFileSync(join(folder, name))));
      const { idHash, textHash } = segment.readColumns(createColumns(segment.footer.count), 0);
      return idHash.some((hash) => ids.has(hash)) || textHash.some((hash) => texts.has(hash));
    } catch (error) {
      if (error instanceof DamagedSegment || isSystemError(error)) return true;
      throw error;
    }
  }
  return quietList(folder).some((name) => name.endsWith('.seg') && holdsOne(name));
}
