import type { CacheReader } from '../index/cache/reader.ts';
import type { Discovery, FoundUnit } from './discover.ts';

/** A call from a hook. It never waits for another call that is indexing. */
export interface HookCall {
  /** The asking session, and the path of its log, as far as the host names them. */
  session?: string | undefined;
  transcript?: string | undefined;
}

/** A shorter id could stand in the key of another unit by chance. */
const SHORTEST_SESSION_ID = 8;
/** A source looks into a log that has grown at most this often, to learn whose it is. */
const VALUES_A_LOG = 2;

/** Takes the asking session's log as it was last read. It grows with every prompt, and searches leave it out anyway. */
export function skipAskingLog(found: Discovery, cache: CacheReader, { session, transcript }: HookCall): void {
  if (session) found.asking.add(session);
  const id = session && session.length >= SHORTEST_SESSION_ID ? session : undefined;
  const isAsking = ({ key, unit }: FoundUnit): boolean => unit.path === transcript || (!!id && key.includes(id));
  if (!found.units.some(isAsking)) return;
  // So little is quicker to look into again than to save.
  found.values.hasNew &&=
    [...found.values.used].filter(([key, [stamp]]) => !cache.findValue(key, stamp)).length > VALUES_A_LOG;
  found.units = found.units.flatMap((each) => {
    if (!isAsking(each)) return each;
    const [record] = cache.recordsOf(each.key);
    return record ? { ...each, unit: { ...each.unit, stamp: record.stamp } } : [];
  });
}
