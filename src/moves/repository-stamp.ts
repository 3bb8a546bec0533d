import { join } from 'node:path';
import type { Environment } from '../project/environment.ts';
import { quietList, quietStat } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { findProgram } from '../project/project.ts';
import { stampOf } from '../readers/files.ts';
import { shortHash } from '../text/hash.ts';

const GIT_FILES = [
  ...['config', 'HEAD', 'logs/HEAD', 'FETCH_HEAD', 'packed-refs', 'refs/heads', 'refs/remotes', 'reftable', 'shallow'],
  ...['opencode', 'kilo', 'mimocode-project-id'],
];

/** A value that changes with what stands at any of these paths. */
export const stampOfPaths = (paths: string[]): string =>
  shortHash(
    ...paths.map((path) => {
      const stats = quietStat(path);
      return stats ? stampOf(stats) : '';
    }),
  );

/** A value that changes when a repository gains or loses a commit or a remote. It starts no process. */
export function repositoryStamp(project: Project, environment: Environment): string {
  if (!project.repository) return '';
  const { commonDir } = project.repository;
  const objects = join(commonDir, 'objects');
  const paths = [
    ...GIT_FILES.map((name) => join(commonDir, name)),
    ...quietList(objects).map((name) => join(objects, name)),
  ];
  return shortHash(project.mainRoot, findProgram('git', environment, project) ?? '', stampOfPaths(paths));
}
