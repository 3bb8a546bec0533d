import type { Git } from '../../project/git.ts';
import { asString, asTime, parseFields } from '../../readers/jsonl/fields.ts';
import { type Copy, listCopies } from './checkpoints.ts';
import { measureBlobs, readBlobs } from './objects.ts';

/** The fullest copy of one session. It is cached, so it holds no stored text. */
export interface StoredSession extends Copy {
  id: string;
  /** The time of its first checkpoint. */
  created: number | undefined;
  /** The size of its longer transcript, in bytes. */
  size: number;
}

export interface Catalog {
  sessions: StoredSession[];
  /** The stored copies whose files this clone has not fetched, and those whose metadata names no session. */
  unfetched: number;
  unnamed: number;
}

const LARGEST_METADATA = 16 * 1024 * 1024;
/** Early versions put a date before the agent's own id. */
const SESSION_ID = /^(?:\d{4}-\d\d-\d\d-(?=.{8}))?([\w.:-]{1,200})$/;

/** Each checkpoint stores its sessions from their beginning, so the longest copy of a session holds the others. */
export async function readCatalog(git: Git): Promise<Catalog> {
  const { copies, unfetched } = await listCopies(git);
  if (copies.length === 0) return { sessions: [], unfetched, unnamed: 0 };
  const sizes = await measureBlobs(
    git,
    copies.flatMap(({ metadata, native, uniform }) => [metadata, ...native, ...uniform]),
  );
  const measure = (blobs: string[]): number => blobs.reduce((sum, blob) => sum + (sizes.get(blob) ?? 0), 0);
  const readable = copies.filter(({ metadata }) => measure([metadata]) <= LARGEST_METADATA);
  const sessions = new Map<string, StoredSession>();
  let [at, named] = [0, 0];
  for await (const bytes of readBlobs(
    git,
    readable.map(({ metadata }) => metadata),
  )) {
    const copy = readable[at++] as Copy;
    const { session_id: written, created_at: time } = parseFields(bytes.toString()) ?? {};
    const id = SESSION_ID.exec(asString(written) ?? '')?.[1];
    if (!id) continue;
    named++;
    const own = { ...copy, id, created: asTime(time), size: Math.max(measure(copy.native), measure(copy.uniform)) };
    const rival = sessions.get(id) ?? own;
    const [created] = [own.created, rival.created].sort((a = 0, b = 0) => a - b);
    sessions.set(id, { ...(own.size > rival.size ? own : rival), created });
  }
  return { sessions: [...sessions.values()], unfetched, unnamed: copies.length - named };
}
