import { join } from 'node:path';
import type { RecallError } from '../../contract/errors.ts';
import type { Context } from '../../memory/discover.ts';
import { Git, type GitArguments } from '../../project/git.ts';
import { readPointer } from '../../project/repository.ts';

/** Notices are a courtesy: what git has not said by then stays unsaid. */
const PATIENCE_MS = 4000;

/** Asks git about paths, one question at a time, and each only once. Any failure is "not known". */
export class GitLog {
  private readonly context: Context;
  private readonly answers = new Map<string, Promise<string | undefined>>();
  private last: Promise<unknown> = Promise.resolve();
  private deadline: number | undefined;
  /** Git is not installed, or took too long. */
  private hasGivenUp = false;

  constructor(context: Context) {
    this.context = context;
  }

  /** When a commit last touched the path, in epoch milliseconds. */
  async lastChange(path: string): Promise<number | undefined> {
    const answer = await this.ask('rev-list', '-1', '--timestamp', 'HEAD', '--', `:(literal)${path}`);
    const [seconds, commit] = answer?.split(' ') ?? [];
    // The oldest commit of a shallow clone seems to add every file.
    const cutOff = readPointer(join(this.context.project.repository?.commonDir ?? '', 'shallow'));
    return commit && !cutOff?.includes(commit) ? Number(seconds) * 1000 : undefined;
  }

  /** Whether git ignores the path, or tracks a longer one that ends in it, or could not be asked. */
  async mayBeElsewhere(path: string): Promise<boolean> {
    if (await this.ask('check-ignore', '--no-index', '--', `./${path}`)) return true;
    const files = await this.ask('ls-tree', '-r', '-z', '--name-only', 'HEAD');
    return this.hasGivenUp || [`/${path}\0`, `/${path}/`].some((ending) => files?.includes(ending));
  }

  private ask(...args: GitArguments): Promise<string | undefined> {
    const key = args.join('\0');
    const answer = this.answers.get(key) ?? this.last.then(() => this.run(args));
    if (!this.answers.has(key)) this.last = answer;
    this.answers.set(key, answer);
    return answer;
  }

  private async run(args: GitArguments): Promise<string | undefined> {
    const { environment, project } = this.context;
    if (!project.repository) return undefined;
    const git = Git.find(environment, project);
    this.deadline ??= Date.now() + PATIENCE_MS;
    const timeout = this.deadline - Date.now();
    this.hasGivenUp ||= !git || timeout <= 0;
    if (this.hasGivenUp) return undefined;
    return git?.text(args, { timeout }).catch((error: RecallError) => {
      this.hasGivenUp ||= error.details?.timedOut === true;
      return undefined;
    });
  }
}
