import { basename } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { quietStat } from '../../project/paths.ts';
import type { Wanted } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';

/** Stands for the directory of a memory that holds in every project. */
export const EVERYWHERE = '';

const PATH = /^(?:\/|[A-Za-z]:[/\\]|\\\\)/;
const SEPARATOR = /`|"|\bcwd=|[,|] ?| (?:and|or|plus|\+) | \(/;
const GENERAL = /^(?:(?:any|every)(?:where)?|all|(?:global|general)(?:ly)?|cross|none|n\/a|\*+)$/;
/** Words that can stand beside a general one without narrowing it, as in `any working directory`. */
const UNSPECIFIC =
  /^(?:(?:project|repo|checkout|worktree|workspace|workflow|folder|dir|path|cwd|task|session)s?|(?:reposit|direct)or(?:y|ies)|working|local|git|across|in|and|or)$/;

/**
 * The directory for which a memory is asked for, `EVERYWHERE`, or nothing if it is another project's.
 * A model writes `cwd`: it is a path, several, or a description.
 */
export function resolveAppliesTo(scan: Scan, cwd: string, wanted: Wanted): string | undefined {
  const parts = SEPARATOR.test(cwd) && !quietStat(cwd) ? cwd.split(SEPARATOR) : [cwd];
  const paths = parts.map((part) => extractPath(scan, part)).filter((path) => PATH.test(path));
  if (paths.length > 0) return paths.find(wanted);
  if (!cwd || isWhollyGeneral(cwd)) return EVERYWHERE;
  const { mainRoot } = scan.project;
  const words = cwd.toLowerCase().split(/[\s`",()]+/);
  if (words.includes(basename(mainRoot).toLowerCase())) return mainRoot;
  return scan.allProjects ? cwd : undefined;
}

// `all projects` is general. `global-payments` and `all checkouts of the bank repo` only start that way.
function isWhollyGeneral(cwd: string): boolean {
  const words = cwd.toLowerCase().match(/\bn\/a\b|[^\s`"'(),./-]+/g) ?? [];
  return words.some((word) => GENERAL.test(word)) && words.every((word) => GENERAL.test(word) || UNSPECIFIC.test(word));
}

// Words may follow a path, and a path may hold spaces: the longest reading that exists is taken.
// A star at its end stands for any folder whose name starts so.
function extractPath({ environment, project }: Scan, part: string): string {
  const spelled = part.trim().replace(/^(?:\$HOME|\$\{HOME\}|%USERPROFILE%)(?=[/\\]|$)/, '~');
  const path = expandHome(spelled, environment).replace(/(?<=.)[/\\]\*{0,2}$/, '');
  if (PATH.test(path) && path.endsWith('*')) {
    const start = path.replace(/\*{1,2}$/, '');
    return project.roots.find((root) => root.startsWith(start)) ?? start;
  }
  if (!PATH.test(path) || !path.includes(' ')) return path;
  for (let end = path.length; end > 0; end = path.lastIndexOf(' ', end - 1)) {
    if (quietStat(path.slice(0, end))) return path.slice(0, end);
  }
  return path;
}
