import type { Git } from '../../project/git.ts';

/**
 * The commits that are reachable from `top` and not from `base`, which is one of its first-parent ancestors.
 *
 * History is cut at commits whose hashes begin with zeros. A stretch ends at the nearest ancestor that has more leading
 * zeros than its top, or has three. So it depends on its top alone: every branch and worktree cuts shared history at
 * the same places, whatever was cached before. Old stretches hold about 4,096 commits, and the newest about 16.
 */
export interface Stretch {
  top: string;
  /** Left out of the oldest stretch. */
  base?: string | undefined;
  count: number;
}

/** Once this many commits are covered, older stretches are left out. No stretch is read further than this, either. */
export const MOST_COMMITS = 150_000;

const MOST_ZEROS = 3;

const endsStretch = (hash: string, top: string): boolean =>
  hash.startsWith('0'.repeat(Math.min(top.search(/[^0]/) + 1, MOST_ZEROS)));

export const toRevisionRange = ({ top, base }: Omit<Stretch, 'count'>): string[] => (base ? [top, `^${base}`] : [top]);

/** Cuts the history of `head` into stretches, newest first. Git walks only the part that `known` does not cover. */
export async function cutHistory(git: Git, head: string, known: Stretch[]): Promise<Stretch[]> {
  const byTop = new Map(known.map((stretch) => [stretch.top, stretch]));
  const stretches: Stretch[] = [];
  let walk: AsyncGenerator<Stretch, undefined> | undefined;
  try {
    for (let top: string | undefined = head, total = 0; top && total < MOST_COMMITS; ) {
      let stretch: Stretch | undefined = byTop.get(top);
      if (stretch) {
        await walk?.return(undefined);
        walk = undefined;
      } else {
        walk ??= walkStretches(git, top);
        stretch = (await walk.next()).value;
      }
      if (!stretch) break;
      stretches.push(stretch);
      total += stretch.count;
      top = stretch.base;
    }
  } finally {
    await walk?.return(undefined);
  }
  return stretches;
}

async function* walkStretches(git: Git, start: string): AsyncGenerator<Stretch, undefined> {
  let [top, steps, hasMerge] = [start, 0, false];
  async function endAt(base: string | undefined): Promise<Stretch> {
    const count = hasMerge ? await git.text(['rev-list', '--count', ...toRevisionRange({ top, base }), '--']) : steps;
    return { top, base, count: Number(count) };
  }
  for await (const lines of git.records(['rev-list', '--first-parent', '--parents', start, '--'], '\n')) {
    for (const line of lines) {
      const [hash = '', ...parents] = line.split(' ');
      if (steps > 0 && endsStretch(hash, top)) {
        yield await endAt(hash);
        [top, steps, hasMerge] = [hash, 0, false];
      }
      steps++;
      hasMerge ||= parents.length > 1;
    }
  }
  yield await endAt(undefined);
}
