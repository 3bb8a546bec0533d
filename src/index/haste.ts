import type { Cache } from './cache/cache.ts';
import type { Discovery } from './discover.ts';

/** How a hook opens the index: it never waits for another call, and leaves unread what it has no time for. */
export interface Haste {
  /** No more is read after this time, in epoch milliseconds. */
  deadline: number;
  /** The asking session, and the path of its log, as far as the host names them. */
  session?: string | undefined;
  transcript?: string | undefined;
}

/** A shorter id could stand in the key of another unit by chance. */
const SHORTEST_SESSION_ID = 8;

/** Takes the asking session's log as it was last read. It grows with every prompt, and searches leave it out anyway. */
export function skipAskingLog(found: Discovery, cache: Cache, { session, transcript }: Haste): void {
  if (session) found.asking.add(session);
  const id = session && session.length >= SHORTEST_SESSION_ID ? session : undefined;
  found.units = found.units.flatMap((each) => {
    if (each.unit.path !== transcript && !(id && each.key.includes(id))) return each;
    const [record] = cache.recordsOf(each.key);
    return record ? { ...each, unit: { ...each.unit, stamp: record.stamp } } : [];
  });
}
