import { accessSync, constants, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside, realPath } from '../../project/paths.ts';
import type { Scan } from '../source.ts';
import type { Backend, Row } from './sql.ts';

const PROGRAM = process.platform === 'win32' ? 'sqlite3.exe' : 'sqlite3';
const TIMEOUT_MS = 120_000;
const LARGEST_OUTPUT = 500_000_000;
const END_OF_ROWS = 'end';

type Surroundings = Pick<Scan, 'environment' | 'project'>;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

// The home folder or a drive, when it is the project, also holds the user's own programs.
function untrustedFolders({ environment, project }: Surroundings): string[] {
  const home = realPath(environment.home);
  return project.roots.filter((root) => root !== home && root !== dirname(root));
}

/** The first `sqlite3` on the PATH that the project cannot have supplied. */
export function findProgram(surroundings: Surroundings): string | undefined {
  const { PATH, Path } = surroundings.environment.variables;
  const untrusted = untrustedFolders(surroundings);
  const isTrusted = (path: string): boolean => !untrusted.some((root) => isInside(root, realPath(path)));
  return (PATH ?? Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, PROGRAM))
    .find((path) => isProgram(path) && isTrusted(dirname(path)) && isTrusted(path));
}

// Rows are JSON lists, one a line; any other line is the answer of a pragma.
function parseOutput(output: string): Row[][] {
  const results: Row[][] = [];
  let rows: Row[] = [];
  for (const line of output.split('\n')) {
    if (line.startsWith('[')) rows.push(JSON.parse(line) as Row);
    if (!line.startsWith(END_OF_ROWS)) continue;
    results.push(rows);
    rows = [];
  }
  return results;
}

/** The back end on the `sqlite3` program, which runs with no start-up file and none of the caller's environment. */
export async function programBackend(surroundings: Surroundings): Promise<Backend | undefined> {
  const program = findProgram(surroundings);
  if (!program) return undefined;
  const { execa } = await import('execa');
  const { SystemRoot } = surroundings.environment.variables;
  return async (uri, setup, statements) => {
    const result = await execa(program, ['-init', devNull, '-batch', '-bail', '-readonly', '-list', '-noheader', uri], {
      input: [setup, ...statements.map((sql) => `${sql};\nSELECT '${END_OF_ROWS}';`), ''].join('\n'),
      cwd: dirname(program),
      env: { SystemRoot },
      extendEnv: false,
      timeout: TIMEOUT_MS,
      maxBuffer: LARGEST_OUTPUT,
      reject: false,
    });
    const results = result.failed ? [] : parseOutput(result.stdout);
    if (results.length === statements.length) return results;
    const complaint = result.stderr?.split('\n')[0]?.replace(/^.*?error(?: near line \d+)?: (?:in prepare, )?/i, '');
    throw new Error(complaint || result.shortMessage || `${program} gave no answer`);
  };
}
