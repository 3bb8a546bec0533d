import { RecallError } from '../contract/errors.ts';
import type { Health } from '../contract/memory.ts';
import { invalid } from '../contract/validation.ts';
import { createFilter } from '../search/filter.ts';
import { joinPieces } from '../search/memory-of.ts';
import type { Search } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import {
  describeAbsence,
  describeAmbiguity,
  findSessions,
  matchSessionIds,
  type SessionRows,
} from '../search/sessions.ts';
import { resumeCommand } from '../sessions/hosts.ts';
import { describeSession, findLeadingRow } from './sessions.ts';
import type { ShowData } from './types.ts';

/** One page of a session's turns and digests, each whole, in order. */
export function showSession(
  searcher: Searcher,
  { filters, limit }: Search,
  offset: number,
): Omit<ShowData, keyof Health> {
  const { corpus } = searcher;
  const session = requireSession(searcher, filters.session as string);
  const passes = createFilter(searcher, { ...filters, session: session.id });
  const rows = session.rows.filter((row) => corpus.piece(row) <= 1 && passes(row));
  const end = offset + limit;
  return {
    session: describeSession(searcher, session),
    memories: rows.slice(offset, end).map((row) => joinPieces(searcher, row)),
    total: rows.length,
    offset,
    next_offset: end < rows.length ? end : null,
    resume: describeResume(searcher, session),
  };
}

function requireSession(searcher: Searcher, wanted: string): SessionRows {
  const ids = matchSessionIds(searcher, wanted);
  if (ids.length > 1) throw invalid(describeAmbiguity(wanted, ids));
  const [id] = ids;
  const [session] = id === undefined ? [] : findSessions(searcher, { session: id });
  if (session) return session;
  const { errors } = searcher.health;
  const [failure] = errors;
  if (id === undefined && failure) {
    const message = `That session may be in a store that fails. ${failure.message}`;
    throw new RecallError(failure.code, message, { session: wanted, errors });
  }
  const onlyNotes = `Session ${id} has saved memories but no turns. Use recall list --session to see them.`;
  throw new RecallError('MEMORY_NOT_FOUND', id ? onlyNotes : describeAbsence({ session: wanted }), { session: wanted });
}

// Where only a summary is left, the agent has nothing to resume.
function describeResume(searcher: Searcher, session: SessionRows): ShowData['resume'] {
  const row = findLeadingRow(searcher, session);
  const { source, unit } = searcher.corpus.unit(row);
  const command = searcher.corpus.facet(row).kind === 'turn' && resumeCommand(source, session.id, unit.path);
  return command ? { command, directory: unit.directory ?? null } : null;
}
