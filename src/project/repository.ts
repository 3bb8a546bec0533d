import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { existingPart, quietStat, realPath } from './paths.ts';

/** A git checkout, found by reading `.git`: starting git would cost more than a whole search. */
export interface Repository {
  /** The top of this worktree. */
  root: string;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

const LARGEST_POINTER = 8192;

/** The trimmed text of one of git's one-line files, if it is there. */
export function readPointer(path: string): string | undefined {
  const stats = quietStat(path);
  if (!stats?.isFile() || stats.size > LARGEST_POINTER) return undefined;
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** The text of one of git's longer files. It is empty if the file is absent, or is a pipe that could block a read. */
export const readGitFile = (path: string): string => (quietStat(path)?.isFile() ? readFileSync(path, 'utf8') : '');

function readRepository(root: string): Repository | undefined {
  const marker = join(root, '.git');
  const stats = quietStat(marker);
  if (!stats) return undefined;
  const target = stats.isDirectory() ? marker : readPointer(marker)?.match(/^gitdir:\s*(.+)/)?.[1];
  if (!target) return undefined;
  const gitDir = realPath(resolve(root, target));
  const shared = readPointer(join(gitDir, 'commondir'));
  // A folder joins a repository only if that repository lists it; else any `.git` file could claim another's memory.
  const isWorktree = shared !== undefined && readWorktreePath(gitDir) === root;
  return { root, gitDir, commonDir: isWorktree ? realPath(resolve(gitDir, shared)) : gitDir };
}

function readWorktreePath(gitDir: string): string | undefined {
  const marker = readPointer(join(gitDir, 'gitdir'));
  return marker ? realPath(dirname(resolve(gitDir, marker))) : undefined;
}

/** The innermost repository around a real path. */
export function findRepository(folder: string): Repository | undefined {
  for (let at = existingPart(folder); ; at = dirname(at)) {
    const repository = readRepository(at);
    if (repository || dirname(at) === at) return repository;
  }
}

/** The main checkout. A submodule, or a worktree of a bare repository, stands for itself. */
export const mainRootOf = ({ root, gitDir, commonDir }: Repository): string =>
  gitDir !== commonDir && basename(commonDir) === '.git' ? dirname(commonDir) : root;

/** Every linked worktree that git still lists, deleted ones included. */
export function linkedWorktrees({ commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  if (!quietStat(folder)?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) => readWorktreePath(join(folder, name)) ?? []);
}

/** Remotes by these names are what a fork or a template clone came from. They are other projects. */
export const PARENT_REMOTES = ['upstream', 'template'];

const URL_FORM = /^[a-z][a-z+]*:\/\/(?:[^/]*@)?([^/:]*)(?::\d*)?(\/[^?#]*)/i;
const SCP_FORM = /^(?:[^/]*@)?([^/:]{2,}):(.*)/;

/** A remote as `host:path`, without its scheme, user, password, port and `.git`. The host is empty if it names none. */
export function plainRemote(url: string): string {
  const text = url.trim();
  if (text.startsWith(':')) return text;
  const [, host = '', path = text] =
    URL_FORM.exec(text) ?? SCP_FORM.exec(text) ?? /^([\w-]+\.[\w.-]+)\/(.+\/.+)/.exec(text) ?? [];
  const names = path.split(/[/\\]/).filter(Boolean);
  return `${host.toLowerCase()}:${names.join('/').replace(/\/?\.git$/, '')}`;
}

// Hosts put a word before their name for SSH, and Azure and Bitbucket add words to the path.
function comparableParts(remote: string): [host: string, path: string] {
  const [host = '', ...rest] = plainRemote(remote).toLowerCase().split(':');
  return [host.replace(/^(?:www|ssh|altssh)\./, ''), rest.join(':').replace(/^(?:v3|scm)\/(?=.+\/)|(?<=\/)_git\//, '')];
}

/** Whether two spellings name one repository. With an owner and a name, an SSH alias or no host stands for any host. */
export function isSameRemote(one: string, other: string): boolean {
  const [[host, path], [otherHost, otherPath]] = [comparableParts(one), comparableParts(other)];
  const isAlias = (name: string, of: string): boolean => !name.includes('.') || name.startsWith(`${of}-`);
  if (path !== otherPath) return false;
  return host === otherHost || (path.includes('/') && (isAlias(host, otherHost) || isAlias(otherHost, host)));
}

/** Whether a remote is that of another project than the `own` ones. A new owner or host alone does not make it so. */
export function isOtherProject(remote: string, own: string[]): boolean {
  const nameOf = (url: string): string | undefined => comparableParts(url)[1].split('/').at(-1);
  return own.every((each) => nameOf(each) !== nameOf(remote));
}

/** The addresses of a repository's `origin` or, without one, of its only remote. */
export function ownRemotes({ commonDir }: Repository): string[] {
  const urls = new Map<string, string[]>();
  for (const section of readGitFile(join(commonDir, 'config')).split(/^[ \t]*\[/m)) {
    const name = /^remote[ \t]+"([^"]*)"/i.exec(section)?.[1];
    if (!name || PARENT_REMOTES.includes(name)) continue;
    const found = [...section.matchAll(/^[ \t]*(?:push)?url[ \t]*=[ \t]*"?([^"\r\n]+)/gim)];
    urls.set(name, [...(urls.get(name) ?? []), ...found.map(([, url = '']) => plainRemote(url))]);
  }
  return urls.get('origin') ?? (urls.size === 1 ? [...urls.values()].flat() : []);
}
