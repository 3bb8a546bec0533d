import { join, sep } from 'node:path';
import type { Git } from '../../project/git.ts';
import { quietList } from '../../project/paths.ts';
import { type Repository, readGitFile } from '../../project/repository.ts';
import { asString, asTime, parseFields } from '../../readers/jsonl/fields.ts';
import { stampPaths } from '../../readers/stamps.ts';
import { shortHash } from '../../text/hash.ts';
import { findMissing, listTrees, measureBlobs, readBlobs } from './objects.ts';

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

export const BRANCH = 'entire/checkpoints/v1';
/** Under it, each checkpoint has a ref of its own, in a folder that is named after the last two characters of its id. */
const REFS = 'refs/entire/checkpoints';
const LARGEST_METADATA = 16 * 1024 * 1024;
/** Early versions put a date before the agent's own id. */
const SESSION_ID = /^(?:\d{4}-\d\d-\d\d-(?=.{8}))?([\w.:-]{1,200})$/;

/** Each checkpoint stores its sessions from their beginning, so the longest copy of a session holds the others. */
export async function readCatalog(git: Git): Promise<Catalog> {
  const { copies, unfetched } = await listCopies(git);
  if (copies.length === 0) return { sessions: [], unfetched, unnamed: 0 };
  const blobs = copies.flatMap(({ metadata, native, uniform }) => [metadata, ...native, ...uniform]);
  const sizes = await measureBlobs(git, blobs);
  const measure = (some: string[]): number => some.reduce((sum, blob) => sum + (sizes.get(blob) ?? 0), 0);
  const readable = copies.filter(({ metadata }) => measure([metadata]) <= LARGEST_METADATA);
  const sessions = new Map<string, StoredSession>();
  let [at, named] = [0, 0];
  const metadataBlobs = readable.map(({ metadata }) => metadata);
  for await (const bytes of readBlobs(git, metadataBlobs)) {
    const copy = readable[at++];
    const { session_id: written, created_at: time } = parseFields(bytes.toString()) ?? {};
    const id = SESSION_ID.exec(asString(written) ?? '')?.[1];
    if (!copy || !id) continue;
    named++;
    const own = { ...copy, id, created: asTime(time), size: Math.max(measure(copy.native), measure(copy.uniform)) };
    const rival = sessions.get(id) ?? own;
    const [created] = [own.created, rival.created].sort((a = 0, b = 0) => a - b);
    sessions.set(id, { ...(own.size > rival.size ? own : rival), created });
  }
  return { sessions: [...sessions.values()], unfetched, unnamed: copies.length - named };
}

/** The blobs of one session as one checkpoint stored it. */
export interface Copy {
  metadata: string;
  /** The agent's own transcript. A very long one is in several blobs. */
  native: string[];
  /** The same in a form that Entire gives to all agents' transcripts. */
  uniform: string[];
}

export interface Copies {
  copies: Copy[];
  /** How many more there are whose files this clone has not fetched. */
  unfetched: number;
}

interface Tip {
  commit: string;
  tree: string;
  /** The id of the checkpoint that this ref holds. The branch holds many. */
  checkpoint: string | undefined;
}

const OWN_REF = new RegExp(`^${REFS}/\\w\\w/(\\w+)$`);
/** Early versions kept a checkpoint's latest session at its top, and called the transcript `full.log`. */
const SESSION_FILE = /^(\w+)\/(?:(\d+)\/)?(metadata\.json|(?:full\.jsonl|full\.log|transcript\.jsonl)(?:\.\d+)?)$/;

/** Every stored session on the local and remote-tracking branches, and in the checkpoints that have their own refs. */
async function listCopies(git: Git): Promise<Copies> {
  const all = await listTips(git);
  if (all.length === 0) return { copies: [], unfetched: 0 };
  const commits = all.map(({ commit }) => commit);
  const missing = await findMissing(git, commits);
  const tips = all.filter(({ tree }) => !missing.has(tree));
  const trees = await listTrees(
    git,
    tips.map(({ tree }) => tree),
  );
  const withOwnRef = new Set(tips.flatMap(({ checkpoint }) => checkpoint ?? []));
  const stored = tips.flatMap((tip) => findCopies(tip, trees.get(tip.tree) ?? [], withOwnRef));
  const distinct = [...new Map(stored.map((copy) => [JSON.stringify(copy), copy])).values()];
  const copies = distinct.flatMap((copy) => {
    const isHere = (blobs: string[]): boolean => !blobs.some((blob) => missing.has(blob));
    return isHere([copy.metadata, ...copy.native])
      ? { ...copy, uniform: isHere(copy.uniform) ? copy.uniform : [] }
      : [];
  });
  return { copies, unfetched: all.length - tips.length + distinct.length - copies.length };
}

async function listTips(git: Git): Promise<Tip[]> {
  const patterns = [`refs/heads/${BRANCH}`, `refs/remotes/*/${BRANCH}`, REFS];
  const printed = await git.text(['for-each-ref', '--format=%(objectname) %(tree) %(refname)', ...patterns]);
  return printed.split('\n').flatMap((line) => {
    const [commit = '', tree, name = ''] = line.split(' ');
    const checkpoint = OWN_REF.exec(name)?.[1];
    return tree && (checkpoint || name.endsWith(BRANCH)) ? { commit, tree, checkpoint } : [];
  });
}

// A checkpoint's own ref replaces what the branch has of it.
function findCopies({ checkpoint }: Tip, files: [path: string, blob: string][], withOwnRef: Set<string>): Copy[] {
  const byFolder = new Map<string, Copy>();
  for (const [path, blob] of files) {
    // On the branch, a checkpoint's folders are the first two characters of its id and the rest.
    const named = checkpoint ? `${checkpoint}/${path}` : path.replace(/^(\w\w)\//, '$1');
    const [, id = '', session, name] = SESSION_FILE.exec(named) ?? [];
    if (!name || (!checkpoint && withOwnRef.has(id))) continue;
    const copy = byFolder.get(`${id}/${session}`) ?? { metadata: '', native: [], uniform: [] };
    byFolder.set(`${id}/${session}`, copy);
    if (name === 'metadata.json') copy.metadata = blob;
    else copy[name.startsWith('full') ? 'native' : 'uniform'].push(blob);
  }
  return [...byFolder.values()].filter(
    ({ metadata, native, uniform }) => metadata && native.length + uniform.length > 0,
  );
}

interface RefFiles {
  /** Differs whenever one of Entire's refs has changed, or the clone has gained a pack. */
  stamp: string;
  /** False if the repository surely has no such ref. */
  mayHaveCheckpoints(): boolean;
}

/** Finds out from `.git` alone whether a repository can have checkpoints, and whether they have changed. */
export function surveyRefs({ commonDir }: Repository): RefFiles {
  const listPaths = (folder: string): string[] => quietList(folder).map((name) => folder + sep + name);
  // Entire can rewrite a ref in place, which leaves its folder as it was.
  const loose = stampPaths([
    ...[join(commonDir, 'refs', 'heads'), ...listPaths(join(commonDir, 'refs', 'remotes'))].map((at) =>
      join(at, BRANCH),
    ),
    ...listPaths(join(commonDir, REFS)).flatMap(listPaths),
    join(commonDir, 'reftable', 'tables.list'),
  ]);
  const packed = join(commonDir, 'packed-refs');
  return {
    // A partial clone that fetches a transcript gains a pack.
    stamp: shortHash(loose, stampPaths([packed, join(commonDir, 'objects', 'pack')])),
    mayHaveCheckpoints: () => loose !== '' || readGitFile(packed).includes('/entire/checkpoints/'),
  };
}
