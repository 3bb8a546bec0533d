import type { Git } from '../../project/git.ts';
import { findMissing, listTrees } from './objects.ts';
import { BRANCH, REFS } from './refs.ts';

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
export async function listCopies(git: Git): Promise<Copies> {
  const all = await listTips(git);
  if (all.length === 0) return { copies: [], unfetched: 0 };
  const missing = await findMissing(
    git,
    all.map(({ commit }) => commit),
  );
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
