import type { Index } from '../index/open.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { memoryOf } from './memory-of.ts';
import { checkSearch } from './request.ts';
import { rank } from './search.ts';

/** How much memory bears on a prompt. */
export interface Bearing {
  /** Notes, decision records and other saved memories. */
  saved: number;
  /** Past sessions. */
  sessions: number;
  commits: number;
}

/** A prompt with fewer words that are no stop words is a chore or a reply: "run the tests", "yes". */
const FEWEST_WORDS = 3;
/** A long prompt says what it wants at its start. The rest is mostly pasted. */
const MOST_WORDS = 24;
const HITS_TO_CHECK = 10;

/** The distinct stems of a text's words, without stop words, each with one word that has it. */
export function wordsByStem(text: string): Map<string, string> {
  return new Map(tokenize(text).flatMap(({ word }) => (isStopWord(word) ? [] : [[stemOf(word), word]])));
}

/** Counts the best hits that hold a fair share of the prompt's words. Gives nothing if there is none. */
export async function bearingOf(index: Index, prompt: string): Promise<Bearing | undefined> {
  const words = [...wordsByStem(prompt)].slice(0, MOST_WORDS);
  if (words.length < FEWEST_WORDS) return undefined;
  const query = words.map(([, word]) => word.slice(0, 30)).join(' ');
  const { hits } = await rank(index, checkSearch({ query, limit: HITS_TO_CHECK }));
  const needed = Math.max(2, Math.min(5, Math.ceil(words.length * 0.4)));
  const bearing = hits.filter(({ row }) => {
    const { title, content } = memoryOf(index, row);
    const held = wordsByStem(`${title}\n${content}`);
    return words.filter(([stem]) => held.has(stem)).length >= needed;
  });
  if (!bearing.length) return undefined;
  const facets = bearing.map(({ row }) => index.corpus.facet(row));
  const history = facets.filter(({ kind }) => kind === 'turn' || kind === 'digest');
  return {
    saved: facets.filter(({ kind }) => kind === 'memory').length,
    sessions: new Set(history.map(({ session }) => session)).size,
    commits: facets.filter(({ kind }) => kind === 'commit').length,
  };
}
