import { join } from 'node:path';
import { addToGroup } from '../contract/groups.ts';
import { type Repository, readGitConfig } from './repository.ts';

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
export function ownRemotes({ commonDir }: Pick<Repository, 'commonDir'>): string[] {
  const urls = new Map<string, string[]>();
  for (const { key, value } of readGitConfig(join(commonDir, 'config'))) {
    const name = /^remote\.(.+)\.(?:push)?url$/.exec(key)?.[1];
    if (name && value && !PARENT_REMOTES.includes(name)) addToGroup(urls, name, plainRemote(value));
  }
  return urls.get('origin') ?? (urls.size === 1 ? [...urls.values()].flat() : []);
}
