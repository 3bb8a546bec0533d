import { dirname } from 'node:path';
import type { Result, ResultPromise } from 'execa';
import { RecallError } from '../contract/errors.ts';
import { clip } from '../text/snippet.ts';
import type { Environment } from './environment.ts';
import type { Project } from './project.ts';
import { findProgram } from './project.ts';

// A repository's own configuration can name programs. Each way to start one is turned off.
const SAFE_OPTIONS = ['--no-pager', '-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];
const SAFE_VARIABLES = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' };
// Without replacements and grafts, a commit's hash says what its whole history is, so answers can be cached by it.
const PLAIN_HISTORY = { GIT_NO_REPLACE_OBJECTS: '1', GIT_GRAFT_FILE: '' };

const DEFAULT_TIMEOUT_MS = 300_000;
const LONGEST_COMPLAINT = 300;

/**
 * The commands that may be run. `log` is not among them, since it obeys settings that name programs. A command that
 * compares or searches files is given the options that keep it from running the repository's converters.
 */
const COMMANDS = {
  blame: ['--no-textconv', '--no-ignore-revs-file'],
  'cat-file': [],
  'check-ignore': [],
  'diff-tree': ['--no-ext-diff', '--no-textconv'],
  'for-each-ref': [],
  grep: ['--no-textconv', '--no-recurse-submodules', '--no-color', '--no-line-number', '--no-column'],
  'ls-files': [],
  'ls-tree': [],
  'rev-list': [],
  'rev-parse': [],
} as const;

export type GitArguments = [command: keyof typeof COMMANDS, ...rest: string[]];

export interface GitOptions {
  /** What git reads on its standard input. */
  input?: string;
  /** In milliseconds. */
  timeout?: number;
}

/** Runs git in a project so that the project cannot start a program, fetch or write. A failure is a `RecallError`. */
export class Git {
  private readonly program: string;
  private readonly environment: Environment;
  private readonly root: string;

  /** Git, if it is on the PATH. Nothing is started or loaded yet. */
  static find(environment: Environment, project: Project): Git | undefined {
    const program = findProgram('git', environment, project);
    return program ? new Git(program, environment, project.root) : undefined;
  }

  /** Like `find`, for a caller that cannot read `subject` without git. */
  static require(environment: Environment, project: Project, subject: string): Git {
    const git = Git.find(environment, project);
    if (git) return git;
    throw new RecallError('STORE_ERROR', `Cannot read ${subject} of ${project.root}: there is no git on the PATH.`);
  }

  private constructor(program: string, environment: Environment, root: string) {
    this.program = program;
    this.environment = environment;
    this.root = root;
  }

  /** All that a command prints, without the last line break. */
  async text(args: GitArguments, options?: GitOptions): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.bytes(args, options)) chunks.push(chunk);
    return Buffer.concat(chunks).toString().replace(/\n$/, '');
  }

  /** The records that a command prints, each ended by `terminator`, as many at a time as have arrived. */
  async *records(args: GitArguments, terminator: '\0' | '\n', options?: GitOptions): AsyncGenerator<string[]> {
    let pending: Buffer[] = [];
    for await (const chunk of this.bytes(args, options)) {
      const end = chunk.lastIndexOf(terminator);
      if (end >= 0) {
        yield Buffer.concat([...pending, chunk.subarray(0, end)])
          .toString()
          .split(terminator);
        pending = [];
      }
      pending.push(chunk.subarray(end + 1));
    }
  }

  /** What a command prints, as it arrives. Git is stopped if the caller stops reading. */
  async *bytes([command, ...rest]: GitArguments, options: GitOptions = {}): AsyncGenerator<Buffer> {
    const { execa } = await import('execa');
    const { PATH, SystemRoot, XDG_CONFIG_HOME } = this.environment.variables;
    const user = { PATH, SystemRoot, XDG_CONFIG_HOME, HOME: this.environment.home };
    const args = ['-C', this.root, ...SAFE_OPTIONS, command, ...COMMANDS[command], ...rest];
    const subprocess: ResultPromise = execa(this.program, args, {
      cwd: dirname(this.program),
      env: { ...user, ...SAFE_VARIABLES, ...PLAIN_HISTORY, GIT_FLUSH: '0' },
      extendEnv: false,
      input: options.input ?? '',
      timeout: options.timeout ?? DEFAULT_TIMEOUT_MS,
      buffer: { stdout: false },
      reject: false,
    });
    try {
      yield* subprocess.stdout ?? [];
      const result = await subprocess;
      if (result.failed) throw this.failure(command, result);
    } finally {
      subprocess.kill();
      await subprocess;
    }
  }

  private failure(command: string, { timedOut, exitCode, stderr, shortMessage }: Result): RecallError {
    const complaint = clip(String(stderr || shortMessage), LONGEST_COMPLAINT).replace(/\.$/, '');
    const message = `git ${command} failed in ${this.root}: ${timedOut ? 'it took too long' : complaint}.`;
    return new RecallError('STORE_ERROR', message, { timedOut, exitCode });
  }
}

/** The code with which git ended, if this error is the failure of one of its commands. */
export const exitCodeOf = (error: unknown): unknown =>
  error instanceof RecallError ? error.details.exitCode : undefined;
