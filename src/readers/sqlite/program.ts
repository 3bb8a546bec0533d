import type { ExecFileException } from 'node:child_process';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { findProgram } from '../../project/project.ts';
import type { Scan } from '../../sources/source.ts';
import type { Backend, SqlRow } from './sql.ts';

const TIMEOUT_MS = 120_000;
const LARGEST_OUTPUT = 500_000_000;
const END_OF_ROWS = 'end';
const FLAGS = ['-init', devNull, '-batch', '-bail', '-readonly', '-list', '-noheader'];

type Surroundings = Pick<Scan, 'environment' | 'project'>;

interface Outcome {
  error: ExecFileException | null;
  stdout: string;
  stderr: string;
}

// Rows are JSON lists, one a line; any other line is the answer of a pragma.
function parseOutput(output: string): SqlRow[][] {
  const results: SqlRow[][] = [];
  let rows: SqlRow[] = [];
  for (const line of output.split('\n')) {
    if (line.startsWith('[')) rows.push(JSON.parse(line) as SqlRow);
    if (!line.startsWith(END_OF_ROWS)) continue;
    results.push(rows);
    rows = [];
  }
  return results;
}

function describeFailure(program: string, error: ExecFileException | null, stderr: string): string {
  const complaint = stderr.split('\n')[0]?.replace(/^.*?error(?: near line \d+)?: (?:in prepare, )?/i, '');
  if (complaint) return complaint;
  if (error?.killed) return `${program} took too long`;
  return typeof error?.code === 'string' ? error.message : `${program} gave no answer`;
}

/** The back end on the `sqlite3` program, which runs with no start-up file and none of the caller's environment. */
export async function programBackend(surroundings: Surroundings): Promise<Backend | undefined> {
  const program = findProgram('sqlite3', surroundings.environment, surroundings.project);
  if (!program) return undefined;
  // Every call inside opencode comes here, and execa takes longer to load than most queries take to run.
  const { execFile } = await import('node:child_process');
  const { SystemRoot } = surroundings.environment.variables;
  const options = {
    cwd: dirname(program),
    env: { SystemRoot },
    timeout: TIMEOUT_MS,
    maxBuffer: LARGEST_OUTPUT,
    windowsHide: true,
  };
  return async (uri, setup, statements) => {
    const { error, stdout, stderr } = await new Promise<Outcome>((resolve) => {
      const { stdin } = execFile(program, [...FLAGS, uri], options, (error, stdout, stderr) =>
        resolve({ error, stdout, stderr }),
      );
      // A program that fails stops reading, and says why on stderr.
      stdin?.on('error', () => {});
      stdin?.end([setup, ...statements.map((sql) => `${sql};\nSELECT '${END_OF_ROWS}';`), ''].join('\n'));
    });
    const results = error ? [] : parseOutput(stdout);
    if (results.length === statements.length) return results;
    throw new Error(describeFailure(program, error, stderr));
  };
}
