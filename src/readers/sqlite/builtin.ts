import type { Backend, SqlRow } from './sql.ts';

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { all(): Record<string, string>[] };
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
    .map(({ line }) => JSON.parse(line as string) as SqlRow);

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
