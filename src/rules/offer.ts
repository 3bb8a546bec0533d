import { DAY_MS } from '../contract/limits.ts';
import { RecentValues } from '../index/cache/values.ts';
import { countSessions } from '../search/failures.ts';
import type { Searcher } from '../search/searcher.ts';
import { listOwnPrompts } from './remarks.ts';

// Nobody asks for a review that they have never heard of, and nobody wants to hear of it every day.

/** A review is worth its minutes after this many new prompts, in this many sessions. */
const FEWEST_PROMPTS = 100;
const FEWEST_SESSIONS = 10;
const QUIET_MS = 30 * DAY_MS;

const OFFERS = new RecentValues<number>('review-offer', 365 * DAY_MS, Number.isFinite);
const KEY = 'last';

/** A line for the brief, if the person has said much since it was last given and since they last saved a learned rule. */
export function offerReview({ corpus, cacheFolders }: Searcher): string[] {
  const now = Date.now();
  const offered = OFFERS.find(cacheFolders, KEY) ?? 0;
  if (now - offered < QUIET_MS) return [];
  const notes = corpus.units.filter(({ source }) => source === 'notes').flatMap((unit) => corpus.rowsOf(unit)[0] ?? []);
  const learned = notes.filter((row) => corpus.stored(row).evidence).map((row) => corpus.time(row) || 0);
  const since = Math.max(offered, ...learned);
  const prompts = listOwnPrompts(corpus).filter((row) => corpus.time(row) > since);
  const sessions = countSessions(corpus, prompts);
  if (prompts.length < FEWEST_PROMPTS || sessions < FEWEST_SESSIONS) return [];
  OFFERS.save(cacheFolders, KEY, now);
  // Where nothing can be saved, it would be said in every session.
  if (OFFERS.find(cacheFolders, KEY) !== now) return [];
  return [
    'Mention once, at a pause, that the person can ask "what do I keep telling you?" to turn what they repeat into rules.',
  ];
}
