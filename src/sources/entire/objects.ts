// Reads many of git's objects with one process.
import type { Git } from '../../project/git.ts';

const LINE_FEED = 10;
const asLines = (items: Iterable<string>): string => [...items].map((item) => `${item}\n`).join('');

/** What the trees of these commits name and the clone does not have. To ask git for one of those would be to fetch it. */
export async function findMissing(git: Git, commits: string[]): Promise<Set<string>> {
  const options = ['--objects', '--no-walk', '--quiet', '--missing=print', '--stdin'];
  const printed = await git.text(['rev-list', ...options], { input: asLines(commits) });
  return new Set(printed.match(/(?<=^\?)\w+/gm));
}

/** The size of each blob, in bytes. */
export async function measureBlobs(git: Git, blobs: string[]): Promise<Map<string, number>> {
  const args = ['--batch-check=%(objectname) %(objectsize)', '--buffer'];
  const printed = await git.text(['cat-file', ...args], { input: asLines(new Set(blobs)) });
  const pairs = printed.split('\n').map((line) => line.split(' '));
  return new Map(pairs.map(([blob = '', size]) => [blob, Number(size)]));
}

/** The bytes of each blob, in order. Only one is held at a time. */
export async function* readBlobs(git: Git, blobs: string[]): AsyncGenerator<Buffer> {
  let header = '';
  let blob: Buffer | undefined;
  let filled = 0;
  for await (let chunk of git.bytes(['cat-file', '--batch=%(objectsize)', '--buffer'], { input: asLines(blobs) })) {
    while (chunk.length > 0) {
      if (blob) {
        const count = chunk.copy(blob, filled);
        [filled, chunk] = [filled + count, chunk.subarray(count)];
        if (filled < blob.length) continue;
        yield blob.subarray(0, -1);
        [header, blob, filled] = ['', undefined, 0];
      } else {
        const end = chunk.indexOf(LINE_FEED);
        header += chunk.toString('latin1', 0, end < 0 ? undefined : end);
        if (end < 0) break;
        if (!/^\d+$/.test(header)) throw new Error(`git has no object ${header.split(' ')[0]}`);
        // A line feed follows each blob.
        [blob, chunk] = [Buffer.allocUnsafe(Number(header) + 1), chunk.subarray(end + 1)];
      }
    }
  }
}

/** The files of each of these trees, as pairs of a path and a blob. */
export async function listTrees(git: Git, trees: string[]): Promise<Map<string, [path: string, blob: string][]>> {
  const files = new Map(trees.map((tree): [string, [string, string][]] => [tree, []]));
  // `ls-tree` takes one tree at a time. What a tree adds to the empty one is the same list.
  const input = asLines([...files.keys()].map((tree) => `${EMPTY_TREES[tree.length]} ${tree}`));
  let list: [string, string][] | undefined;
  for await (const lines of git.records(['diff-tree', '--stdin', '-r', '--no-renames'], '\n', { input })) {
    for (const line of lines) {
      const [, blob, path] = /^:\d+ 100\d+ \w+ (\w+) A\t(.+)/.exec(line) ?? [];
      if (blob && path) list?.push([path, blob]);
      else if (!line.startsWith(':')) list = files.get(line.split(' ')[1] ?? '');
    }
  }
  return files;
}

/** By the length of a hash, for SHA-1 and SHA-256. Git knows these trees without storing them. */
const EMPTY_TREES: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};
