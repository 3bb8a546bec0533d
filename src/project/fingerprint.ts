// What a project is known by once its folder has another path. Nothing that a repository commits can set it.
import { existsSync } from 'node:fs';
import { asArray, asFields, asString } from '../readers/jsonl/fields.ts';
import { shortHash } from '../text/hash.ts';
import { ifReadable, quietStat } from './paths.ts';
import type { Project } from './project.ts';
import { isOtherProject, ownRemotes } from './remotes.ts';
import { readFirstReflogLine } from './repository.ts';

export interface Fingerprint {
  path: string;
  /** The number and birth of its git folder, or of itself outside git. A move on one disk keeps both. */
  inode: string | undefined;
  /** A hash of the first line of its reflog, which a move to another disk keeps. */
  reflog: string | undefined;
  remotes: string[];
}

export function takeFingerprint({ mainRoot, repository }: Project): Fingerprint {
  const stats = quietStat(repository?.commonDir ?? mainRoot);
  const reflog = repository && readFirstReflogLine(repository);
  return {
    path: mainRoot,
    // Without its birth, the number could be that of a folder which was deleted.
    inode: stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : undefined,
    reflog: reflog ? shortHash(reflog) : undefined,
    remotes: (repository && ifReadable(() => ownRemotes(repository))) ?? [],
  };
}

export function parseFingerprint(stored: unknown): Fingerprint {
  const { path, inode, reflog, remotes } = asFields(stored);
  return {
    path: asString(path) ?? '',
    inode: asString(inode),
    reflog: asString(reflog),
    remotes: asArray(remotes).map(String),
  };
}

/** Whether both are of one copy of a project, and not of two clones. */
export const isSameCopy = (recorded: Fingerprint, own: Fingerprint): boolean =>
  (!!own.inode && own.inode === recorded.inode) ||
  (recorded.path === own.path && own.reflog === recorded.reflog && (!!own.reflog || !own.inode));

/** Whether `own` is the recorded copy, or takes its place. `wasReplaced` says that another project had this path then. */
export function isSameProject(recorded: Fingerprint, own: Fingerprint, wasReplaced: boolean): boolean {
  if (isSameCopy(recorded, own)) return true;
  const areBothKnown = own.remotes.length > 0 && recorded.remotes.length > 0;
  if (recorded.path === own.path)
    return !wasReplaced && (!areBothKnown || !own.remotes.every((each) => isOtherProject(each, recorded.remotes)));
  const isAlike =
    (own.reflog && own.reflog === recorded.reflog) || own.remotes.some((each) => recorded.remotes.includes(each));
  return isAlike && !existsSync(recorded.path);
}
