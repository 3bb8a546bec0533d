import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { findProgram } from '../../project/project.ts';
import type { Scan } from '../../sources/source.ts';
import { asArray } from '../jsonl/fields.ts';
import type { SqlRow } from './sql.ts';

/** Opens a database by its URI, runs `setup`, and gives the rows of each statement. Throws SQLite's own message. */
export type Backend = (uri: string, setup: string, statements: string[]) => Promise<SqlRow[][]>;

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { all(): { line: string }[] };
  close(): void;
}

interface SqliteModule {
  DatabaseSync: new (uri: string, options: { readOnly: true }) => Connection;
}

/** Whether this version's `node:sqlite` takes URIs. An earlier one would take a URI for the name of a file. */
export function opensUris(nodeVersion: string): boolean {
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number);
  return major > 23 || (major === 23 && minor >= 10) || (major === 22 && minor >= 15);
}

// Loading the module announces, on stderr, that it is experimental.
function loadQuietly(): SqliteModule | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite') as SqliteModule | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

const queryRows = (connection: Connection, sql: string): SqlRow[] =>
  connection
    .prepare(`WITH result(line) AS (${sql}) SELECT line FROM result`)
    .all()
    .map(({ line }) => asArray(JSON.parse(line)));

/** The back end on `node:sqlite`, if this Node has a usable one. */
export function builtinBackend(): Backend | undefined {
  const sqlite = opensUris(process.versions.node) ? loadQuietly() : undefined;
  if (!sqlite) return undefined;
  return async (uri, setup, statements) => {
    const connection = new sqlite.DatabaseSync(uri, { readOnly: true });
    try {
      connection.exec(setup);
      return statements.map((sql) => queryRows(connection, sql));
    } finally {
      connection.close();
    }
  };
}

const TIMEOUT_MS = 120_000;
const LARGEST_OUTPUT = 500_000_000;
const END_OF_ROWS = 'end';
const FLAGS = ['-init', devNull, '-batch', '-bail', '-readonly', '-list', '-noheader'];

// Rows are JSON lists, one a line; any other line is the answer of a pragma.
function parseOutput(output: string): SqlRow[][] {
  const results: SqlRow[][] = [];
  let rows: SqlRow[] = [];
  for (const line of output.split('\n')) {
    if (line.startsWith('[')) rows.push(asArray(JSON.parse(line)));
    if (!line.startsWith(END_OF_ROWS)) continue;
    results.push(rows);
    rows = [];
  }
  return results;
}

/** The back end on the `sqlite3` program, which runs with no start-up file and none of the caller's environment. */
export function programBackend({ environment, project }: Pick<Scan, 'environment' | 'project'>): Backend | undefined {
  const program = findProgram('sqlite3', environment, project);
  if (!program) return undefined;
  return async (uri, setup, statements) => {
    const { execa } = await import('execa');
    const { failed, timedOut, cause, stdout, stderr } = await execa(program, [...FLAGS, uri], {
      input: [setup, ...statements.map((sql) => `${sql};\nSELECT '${END_OF_ROWS}';`), ''].join('\n'),
      cwd: dirname(program),
      env: { SystemRoot: environment.variables.SystemRoot },
      extendEnv: false,
      timeout: TIMEOUT_MS,
      maxBuffer: LARGEST_OUTPUT,
      reject: false,
    });
    const results = failed ? [] : parseOutput(stdout);
    if (results.length === statements.length) return results;
    const complaint = stderr.split('\n')[0]?.replace(/^.*?error(?: near line \d+)?: (?:in prepare, )?/i, '');
    if (complaint) throw new Error(complaint);
    throw cause ?? new Error(`${program} ${timedOut ? 'took too long' : 'gave no answer'}`);
  };
}
