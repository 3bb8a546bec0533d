import { scratch } from '../../test/support/scratch.ts';
import type { Box } from './corpora.ts';
import { proseFrom, randomFrom } from './words.ts';

const START_SECONDS = Date.UTC(2015, 0, 1) / 1000;
const FILES = 5000;
const FILES_A_PACKAGE = 100;

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/**
 * A history in which each commit edits one to three of 5,000 files, and two in three have a body. Every tenth merges a
 * branch of one commit, and every hundredth moves a file.
 */
export function withCommits(count: number): Box {
  const [prose, random] = [proseFrom(5), randomFrom(6)];
  const paths = Array.from({ length: FILES }, (_, at) => `src/area${at % 20}/part${at % 17}/file${at}.ts`);
  const pickFile = (): number => Math.floor(random() * FILES);
  const edit = (path: string | undefined): string => `M 100644 inline ${path}\n${data(prose(200))}`;
  function changes(number: number): string {
    if (number === 1) return paths.map(edit).join('');
    if (number % 100 !== 5) return Array.from({ length: 1 + (number % 3) }, () => edit(paths[pickFile()])).join('');
    const at = pickFile();
    const from = paths[at] as string;
    paths[at] = from.replace(/\w+\.ts$/, `moved${number}.ts`);
    return `R ${from} ${paths[at]}\n`;
  }
  const commits = Array.from({ length: count }, (_, at) => {
    const number = at + 1;
    const message = `${prose(50)}\n\n${number % 3 ? `${prose(400)}\n\n` : ''}Signed-off-by: Dev <dev@example.com>`;
    const header = `commit refs/heads/main\nmark :${number}\ncommitter Dev <dev@example.com> ${START_SECONDS + at * 3000} +0000\n`;
    const parents = number % 10 ? '' : `from :${number - 2}\nmerge :${number - 1}\n`;
    return header + data(message) + parents + changes(number);
  });
  const box = scratch();
  box.git(['fast-import', '--quiet'], { input: commits.join('') });
  // As a server would pack it for a clone. What fast-import writes is slower to read, for `git log` too.
  box.git(['repack', '-adfq']);
  box.git(['reset', '-q', '--hard']);
  return box;
}

/** Twenty design documents, and this many tracked files in packages of 100. */
export function withMonorepo(files: number): Box {
  const prose = proseFrom(7);
  const documents = Array.from({ length: 20 }, (_, at) => [`docs/design/page-${at}.md`, prose(2000)]);
  const sources = Array.from({ length: files }, (_, at) => [
    `packages/p${Math.floor(at / FILES_A_PACKAGE)}/src/file${at}.ts`,
    '',
  ]);
  const box = scratch(Object.fromEntries([...documents, ...sources]));
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Start']);
  return box;
}
