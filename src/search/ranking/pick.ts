// Fills a list from the best rows: within quotas, with one place for copies, and with successors first.
import { ROLES } from '../../contract/roles.ts';
import { type Corpus, piecesFrom } from '../../index/corpus.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import type { RowTest } from '../types.ts';
import { WEIGHTS } from '../weights.ts';
import type { Standing } from './standing.ts';

/** A place in the list. `row` is shown; `scored` earned the place, and is a copy of it if that matched better. */
interface ListPlace {
  row: number;
  scored: number;
}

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
  for (const scored of standing.bestFirst()) {
    if (front.length >= limit && spare-- === 0) break;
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

// All but white space, punctuation and symbols. A pattern of Unicode's letters would take milliseconds to compile.
const WORD = /[0-9a-z\u00c0-\u1fff\u2c00-\u2fff\u3040-\ufdff\uff21-\uffdc]+/g;

interface Text {
  place: ListPlace;
  /** The row that first held the place. */
  row: number;
  share: number;
  /** They are read only when another text has the same share and a like length. */
  words?: Set<string>;
}

/**
 * Gives texts that are nearly the same one place, as a reposted summary or the revisions of a plan are. The latest is
 * shown, since it may correct the others. Texts that hold different shares of the query differ where it matters.
 */
class NearCopies {
  private readonly corpus: Corpus;
  private readonly shareOf: (row: number) => number;
  private readonly listed: Text[] = [];

  constructor(corpus: Corpus, shareOf: (row: number) => number) {
    this.corpus = corpus;
    this.shareOf = shareOf;
  }

  /** Says whether a text is new to the list, has taken over the place of its copy, or only repeats one. */
  add(place: ListPlace): 'new' | 'revision' | 'repeat' {
    const text = { place, row: place.row, share: this.shareOf(place.scored) };
    const copy = this.listed.find((other) => this.areAlike(text, other));
    if (!copy) {
      this.listed.push(text);
      return 'new';
    }
    if (!this.revises(place.row, copy.place.row)) return 'repeat';
    copy.place.row = place.row;
    return 'revision';
  }

  private areAlike(text: Text, other: Text): boolean {
    const lengths = [this.corpus.wordCount(text.row), this.corpus.wordCount(other.row)];
    if (text.share !== other.share || Math.min(...lengths) < Math.max(...lengths) * WEIGHTS.lengthOfCopy) return false;
    const [words, others] = [this.readWords(text), this.readWords(other)];
    // In a short text, one other word or number is another fact.
    return (
      Math.min(words.size, others.size) >= WEIGHTS.fewestWordsOfCopy && sharedShare(words, others) >= WEIGHTS.nearCopy
    );
  }

  private readWords(text: Text): Set<string> {
    text.words ??= new Set(this.corpus.stored(text.row).content.toLowerCase().match(WORD));
    return text.words;
  }

  // A text of a lesser role only passes the other on, as the command that posts a reply does.
  private revises(row: number, other: number): boolean {
    if (this.corpus.textHash(row) === this.corpus.textHash(other)) return false;
    const later = this.corpus.time(row) - this.corpus.time(other) || this.corpus.order(row) - this.corpus.order(other);
    return later > 0 && ROLES[this.corpus.traits(row).role].weight >= ROLES[this.corpus.traits(other).role].weight;
  }
}

function sharedShare(words: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of words) if (other.has(word)) shared++;
  return shared / Math.max(words.size, other.size);
}

/** Bounds the walk through a repository whose notes supersede one another by the thousand. */
const MOST_LINKS = 1000;

/**
 * Puts each memory's successors before it, the latest first. Of a long chain that does not match, only the next link
 * and the last come along. In a cycle the best match ends up last.
 */
export function withSuccessors(
  searcher: Searcher,
  places: ListPlace[],
  standing: Standing,
  filter: () => RowTest,
): ListPlace[] {
  const list: ListPlace[] = [];
  const seen = new Set<number>();
  let passes: RowTest | undefined;

  function placeOf(entry: number | undefined): ListPlace[] {
    passes ??= filter();
    const [best] = entry === undefined ? [] : piecesFrom(searcher.corpus, entry).filter(passes).sort(standing.compare);
    if (best === undefined) return [];
    const row = searcher.twins.chooseShown(best, passes);
    return [places.find((other) => other.row === row) ?? { row, scored: best }];
  }

  function add(place: ListPlace, isNext: boolean): void {
    if (seen.has(place.row) || seen.size > MOST_LINKS) return;
    seen.add(place.row);
    const isListed = places.includes(place);
    const successors = searcher.successors.find(place.row).flatMap(({ row }) => placeOf(row));
    for (const successor of successors) add(successor, isListed);
    if (isListed || isNext || !successors.length) list.push(place);
  }

  for (const place of places) add(place, false);
  return [...new Set([...list, ...places])];
}
