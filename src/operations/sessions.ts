import { sessionsSchema, showSchema } from '../browse/request.ts';
import { listSessions } from '../browse/sessions.ts';
import { showSession } from '../browse/show.ts';
import type { SessionsData, SessionsInput, ShowData, ShowInput } from '../browse/types.ts';
import { parseShape, wholeNumber } from '../contract/validation.ts';
import type { RecallOptions } from '../project/environment.ts';
import { checkListing } from '../search/request.ts';
import { withHealth } from './answer.ts';

const SESSIONS_PAGE = 20;
const TURNS_PAGE = 50;

/** One page of the project's past sessions, newest first. */
export async function sessions(input: SessionsInput = {}, options: RecallOptions = {}): Promise<SessionsData> {
  const { offset = 0, limit = SESSIONS_PAGE, ...keys } = parseShape(sessionsSchema, input, 'request');
  const search = checkListing({ ...keys, limit });
  wholeNumber('offset', offset, 0);
  return withHealth(options, (index) => listSessions(index, search, offset));
}

/** One page of a session, in order, and the command that resumes it. */
export async function show(input: ShowInput, options: RecallOptions = {}): Promise<ShowData> {
  const { offset = 0, limit = TURNS_PAGE, ...keys } = parseShape(showSchema, input, 'request');
  const search = checkListing({ ...keys, limit });
  wholeNumber('offset', offset, 0);
  return withHealth(options, (index) => showSession(index, search, offset));
}
