import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { findProgram } from '../../project/programs.ts';
import type { Scan } from '../source.ts';
import type { Backend, SqlRow } from './sql.ts';

const TIMEOUT_MS = 120_000;
const LARGEST_OUTPUT = 500_000_000;
const END_OF_ROWS = 'end';

type Surroundings = Pick<Scan, 'environment' | 'project'>;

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

/** The back end on the `sqlite3` program, which runs with no start-up file and none of the caller's environment. */
export async function programBackend(surroundings: Surroundings): Promise<Backend | undefined> {
  const program = findProgram('sqlite3', surroundings.environment, surroundings.project);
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
