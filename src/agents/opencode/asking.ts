import type { Variables } from '../../project/environment.ts';
import { asNumber, asText, type SqlRow } from '../../readers/sqlite/sql.ts';
import { isRecallCommand } from '../../sessions/earlier-recalls.ts';
import { LONGEST_WAIT_MS } from '../../sessions/store.ts';
import { runningAgents, runningSessions } from '../sessions.ts';
import type { Catalog } from './catalog.ts';
import type { Owner } from './history.ts';

const JUST_STARTED_MS = 15_000;
// Some versions of opencode set no marker, so where no agent has left one, a call that has only just started counts.
function ownCalls(calls: RunningCall[], owner: Owner, variables: Variables): RunningCall[] {
  const running = runningAgents(variables);
  if (running.length > 0 && !running.includes(owner.source)) return [];
  const within = (age: number): RunningCall[] => calls.filter(({ time }) => Math.abs(Date.now() - time) < age);
  const fresh = within(JUST_STARTED_MS);
  if (fresh.length > 0 || running.length === 0) return fresh;
  return within(LONGEST_WAIT_MS)
    .sort((a, b) => b.time - a.time)
    .slice(0, 1);
}

/** The sessions that are running this very call. opencode 2.x names its own, and the others are told by time. */
export function callingSessions({ calls }: Catalog, owner: Owner, variables: Variables): string[] {
  const named = runningSessions(owner.source, variables);
  return named.length > 0 ? named : ownCalls(calls, owner, variables).map(({ session }) => session);
}

/** A recall call that the agent has started and not finished, with the time of its last sign of life. */
export interface RunningCall {
  session: string;
  time: number;
}

// No index leads to a running call, but it is always among the latest rows.
const latestRowsQuery = (table: string, count: number): string =>
  `${table}.rowid > (SELECT max(rowid) FROM ${table}) - ${count} AND instr(${table}.data, '"running"')`;

const runningTool = (json: string): string =>
  `json_extract(${json}, '$.type') = 'tool' AND json_extract(${json}, '$.state.status') = 'running'`;

/** By generation of the tables: the session, time, tool and command of each running tool call. */
export const runningCallQueries = {
  1: `SELECT json_array(session_id, time_updated, json_extract(data, '$.tool'), json_extract(data, '$.state.input.command'))
      FROM part WHERE ${latestRowsQuery('part', 500)} AND CASE WHEN json_valid(data) THEN ${runningTool('data')} END`,
  2: `SELECT json_array(session_id, time_updated, json_extract(value, '$.name'), json_extract(value, '$.state.input.command'))
      FROM session_message, json_each(CASE WHEN json_valid(data) THEN data ELSE '{}' END, '$.content') item
      WHERE ${latestRowsQuery('session_message', 200)} AND CASE item.type WHEN 'object' THEN ${runningTool('value')} END`,
};

// A tool of the MCP server is named after the server, then after itself.
const isRecallTool = (tool: string): boolean => /^(?:memory[-_])?recall[-_]/.test(tool);

export const findRecallCalls = (rows: SqlRow[]): RunningCall[] =>
  rows
    .filter(([, , tool, command]) => isRecallTool(asText(tool)) || isRecallCommand(asText(command)))
    .map(([session, time]) => ({ session: asText(session), time: asNumber(time) }));
