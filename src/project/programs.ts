import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from './environment.ts';
import { isInside, realPath } from './paths.ts';
import type { Project } from './project.ts';

/** The first program of this name on the PATH that the project cannot have supplied. */
export function findProgram(name: string, environment: Environment, { roots }: Project): string | undefined {
  const { PATH, Path } = environment.variables;
  // The home folder or a drive, when it is the project, also holds the user's own programs.
  const untrusted = roots.filter((root) => root !== realPath(environment.home) && root !== dirname(root));
  const isTrusted = (path: string): boolean => !untrusted.some((root) => isInside(root, realPath(path)));
  return (PATH ?? Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find((path) => isProgram(path) && isTrusted(dirname(path)) && isTrusted(path));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
