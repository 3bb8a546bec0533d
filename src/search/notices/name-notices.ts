// Notices for the flags and identifiers that a memory quotes, and that the code has lost since.
import { join } from 'node:path';
import { RecallError } from '../../contract/errors.ts';
import { DAY_MS } from '../../contract/limits.ts';
import type { Memory, Notice } from '../../contract/memory.ts';
import type { Context } from '../../memory/discover.ts';
import { Git } from '../../project/git.ts';
import { quietStat } from '../../project/paths.ts';
import { describeClone } from '../../sources/git/commits.ts';
import { hashInId } from '../../sources/git/id.ts';
import { latestMoment } from '../moment.ts';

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
  } catch (error) {
    // Git failed or ran out of time. What it had told by then still holds.
    if (!(error instanceof RecallError)) throw error;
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
  if (own) return [hashInId(own)];
  return memory.updated_at ? code.commitsAround(latestMoment(memory.updated_at)) : [];
}

function describeMissing({ name }: QuotedName): Notice {
  return { code: 'name_missing', message: `${name} was in the code when this was written, and is not now.`, name };
}

/** A name that a memory quotes, and the ways in which code may write it. */
interface QuotedName {
  name: string;
  /** Code that holds one of these surely has the name. */
  spellings: string[];
  /** Code that holds one of these may have it: many programs make their flags from the names of fields. */
  looseSpellings: string[];
}

const MOST_NAMES = 12;
const [SHORTEST_NAME, LONGEST_NAME] = [5, 80];

const CODE_SPAN = /`+([^`]+)`+/g;
const WORD = /(?<![\w-])--[a-z][\w-]*|\w+/g;
const FLAG = /^--[a-z][a-z\d]*(?:-[a-z\d]+)*$/;
/** `MAX_SIZE`, `max_size` and `maxSize` are no words of prose. `iPhone` and `macOS` are. */
const IDENTIFIER = /^_*[A-Za-z][A-Za-z\d]*(?:_+[A-Za-z\d]+)+$|^[a-z]{2}[a-z\d]*[A-Z]+[a-z][A-Za-z\d]*$/;
/** `MaxSize` is written like `GitHub`, so it counts only where it is marked as code. */
const MIXED_CASE = /^[A-Za-z]\w*(?:[a-z\d][A-Z]|[A-Z][a-z])\w*$/;

/** The flags, variables and identifiers in a text. Those that are marked as code come first. */
export function findQuotedNames(text: string): QuotedName[] {
  const marked = [...text.matchAll(CODE_SPAN)].flatMap(([, code = '']) => splitWords(code));
  const names = [...marked.filter((word) => isName(word) || MIXED_CASE.test(word)), ...splitWords(text).filter(isName)];
  return [...new Set(names)].slice(0, MOST_NAMES).map(spell);
}

const splitWords = (text: string): string[] =>
  (text.match(WORD) ?? []).filter(({ length }) => length >= SHORTEST_NAME && length <= LONGEST_NAME);

const isName = (word: string): boolean => FLAG.test(word) || IDENTIFIER.test(word);

function spell(name: string): QuotedName {
  if (!name.startsWith('--')) return { name, spellings: [name], looseSpellings: [name] };
  const bare = name.slice(2);
  const declared = [`"${bare}"`, `'${bare}'`];
  const spellings = bare.includes('-') ? [name, ...declared] : [name];
  // `--no-color` is often made from `color`.
  const fields = [bare, bare.replace(/^no-/, '')].flatMap((words) => {
    const camelCase = words.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return [words, `--${words}`, words.replaceAll('-', '_'), camelCase, camelCase.replace(/./, (c) => c.toUpperCase())];
  });
  return { name, spellings, looseSpellings: [...new Set([...spellings, ...fields])] };
}

/** Notices are a courtesy: what git has not found by then stays unsaid. */
const PATIENCE_MS = 4000;
/** An index of this size lists about 50,000 files, which is more than git can search in that time. */
const LARGEST_INDEX = 5_000_000;

/** Notes, changelogs and logs go on naming what the code has dropped. */
const PROSE = ['*.md', '*.mdx', '*.mdc', '*.markdown', '*.rst', '*.adoc', '*.jsonl', 'changelog*', 'changes', 'news'];
const CODE = PROSE.map((pattern) => `:(exclude,icase)${pattern}`);
const WHOLE_WORDS = ['-I', '-h', '--fixed-strings', '--word-regexp'];
const NO_MATCH = 1;

/** Looks for names in the repository's code, as it is and as it was. Each method throws if git cannot tell. */
class CodeSearch {
  private readonly git: Git;
  private readonly deadline = Date.now() + PATIENCE_MS;

  /** Nothing without git, in a very large repository, or in a partial clone, which lacks the old files. */
  static open({ environment, project }: Context): CodeSearch | undefined {
    const { repository } = project;
    if (!repository || describeClone(repository).lacks !== 'nothing') return undefined;
    if ((quietStat(join(repository.gitDir, 'index'))?.size ?? 0) > LARGEST_INDEX) return undefined;
    const git = Git.find(environment, project);
    return git && new CodeSearch(git);
  }

  private constructor(git: Git) {
    this.git = git;
  }

  /** Those of the words that the code of a commit holds. */
  findInCommit(commit: string, words: string[]): Promise<Set<string>> {
    return this.find(commit, words);
  }

  /** Those of the words that the files on disk hold, also the ones that were not committed yet. */
  findOnDisk(words: string[]): Promise<Set<string>> {
    return this.find('--untracked', words);
  }

  /** The last commit up to a moment and, since work is committed after it is discussed, the next one within a day. */
  async commitsAround(time: number): Promise<string[]> {
    const ask = async (...limits: string[]): Promise<string[]> =>
      (await this.git.text(['rev-list', ...limits, 'HEAD', '--'], this.timeLeft())).split('\n', 1).filter(Boolean);
    const [seconds, dayLater] = [time, time + DAY_MS].map((moment) => Math.floor(moment / 1000));
    const before = await ask('-1', `--min-age=${seconds}`);
    return [...before, ...(await ask('--reverse', `--max-age=${seconds}`, `--min-age=${dayLater}`))];
  }

  private async find(place: string, words: string[]): Promise<Set<string>> {
    const found = new Set<string>();
    const sought = new Set(words);
    if (sought.size === 0) return found;
    const options = { ...this.timeLeft(), input: [...sought].join('\n') };
    try {
      const printed = this.git.records(['grep', ...WHOLE_WORDS, '-f', '-', place, '--', ...CODE], '\n', options);
      for await (const lines of printed) {
        const text = lines.join('\n');
        for (const word of sought) if (!found.has(word) && holdsWord(text, word)) found.add(word);
        if (found.size === sought.size) break;
      }
    } catch (error) {
      if (!(error instanceof RecallError) || error.details?.exitCode !== NO_MATCH) throw error;
    }
    return found;
  }

  private timeLeft(): { timeout: number } {
    const timeout = this.deadline - Date.now();
    if (timeout <= 0) throw new RecallError('STORE_ERROR', 'The search of the code took too long.');
    return { timeout };
  }
}

// To git, `--max` is a word of `--max-size`. The words hold only letters, digits, quotes, `_` and `-`.
const holdsWord = (text: string, word: string): boolean =>
  new RegExp(word.startsWith('--') ? `(?<![\\w-])${word}(?![\\w-])` : `(?<!\\w)${word}(?!\\w)`).test(text);
