// Reads a query: what to look for, where that occurs, and which of its words are stored nowhere.
import { stemOf } from '../../text/stem.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { type Token, tokenize } from '../../text/tokens.ts';
import { WEIGHTS } from '../weights.ts';
import type { Found } from './bm25.ts';
import type { Lexicon } from './lexicon.ts';
import { type Occurrences, sequence, union } from './occurrences.ts';
import { compoundsEndingIn, otherEndings, respellings } from './stand-ins.ts';

/** One thing that a query asks for: a word, an identifier, or two characters of an unspaced script. */
export interface Concept {
  weight: number;
  found: Occurrences;
  /** The stored words in which it occurs, to show in a snippet. */
  words: readonly string[];
  /** Other, similar words, which count for less. */
  standIns: (Found & { words: string[] })[];
}

export interface Reading {
  tokens: Token[];
  /** Those that are stored nowhere are among them. */
  concepts: Concept[];
  /** Where each word or identifier of the query stands, in the query's order. */
  wholes: Occurrences[];
  /** Where the whole query stands as it was typed. */
  phrase: Occurrences;
  missing: string[];
  respelled: Record<string, string[]>;
}

const SHORTEST_PART_OF_CODE = 3;

/** Turns a query into what to look for. Words within `optional`, a span of the query, are never called missing. */
export async function readQuery(query: string, lexicon: Lexicon, optional?: [number, number]): Promise<Reading> {
  const tokens = tokenize(query);
  const groups = groupsOf(tokens);
  const telling = groups.filter((group) => !isFiller(group));
  const concepts = new Map<string, Concept>();
  const missing = new Set<string>();
  const respelled: Reading['respelled'] = {};
  const wholes: Occurrences[] = [];
  const seen = new Set<string>();

  for (const group of telling.length ? telling : groups) {
    const [{ start, word }] = group;
    const written = query.slice(start - markOf(group[0]).length, group.at(-1)?.end);
    if (seen.has(written)) continue;
    seen.add(written);
    const own = await conceptsOf(group, lexicon);
    const [whole, ...parts] = [...own.values()];
    if (!whole) continue;
    const isMissing = group[0].unspaced ? ![whole, ...parts].some(isFound) : !isFound(whole) && !areFound(parts);
    if (isMissing && !(optional && start >= optional[0] && start < optional[1])) {
      missing.add(written);
      const others = group.length === 1 ? await respellings(word, lexicon) : [];
      addStandIns(whole, others, WEIGHTS.otherSpelling, lexicon);
    }
    const standIns = whole.found.length ? [] : whole.standIns.flatMap(({ words }) => words);
    if (standIns.length) respelled[written] = standIns;
    for (const [key, concept] of own) if (concept.weight > (concepts.get(key)?.weight ?? 0)) concepts.set(key, concept);
    wholes.push(whole.found);
  }
  // One word is no phrase that a text could have or lack: `migration` must not bury a note on `Migrations`.
  const [only] = tokens.length === 1 ? tokens.filter(({ marked, parts }) => !marked && !parts.length) : [];
  const phrase = only ? lexicon.forms(only.word) : phraseOf(tokens, lexicon);
  return { tokens, concepts: [...concepts.values()], wholes, phrase, missing: [...missing], respelled };
}

/** Where the tokens stand one after the other, each in the very form that was typed. */
export function phraseOf(tokens: Token[], lexicon: Lexicon): Occurrences {
  const steps = tokens.map(({ word, marked, joined, unspaced }, position) => ({
    word: marked ?? word,
    position,
    joined: joined && !unspaced,
    // Rare words come first, so that long lists are seldom walked, and those of stop words seldom read.
    cost: isStopWord(word) ? Number.MAX_VALUE : lexicon.exact(marked ?? word).length,
  }));
  return sequence(
    steps.sort((a, b) => a.cost - b.cost),
    (word, soFar) => lexicon.exact(word, soFar),
  );
}

type Group = [Token, ...Token[]];

// An identifier, or a run of an unspaced script, is one group. Any other word is a group by itself.
function groupsOf(tokens: Token[]): Group[] {
  const groups: Group[] = [];
  for (const token of tokens) {
    if (token.joined) groups.at(-1)?.push(token);
    else groups.push([token]);
  }
  return groups;
}

const isFiller = ([first, second]: Group): boolean => !second && !first.marked && isStopWord(first.word);
const markOf = ({ word, marked = word }: Token): string => marked.slice(0, -word.length);
const isCode = (parts: string[]): boolean => parts.some((part) => /\d/.test(part));
const isVersion = (parts: string[]): boolean => parts.length > 1 && parts.every((part) => /^v?\d+$/.test(part));
const isFound = ({ found, standIns }: Concept): boolean => found.length > 0 || standIns.length > 0;
const areFound = (parts: Concept[]): boolean => parts.length > 0 && parts.every(isFound);

