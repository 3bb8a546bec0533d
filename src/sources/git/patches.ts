// What commits did to lines. It tells a change that was copied or undone, whatever the messages say.
import type { Git, GitOptions } from '../../project/git.ts';

/**
 * How many times a commit added each line: less than 0 where it removed it. A line is its file and its words, with a
 * line break between them. So a change of layout or quotes alone is none, and nor is a move within a file.
 */
export type Patch = Map<string, number>;

interface PatchOptions extends Pick<GitOptions, 'timeout'> {
  /** Only these files are compared. */
  paths?: string[];
  /** For a partial clone. Each file's whole content then counts as one line, as that of a binary file does. */
  lacksContents?: boolean;
}

const COMMIT = /^[\da-f]{40,64}$/;
const RAW_CHANGE = /^:\d+ \d+ (\w+) (\w+) \w+\t(.+)/;
const BLOBS = /^index (\w+)\.\.(\w+)/;
const WORD = /[\p{L}\p{N}_]+|[<>=!+*&|-]/gu;
/** Generated files have longer lines, whose start is enough to know them by. */
const LONGEST_LINE = 500;

/** The words of one of a patch's lines. */
export const wordsOf = (line: string): string => line.slice(line.indexOf('\n') + 1);

export function addLine(patch: Patch, line: string, times: number): void {
  const sum = (patch.get(line) ?? 0) + times;
  if (sum) patch.set(line, sum);
  else patch.delete(line);
}

/** The patches of these commits, in their order. A merge has none. */
export async function* readPatches(
  git: Git,
  hashes: string[],
  { paths = [], lacksContents, ...options }: PatchOptions = {},
): AsyncGenerator<[hash: string, patch: Patch]> {
  if (!hashes.length) return;
  const form = lacksContents ? ['--raw'] : ['-U0', '--full-index'];
  const args = ['--stdin', '-r', '--root', '--no-renames', ...form, '--', ...paths.map((path) => `:(literal)${path}`)];
  let reader: PatchReader | undefined;
  const input = `${hashes.join('\n')}\n`;
  for await (const lines of git.records(['diff-tree', ...args], '\n', { ...options, input })) {
    for (const line of lines) {
      if (COMMIT.test(line)) {
        if (reader) yield [reader.hash, reader.patch];
        reader = new PatchReader(line);
      } else reader?.read(line);
    }
  }
  if (reader) yield [reader.hash, reader.patch];
}

/** Takes what git prints for one commit, line by line. */
class PatchReader {
  readonly hash: string;
  readonly patch: Patch = new Map();
  private file = '';
  private blobs: string[] = [];
  private isInHunks = false;

  constructor(hash: string) {
    this.hash = hash;
  }

  read(line: string): void {
    if (line.startsWith('diff ')) [this.file, this.isInHunks] = [line, false];
    else if (line.startsWith('@@')) this.isInHunks = true;
    else if (this.isInHunks) this.addText(line);
    else if (line.startsWith('index ')) this.blobs = BLOBS.exec(line)?.slice(1) ?? [];
    else if (line.startsWith('Binary ')) this.addBlobs(this.blobs[0], this.blobs[1], this.file);
    else if (line.startsWith(':')) this.addBlobs(...(RAW_CHANGE.exec(line)?.slice(1) ?? []));
  }

  private addText(line: string): void {
    const words = line.slice(1, LONGEST_LINE).match(WORD)?.join(' ');
    if (words && /^[+-]/.test(line)) addLine(this.patch, `${this.file}\n${words}`, line.startsWith('+') ? 1 : -1);
  }

  private addBlobs(before?: string, after?: string, file?: string): void {
    addLine(this.patch, `${file}\n${before}`, -1);
    addLine(this.patch, `${file}\n${after}`, 1);
  }
}
