import {
  type Database,
  optionalColumn,
  readSchema,
  requireTables,
  type Tables,
} from '../../readers/sqlite/database.ts';
import { asNumber, asText, NO_ROWS, type SqlRow } from '../../readers/sqlite/sql.ts';
import { findRecallCalls, type RunningCall, runningCallQueries } from './asking.ts';

/** 1: `session`, `message` and `part`. 2: `session_v2` and `session_message`. */
export const GENERATIONS = [1, 2] as const;
export type Generation = (typeof GENERATIONS)[number];

export interface Session {
  id: string;
  generation: Generation;
  directory: string;
  created: number;
  updated: number;
  /** Missing outside git. */
  projectId?: string | undefined;
  isSubagent: boolean;
  parent?: string | undefined;
}

/** A session that MiMo copied from another tool's file. */
export interface Import {
  session: string;
  tool: string;
  path: string;
}

/** What a database holds, whichever project asks. It is cached, so it has no stored text. */
export interface Catalog {
  tables: Tables;
  sessions: Session[];
  /** The main checkout of each project id. */
  worktrees: [id: string, directory: string][];
  imports: Import[];
  calls: RunningCall[];
}

export const SESSION_TABLE = { 1: 'session', 2: 'session_v2' } as const;
export const MESSAGE_TABLES = { 1: ['message', 'part'], 2: ['session_message'] };
const TABLES = [
  'project',
  'session',
  'message',
  'part',
  'session_v2',
  'session_message',
  'external_import',
  'claude_import',
];
/** The table in which MiMo lists its imports. Early versions imported only from Claude Code. */
export const importTable = (tables: Tables): string | undefined =>
  ['external_import', 'claude_import'].find((name) => tables[name]);

function importQuery(tables: Tables): string {
  const table = importTable(tables);
  const tool = table === 'claude_import' ? `'cc'` : 'source';
  return table ? `SELECT json_array(session_id, ${tool}, source_path) FROM ${table}` : NO_ROWS;
}

function sessionQuery(tables: Tables, generation: Generation): string {
  const table = SESSION_TABLE[generation];
  const optional = ['time_created', 'parent_id', 'project_id', 'time_updated'].map((name) =>
    optionalColumn(tables, table, name),
  );
  return `SELECT json_array(id, ${generation}, directory, ${optional.join()}) FROM ${table}`;
}

// An old session may have no directory of its own.
function toSession(
  [id, generation, directory, created, parent, project, updated]: SqlRow,
  worktrees: Map<string, string>,
): Session {
  return {
    id: asText(id),
    generation: generation === 2 ? 2 : 1,
    directory: asText(directory) || (worktrees.get(asText(project)) ?? ''),
    created: asNumber(created),
    updated: asNumber(updated),
    projectId: /^[\da-f-]{36,64}$/.exec(asText(project))?.[0],
    isSubagent: asText(parent) !== '',
    parent: asText(parent) || undefined,
  };
}

function detectGenerations(database: Database, tables: Tables): Generation[] {
  const generations = GENERATIONS.filter((generation) => tables[SESSION_TABLE[generation]]);
  const newest = generations.at(-1) ?? 1;
  requireTables(database, tables, [SESSION_TABLE[newest], ...MESSAGE_TABLES[newest]]);
  return generations.filter((generation) => MESSAGE_TABLES[generation].every((name) => tables[name]));
}

/** Lists the sessions of all projects, reading none of their messages but the very latest. */
export async function readCatalog(database: Database): Promise<Catalog> {
  const { tables, blank } = await readSchema(database, TABLES);
  if (blank) return { tables, sessions: [], worktrees: [], imports: [], calls: [] };
  const generations = detectGenerations(database, tables);
  const [projects = [], imports = [], sessions = [], ...running] = await database.query(
    tables.project?.includes('worktree') ? 'SELECT json_array(id, worktree) FROM project' : NO_ROWS,
    importQuery(tables),
    generations.map((generation) => sessionQuery(tables, generation)).join(' UNION ALL '),
    ...generations.map((generation) => runningCallQueries[generation]),
  );
  const worktrees = new Map(projects.map(([id, worktree]) => [asText(id), asText(worktree)]));
  // An upgrade copies a session into the newer tables under the same id, and the newer copy comes later here.
  const byId = new Map(sessions.map((row) => [row[0], toSession(row, worktrees)]));
  return {
    tables,
    sessions: [...byId.values()].sort((a, b) => a.created - b.created || (a.id < b.id ? -1 : 1)),
    worktrees: [...worktrees],
    imports: imports.map(([id, tool, path]) => ({ session: asText(id), tool: asText(tool), path: asText(path) })),
    calls: findRecallCalls(running.flat()),
  };
}
