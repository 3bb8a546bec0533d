import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export type Variables = Readonly<Record<string, string | undefined>>;

/** All that the product knows of its surroundings. Nothing below the front doors reads `process.env`. */
export interface Environment {
  variables: Variables;
  home: string;
}

export function environmentOf(variables: Variables): Environment {
  const home = process.platform === 'win32' ? variables.USERPROFILE || variables.HOME : variables.HOME;
  return { variables, home: home || homedir() };
}

// The XDG specification says to ignore a relative value.
function readXdgVariable({ variables }: Environment, name: string): string | undefined {
  const value = variables[name];
  return value && isAbsolute(value) ? value : undefined;
}

export const dataHome = (environment: Environment): string =>
  readXdgVariable(environment, 'XDG_DATA_HOME') ?? join(environment.home, '.local', 'share');

export const stateHome = (environment: Environment): string =>
  readXdgVariable(environment, 'XDG_STATE_HOME') ?? join(environment.home, '.local', 'state');

export const configHome = (environment: Environment): string =>
  readXdgVariable(environment, 'XDG_CONFIG_HOME') ?? join(environment.home, '.config');

function cacheHome(environment: Environment): string {
  const { home, variables } = environment;
  const named = readXdgVariable(environment, 'XDG_CACHE_HOME');
  if (named) return named;
  if (process.platform === 'darwin') return join(home, 'Library', 'Caches');
  if (process.platform === 'win32') return variables.LOCALAPPDATA || join(home, 'AppData', 'Local');
  return join(home, '.cache');
}

export function tempHome({ variables, home }: Environment): string {
  const fallback = process.platform === 'win32' ? join(home, 'AppData', 'Local', 'Temp') : '/tmp';
  return variables.TMPDIR || variables.TMP || variables.TEMP || fallback;
}

/** The cache in its usual place, where RECALL_CACHE_DIR does not move it. */
export const usualCacheFolder = (environment: Environment): string => join(cacheHome(environment), 'memory-recall');

export const globalNotesFolder = (environment: Environment): string =>
  join(dataHome(environment), 'memory-recall', 'memory');

/** A file in which the product records what must outlast its cache. */
export const statePath = (environment: Environment, name: string): string =>
  join(stateHome(environment), 'memory-recall', name);

/** Puts the home folder in place of a leading `~`. */
export const expandHome = (path: string, { home }: Environment): string =>
  /^~(?:[/\\]|$)/.test(path) ? join(home, path.slice(1)) : path;

/** Whose memory a call reads, and where it looks for it. */
export interface RecallOptions {
  /** A folder of the project. Default: the working directory. */
  project?: string | undefined;
  /** Read every project's memory. */
  allProjects?: boolean | undefined;
  /** The variables that locate the home, the stores and the cache. Default: `process.env`. */
  env?: Variables | undefined;
  /** Stop indexing after this many milliseconds, and answer from what is ready with `partial` coverage. Default: never. */
  maxIndexingMs?: number | undefined;
  /** Called while files are indexed. `total` is 0 while another call does the indexing. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** The `maxIndexingMs` of a command or an MCP tool. Agents give up on one after a minute or more. */
export const COMMAND_INDEXING_MS = 45_000;
