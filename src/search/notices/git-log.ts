import { dirname, join } from 'node:path';
import type { Context } from '../../index/discover.ts';
import { findProgram } from '../../project/programs.ts';
import { readPointer } from '../../project/repository.ts';

/** Notices are a courtesy: what git has not said by then stays unsaid. */
const PATIENCE_MS = 4000;

// A repository's own configuration can name programs. Only plumbing is run, with each way to start one turned off.
const SAFE_OPTIONS = ['--no-pager', '-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];
const SAFE_VARIABLES = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' };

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

  private ask(...args: string[]): Promise<string | undefined> {
    const key = args.join('\0');
    const answer = this.answers.get(key) ?? this.last.then(() => this.run(args));
    if (!this.answers.has(key)) this.last = answer;
    this.answers.set(key, answer);
    return answer;
  }

  private async run(args: string[]): Promise<string | undefined> {
    const { environment, project } = this.context;
    if (!project.repository) return undefined;
    const git = findProgram('git', environment, project);
    this.hasGivenUp ||= !git;
    if (!git) return undefined;
    const { execa } = await import('execa');
    this.deadline ??= Date.now() + PATIENCE_MS;
    const timeout = this.deadline - Date.now();
    this.hasGivenUp ||= timeout <= 0;
    if (this.hasGivenUp) return undefined;
    const { PATH, SystemRoot, XDG_CONFIG_HOME } = environment.variables;
    const env = { PATH, SystemRoot, XDG_CONFIG_HOME, HOME: environment.home, ...SAFE_VARIABLES };
    const options = { cwd: dirname(git), env, extendEnv: false, stdin: 'ignore', reject: false, timeout } as const;
    const { failed, timedOut, stdout } = await execa(git, ['-C', project.root, ...SAFE_OPTIONS, ...args], options);
    this.hasGivenUp ||= timedOut;
    return failed ? undefined : stdout;
  }
}