// The concepts of a group by their keys, the whole first.
async function conceptsOf(group: Group, lexicon: Lexicon): Promise<Map<string, Concept>> {
  const [first] = group;
  if (first.unspaced) return characterPairs(group, lexicon);
  const parts = group.flatMap(({ word, parts }) => (parts.length ? parts : word));
  if (parts.length === 1 && !first.marked)
    return new Map([[stemOf(first.word), await wordConcept(first.word, 1, lexicon)]]);

  const whole = await identifierConcept(group, parts, lexicon);
  const concepts = new Map([[markOf(first) + parts.join(' '), whole]]);
  // The pieces of a version or a ticket number say nothing by themselves.
  for (const part of new Set(isVersion(parts) ? [] : parts)) {
    if (isStopWord(part) || (isCode(parts) && part.length < SHORTEST_PART_OF_CODE)) continue;
    const concept = await wordConcept(part, WEIGHTS.identifierPart, lexicon);
    // `github` holds the parts of `GitHub`, though nothing in it shows where they meet.
    concept.found = union([concept.found, ...runOnsOf(group, parts, part).map((word) => lexicon.forms(word))]);
    concepts.set(stemOf(part), concept);
  }
  if (concepts.size > 1) whole.weight = WEIGHTS.identifier;
  return concepts;
}

// The single words in which a part can stand unmarked: its own token, and the whole identifier run together.
function runOnsOf(group: Group, parts: string[], part: string): string[] {
  const tokens = group.filter((token) => token.parts.includes(part)).map(({ word }) => word);
  return [...new Set([...tokens, parts.join('')])].filter((word) => word !== part);
}

async function wordConcept(word: string, weight: number, lexicon: Lexicon): Promise<Concept> {
  const concept = { weight, found: lexicon.forms(word), words: lexicon.formsOf(word), standIns: [] };
  addStandIns(concept, await otherEndings(word, lexicon), WEIGHTS.otherEnding, lexicon);
  addStandIns(concept, await compoundsEndingIn(word, lexicon), WEIGHTS.compound, lexicon);
  return concept;
}

function addStandIns(concept: Concept, words: string[], counts: number, lexicon: Lexicon): void {
  if (words.length) concept.standIns.push({ found: lexicon.anyOf(words), counts, words });
}

// An identifier is the same in any style: `write_json`, `write-json` and `writeJson`. A code such as `T5.3`
// is also the same with spaces, since its parts find nothing alone.
async function identifierConcept(group: Group, parts: string[], lexicon: Lexicon): Promise<Concept> {
  const words = group.map(({ word, marked }) => marked ?? word);
  const runOn = parts.join('');
  const canRunOn = !group[0].marked && !/\d \d/.test(parts.join(' '));
  const spellings = group[0].marked ? [words] : [words, parts, ...(canRunOn ? [[runOn]] : [])];
  const spaced = isCode(parts) && !isVersion(parts) && !group[0].marked ? [wordsInARow(parts, false, lexicon)] : [];
  const found = union([...spellings.map((spelling) => wordsInARow(spelling, true, lexicon)), ...spaced]);
  const shown = [...words, runOn].flatMap((word) => lexicon.formsOf(word));
  const concept = { weight: 1, found, words: shown, standIns: [] };
  if (canRunOn && group.length === 1)
    addStandIns(concept, await otherEndings(runOn, lexicon), WEIGHTS.otherEnding, lexicon);
  return concept;
}

const wordsInARow = (words: string[], areJoined: boolean, lexicon: Lexicon): Occurrences =>
  sequence(
    words.map((word, position) => ({ word, position, joined: areJoined && position > 0 })),
    (word, soFar) => lexicon.forms(word, soFar),
  );

// Without spaces nothing marks where a word ends, so each two neighbouring characters stand for one.
function characterPairs(group: Group, lexicon: Lexicon): Map<string, Concept> {
  const characters = group.map(({ word }) => word);
  const starts = characters.slice(0, Math.max(1, characters.length - 1));
  const pairs = [...new Set(starts.map((first, at) => first + (characters[at + 1] ?? '')))].map((pair) => [...pair]);
  return new Map(
    pairs.map((pair) => [
      pair.join(''),
      { weight: pairWeight(pair.join('')), found: wordsInARow(pair, true, lexicon), words: pair, standIns: [] },
    ]),
  );
}

// Kana spell sounds, so two of them say less than two ideographs: hiragana are mostly grammar, katakana part of a word.
function pairWeight(pair: string): number {
  if (/^[\u3041-\u309f]+$/.test(pair)) return WEIGHTS.hiraganaPair;
  return /^[\u3041-\u30ff]+$/.test(pair) ? WEIGHTS.identifierPart : 1;
}
