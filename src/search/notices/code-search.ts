import { join } from 'node:path';
import type { RecallError } from '../../contract/errors.ts';
import type { Context } from '../../memory/discover.ts';
import { Git } from '../../project/git.ts';
import { quietStat } from '../../project/paths.ts';
import { describeClone } from '../../sources/git/commits.ts';
import { DAY_MS } from '../moment.ts';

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
export class CodeSearch {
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
      if ((error as RecallError).details?.exitCode !== NO_MATCH) throw error;
    }
    return found;
  }

  private timeLeft(): { timeout: number } {
    const timeout = this.deadline - Date.now();
    if (timeout <= 0) throw new Error('The search of the code took too long');
    return { timeout };
  }
}

// To git, `--max` is a word of `--max-size`. The words hold only letters, digits, quotes, `_` and `-`.
const holdsWord = (text: string, word: string): boolean =>
  new RegExp(word.startsWith('--') ? `(?<![\\w-])${word}(?![\\w-])` : `(?<!\\w)${word}(?!\\w)`).test(text);
