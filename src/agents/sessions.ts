// Which sessions are running, and how a person gets back into one.
import type { Variables } from '../project/environment.ts';
import { oneLine, singleQuoted } from '../text/display.ts';
import { AGENTS, findAgent } from './all.ts';

/** The agents from inside which this call comes, as far as they have left a sign. */
export function runningAgents(variables: Variables): string[] {
  const signed = AGENTS.filter(({ sessions: { markers = [], idVariables = [] } }) =>
    [...markers, ...idVariables].some((name) => variables[name]),
  );
  return signed.map(({ name }) => name).filter((name) => !signed.some(({ sessions }) => sessions.forkOf === name));
}

/** The sessions that an agent's variables name as running. */
export const runningSessions = (agent: string, variables: Variables): string[] =>
  (findAgent(agent)?.sessions.idVariables ?? []).flatMap((name) => variables[name] || []);

/** The words of the agent's own command to resume a session, if it has one. `path` is the session's file. */
export function resumeWords(agent: string, session: string, path = ''): string[] | undefined {
  const { resume, cannotResume } = findAgent(agent)?.sessions ?? {};
  return cannotResume?.test(path) ? undefined : resume?.split(' ').concat(session);
}

/** The same as a line for a shell. An id that could be read as an option, or cannot be quoted safely, gives none. */
export function resumeCommand(agent: string, session: string, path: string): string | undefined {
  if (/^\w[\w.-]*$/.test(session)) return resumeWords(agent, session, path)?.join(' ');
  // Windows' shells share no way to quote, and fish reads a backslash within single quotes.
  const canQuote = process.platform !== 'win32' && !/^-|\\/.test(session) && oneLine(session) === session;
  return canQuote ? resumeWords(agent, singleQuoted(session), path)?.join(' ') : undefined;
}
