import { basename, join } from 'node:path';
import { birthOf, isInside, realPath, relativePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import type { Unit } from '../sources/source.ts';

/** History that was recorded in or under one folder, and belongs to another now. */
export interface Move {
  from: string;
  to: string;
  /** All that was recorded there moves, the agents' memory included. Otherwise only the exceptions do. */
  isWhole: boolean;
  /** The ids of the sessions that stay behind in a whole move, or that go along in any other. */
  exceptions: string[];
  /** Another project has had the folder since, so only what is known to be older moves. */
  isTaken?: boolean;
}

/** The time for which a folder was the project's, where other projects have had it too. */
export interface Tenancy {
  path: string;
  since?: number | undefined;
  until?: number | undefined;
}

/** The same project, which now also holds what these moves bring to it. */
export function followMoves(project: Project, moves: Move[], tenancies: Tenancy[] = []): Project {
  if (moves.length === 0 && tenancies.length === 0) return project;
  const innermostFirst = moves.toSorted((a, b) => b.from.length - a.from.length);
  const known = new Map<string, Move[]>();

  // The innermost folder decides, and the project's own folders have not moved.
  function movesAround(directory: string): Move[] {
    let found = known.get(directory);
    if (!found) {
      const around = innermostFirst.filter(({ from }) => isUnder(from, directory));
      const from = around[0]?.from ?? '';
      const isOwn = project.roots.some((root) => root.length >= from.length && isUnder(root, directory));
      found = isOwn ? [] : around.filter((move) => move.from === from);
      known.set(directory, found);
    }
    return found;
  }

  // A folder may have moved several times. Moves that lead in a circle end when each has had its turn.
  function today(recorded: string, session = ''): string {
    let directory = recorded;
    for (let step = 0; step < moves.length; step++) {
      const move = movesAround(directory).find(
        ({ isWhole, exceptions, isTaken }) => isWhole !== exceptions.includes(session) && (session || !isTaken),
      );
      if (!move) break;
      directory = join(move.to, directory.slice(move.from.length).replaceAll('\\', '/'), '.');
    }
    return directory;
  }

  const wasOthers: Project['wasOthers'] = (directory, time) =>
    tenancies.some(({ path, since = 0, until = Number.POSITIVE_INFINITY }) => {
      // The project may have moved into a folder under its former one.
      const isLeft = !project.roots.some(
        (root) => root.length > path.length && isUnder(root, directory) && !isUnder(project.mainRoot, path),
      );
      return isUnder(path, directory) && isLeft && (time() < since || time() >= until);
    });

  const locate: Project['locate'] = (directory) => project.locate(today(directory));
  const candidates = moves.flatMap(({ from, to }) => [
    from,
    // A folder of projects may have moved as one.
    ...project.roots
      .filter((root) => isInside(realPath(to), root))
      .map((root) => join(from, relativePath(realPath(to), root))),
  ]);
  const formerRoots = [...new Set(candidates)].filter((root) => today(root) !== root && locate(root) === 'inside');
  return {
    ...project,
    roots: [...project.roots, ...formerRoots],
    formerRoots,
    today,
    locate,
    wasOthers,
    hasMovedInPart: (directory) =>
      movesAround(directory).some(({ isWhole, exceptions, isTaken }) => (isWhole ? isTaken : exceptions.length > 0)),
  };
}

/** Whether a recorded path is `folder` or lies under it. Both may be spelled for another system. */
export const isUnder = (folder: string, path: string): boolean =>
  path.startsWith(folder) && /^(?:[/\\]|$)/.test(path.slice(folder.length, folder.length + 1));

/** The containers of any number of projects may be mounted at a path such as /workspace or /app. */
export const isMountPoint = (path: string): boolean => /^\/[^/]+\/?$/.test(path);

/** When a session began on this machine. Not every log says, and a database is older than most of its sessions. */
export const startOf = ({ created = 0, path }: Pick<Unit, 'created' | 'path'>): number =>
  Math.max(created, birthOf(path));

/** A folder that is gone, with the number of its sessions that no repository adopted. */
export type LeftBehind = [directory: string, sessions: number];

export interface VanishedFolder {
  path: string;
  sessions: number;
  /** The line under `former_paths` that would bring its sessions to this project. */
  setting: string;
}

// JSON's quoting is YAML's too.
const asYaml = (path: string): string => (/^\/[\w./-]*$/.test(path) ? path : JSON.stringify(path));

/** The former folders that no setting names, as lines under `former_paths`. */
export const adoptedFolders = ({
  project,
  settings,
}: {
  project: Project;
  settings: { formerPaths: Move[] };
}): string[] =>
  project.formerRoots
    .filter((root) => !settings.formerPaths.some(({ from }) => isUnder(from, root)))
    .map((root) => `${asYaml(root)}: ${asYaml(project.today(root))}`);

/** The vanished folders that hold sessions, each with those below it. One with the project's name comes first. */
export function vanishedFolders({ vanished, project }: { vanished: LeftBehind[]; project: Project }): VanishedFolder[] {
  const folders: VanishedFolder[] = [];
  for (const [path, sessions] of vanished.toSorted(([a], [b]) => a.length - b.length || (a < b ? -1 : 1))) {
    const outer = folders.find((folder) => isUnder(folder.path, path));
    if (outer) outer.sessions += sessions;
    else folders.push({ path, sessions, setting: `${asYaml(path)}: ${asYaml(project.mainRoot)}` });
  }
  const isNamesake = ({ path }: VanishedFolder): number => Number(basename(path) === basename(project.mainRoot));
  return folders.sort((a, b) => isNamesake(b) - isNamesake(a) || b.sessions - a.sessions);
}
