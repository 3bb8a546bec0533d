import TinyQueue from 'tinyqueue';
import { ROLES } from '../../contract/roles.ts';
import { piecesFrom } from '../../memory/visibility.ts';
import type { RowTest } from '../filter.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { type ListPlace, NearCopies } from './near-copies.ts';
import type { Standing } from './standing.ts';

type Limits = Pick<Search, 'limit' | 'perSession' | 'literal'>;

/** Each role's quota is a number of places among this many. */
const QUOTA_PLACES = 10;

/** The rows that earn a place in a search's list, in order. Rows past a quota only fill places that would stay empty. */
export function pick(
  { corpus, twins }: Searcher,
  standing: Standing,
  passes: RowTest,
  { limit, perSession, literal }: Limits,
): ListPlace[] {
  const queue = new TinyQueue([...standing.rows], standing.compare);
  const front: ListPlace[] = [];
  const fillers: ListPlace[] = [];
  const shown = new Set<number>();
  const copies = new NearCopies(corpus, (row) => standing.scoreOf(row).query_share);
  const counts = new Map<string, number>();
  const countOf = (key: string): number => counts.get(key) ?? 0;
  const isSessionFull = (row: number): boolean =>
    corpus.facet(row).kind === 'turn' && countOf(`s${corpus.facet(row).session}`) >= perSession;

  // The search goes on a little past a full list, for later copies of what is in it.
  let spare = WEIGHTS.rowsPastList;
  for (let scored = queue.pop(); scored !== undefined && (front.length < limit || spare-- > 0); scored = queue.pop()) {
    const { kind, role } = corpus.facet(scored);
    const [entry] = piecesFrom(corpus, scored);
    const [ofRole, ofEntry, ofText] = [`r${role}`, `e${entry}`, `t${corpus.textHash(scored)} ${corpus.piece(scored)}`];
    const tens = Math.ceil((front.length + 1) / QUOTA_PLACES);
    const ofVoice = ROLES[role].isPersons || role === 'saved' ? 'person' : 'agent';
    const isFiller =
      (ofVoice === 'agent' && countOf(ofVoice) >= (QUOTA_PLACES - WEIGHTS.keptPlaces) * tens) ||
      countOf(ofRole) >= ROLES[role].places * tens ||
      countOf(ofEntry) >= WEIGHTS.piecesInFront ||
      (kind === 'turn' && countOf(ofText) > 0);
    if (isSessionFull(scored) || (isFiller && fillers.length >= limit)) continue;
    const row = twins.chooseShown(scored, passes);
    if (shown.has(row) || isSessionFull(row)) continue;
    const place = { row, scored };
    // A literal search is asked for every place where its text stands, and nobody saves a memory twice by chance.
    const novelty = literal || kind === 'memory' ? 'new' : copies.add(place);
    if (novelty === 'repeat') continue;
    shown.add(row);
    const keys = [
      ofEntry,
      ofText,
      ...(isFiller || novelty === 'revision' ? [] : [ofRole, ofVoice]),
      ...(kind === 'turn' ? [`s${corpus.facet(row).session}`] : []),
    ];
    for (const key of keys) counts.set(key, countOf(key) + 1);
    if (novelty === 'new') (isFiller ? fillers : front).push(place);
  }
  return [...front, ...fillers].slice(0, limit);
}
