import type { Database } from '../../readers/sqlite/database.ts';
import type { Tables } from '../../readers/sqlite/schema.ts';
import type { Session } from './catalog.ts';
import type { Conversation } from './conversation.ts';
import type { Stamps } from './stamps.ts';

const GROWTH = 4;
/** Stored bytes, most of them tool output that is never fetched. */
const GROUP_BYTES = 24 * 1024 * 1024;
const GROUP_SESSIONS = 500;

type Group = [Session, ...Session[]];

function groupFrom(first: Session, sessions: Session[], stamps: Stamps, size: number): Group {
  const group: Group = [first];
  const at = sessions.indexOf(first);
  let bytes = stamps[first.id]?.[2] ?? 0;
  for (const session of sessions.slice(at + 1, at + size)) {
    bytes += stamps[session.id]?.[2] ?? 0;
    if (bytes > GROUP_BYTES || session.generation !== first.generation) break;
    group.push(session);
  }
  return group;
}

/**
 * Gives one session's conversation, and fetches the following ones with it. Groups grow from one session, so one
 * changed session costs one small query, and a first call a few large ones.
 */
export function readAhead(
  database: Database,
  tables: Tables,
  sessions: Session[],
  stamps: Stamps,
): (session: Session) => Promise<Conversation | undefined> {
  let size = 1;
  let group: Session[] = [];
  let fetched: Promise<Map<string, Conversation>>;
  let failure: unknown;

  async function fetch(members: Group): Promise<Map<string, Conversation>> {
    // A locked database would make every later group wait in its turn.
    if (failure) throw failure;
    try {
      return await (await import('./fetch.ts')).fetchConversations(database, tables, members);
    } catch (error) {
      failure = error;
      throw error;
    }
  }

  return async (session) => {
    if (!group.includes(session)) {
      const members = groupFrom(session, sessions, stamps, size);
      size = Math.min(size * GROWTH, GROUP_SESSIONS);
      group = members;
      fetched = fetch(members);
    }
    return (await fetched).get(session.id);
  };
}
