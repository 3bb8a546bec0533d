import type { Memory, Notice } from '../../contract/memory.ts';
import type { Context } from '../../memory/discover.ts';
import { commitId } from '../../sources/git/id.ts';
import { latestMoment } from '../moment.ts';
import { CodeSearch } from './code-search.ts';
import { findQuotedNames, type QuotedName } from './quoted-names.ts';

/** The `name_missing` notices of each of these memories. Where it cannot tell, there are none. */
export async function findNameNotices(memories: Memory[], context: Context): Promise<Map<Memory, Notice[]>> {
  const notices = new Map<Memory, Notice[]>();
  const quoted = new Map(memories.map((memory) => [memory, memory.updated_at ? findQuotedNames(memory.content) : []]));
  const code = CodeSearch.open(context);
  if (!code) return notices;
  try {
    const absent = await findAbsent([...quoted.values()].flat(), code);
    for (const [memory, names] of quoted) {
      const gone = await keepFormer(
        names.filter((name) => absent.includes(name)),
        memory,
        code,
      );
      notices.set(memory, gone.map(describeMissing));
    }
  } catch {
    // Git failed or ran out of time. What it had told by then still holds.
  }
  return notices;
}

// A sparse checkout has more in its commit than on disk, and unfinished work has more on disk.
async function findAbsent(names: QuotedName[], code: CodeSearch): Promise<QuotedName[]> {
  const listSpellings = (some: QuotedName[]): string[] => some.flatMap(({ looseSpellings }) => looseSpellings);
  const without = (some: QuotedName[], found: Set<string>): QuotedName[] =>
    some.filter(({ looseSpellings }) => !looseSpellings.some((word) => found.has(word)));
  const notOnDisk = without(names, await code.findOnDisk(listSpellings(names)));
  return without(notOnDisk, await code.findInCommit('HEAD', listSpellings(notOnDisk)));
}

/** Those of the names that the code had when the memory was written. The others belong to other programs, or to ideas. */
async function keepFormer(names: QuotedName[], memory: Memory, code: CodeSearch): Promise<QuotedName[]> {
  if (names.length === 0) return [];
  const former = new Set<QuotedName>();
  for (const commit of await findCommitsAtDate(memory, code)) {
    const left = names.filter((name) => !former.has(name));
    const found = await code.findInCommit(
      commit,
      left.flatMap(({ spellings }) => spellings),
    );
    for (const name of left) if (name.spellings.some((word) => found.has(word))) former.add(name);
  }
  return names.filter((name) => former.has(name));
}

// Work that removed a name often says so. It is judged by the code that it left, and so gets no notice for that name.
async function findCommitsAtDate(memory: Memory, code: CodeSearch): Promise<string[]> {
  const own = memory.source === 'git' ? memory.id : memory.commits?.at(-1);
  const hash = own && /^[\da-f]+/.exec(own.slice(commitId('').length))?.[0];
  return hash ? [hash] : code.commitsAround(latestMoment(memory.updated_at as string));
}

function describeMissing({ name }: QuotedName): Notice {
  return { code: 'name_missing', message: `${name} was in the code when this was written, and is not now.`, name };
}
