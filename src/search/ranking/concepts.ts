import { stemOf } from '../../text/stem.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { type Token, tokenize } from '../../text/tokens.ts';
import type { Lexicon } from './lexicon.ts';
import { near, type Occurrences, type Step, sequence, union } from './occurrences.ts';
import { WEIGHTS } from './weights.ts';

/** One thing that a query asks for: a word, an identifier, two characters of an unspaced script, or a pair of words. */
export interface Concept {
  weight: number;
  /** Where it occurs, and what an occurrence there counts for. */
  lists: { found: Occurrences; counts: number }[];
  /** The stems to show in a snippet. */
  stems: string[];
  /** It adds to the score of rows that other concepts found. */
  isPair?: boolean;
}

export interface Reading {
  concepts: Concept[];
  /** Where the whole query stands as it was typed. */
  phrase: Occurrences;
  missing: string[];
  respelled: Record<string, string[]>;
}

const SHORTEST_PART_OF_CODE = 3;
/** Two words of the query are a pair in a text that has them within this many positions, in either order. */
const PAIR_REACH = 3;

/** Turns a query into what to look for. Words within `optional`, a span of the query, are never called missing. */
export async function readQuery(query: string, lexicon: Lexicon, optional?: [number, number]): Promise<Reading> {
  const tokens = tokenize(query);
  const groups = groupsOf(tokens);
  const telling = groups.filter((group) => !isFiller(group));
  const concepts = new Map<string, Concept>();
  const missing = new Set<string>();
  const respelled: Reading['respelled'] = {};
  const wholes: Occurrences[] = [];

  for (const group of telling.length ? telling : groups) {
    const [{ start, word }] = group;
    const written = query.slice(start - markOf(group[0]).length, group.at(-1)?.end);
    const own = conceptsOf(group, lexicon);
    const [whole, ...parts] = [...own.values()] as [Concept, ...Concept[]];
    const isMissing = group[0].unspaced ? ![whole, ...parts].some(isFound) : !isFound(whole) && !areFound(parts);
    if (isMissing && !(optional && start >= optional[0] && start < optional[1])) {
      missing.add(written);
      const others = group.length === 1 ? await lexicon.respellings(word) : [];
      if (others.length) respelled[written] = others;
      addWords(whole, others, WEIGHTS.otherSpelling, lexicon);
    }
    for (const [key, concept] of own) if (concept.weight > (concepts.get(key)?.weight ?? 0)) concepts.set(key, concept);
    wholes.push(whole.lists[0]?.found as Occurrences);
  }
  const all = [...concepts.values(), ...pairsOf(wholes)].filter(isFound);
  return { concepts: all, phrase: phraseOf(tokens, lexicon), missing: [...missing], respelled };
}

/** Where the tokens stand one after the other, each in the very form that was typed. */
export function phraseOf(tokens: Token[], lexicon: Lexicon): Occurrences {
  const steps = tokens.map(({ word, marked, joined, unspaced }, position) => ({
    position,
    joined: joined && !unspaced,
    find: () => lexicon.exact(marked ?? word),
    // Rare words come first, so that the long lists of stop words are seldom read.
    cost: Number(isStopWord(word)),
  }));
  return sequence(steps.sort((a, b) => a.cost - b.cost));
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
const isFound = ({ lists }: Concept): boolean => lists.some(({ found }) => found.length > 0);
const areFound = (parts: Concept[]): boolean => parts.length > 0 && parts.every(isFound);

// The concepts of a group by their keys, the whole first.
function conceptsOf(group: Group, lexicon: Lexicon): Map<string, Concept> {
  const [first] = group;
  if (first.unspaced) return characterPairs(group, lexicon);
  const parts = group.flatMap(({ word, parts }) => (parts.length ? parts : word));
  if (parts.length === 1 && !first.marked) return new Map([[stemOf(first.word), wordConcept(first.word, 1, lexicon)]]);

  const concepts = new Map([[markOf(first) + parts.join(' '), identifierConcept(group, parts, lexicon)]]);
  // The pieces of a version or a ticket number say nothing by themselves.
  const isCode = parts.some((part) => /\d/.test(part));
  if (isCode && parts.length > 1 && parts.every((part) => /^v?\d+$/.test(part))) return concepts;
  for (const part of [...parts, ...(group.length > 1 ? group.map(({ word }) => word) : [])]) {
    if (isStopWord(part) || (isCode && part.length < SHORTEST_PART_OF_CODE)) continue;
    concepts.set(stemOf(part), wordConcept(part, WEIGHTS.identifierPart, lexicon));
  }
  return concepts;
}

function wordConcept(word: string, weight: number, lexicon: Lexicon): Concept {
  const concept = { weight, lists: [{ found: lexicon.forms(word), counts: 1 }], stems: [stemOf(word)] };
  addWords(concept, lexicon.otherEndings(word), WEIGHTS.otherEnding, lexicon);
  return concept;
}

function addWords(concept: Concept, words: string[], counts: number, lexicon: Lexicon): void {
  if (!words.length) return;
  concept.lists.push({ found: lexicon.anyOf(words), counts });
  concept.stems.push(...words.map(stemOf));
}

// An identifier is the same in any style: `write_json`, `write-json` and `writeJson`.
function identifierConcept(group: Group, parts: string[], lexicon: Lexicon): Concept {
  const words = group.map(({ word, marked }) => marked ?? word);
  const runOn = parts.join('');
  const canRunOn = !group[0].marked && !/\d \d/.test(parts.join(' '));
  const spellings = group[0].marked ? [words] : [words, parts, ...(canRunOn ? [[runOn]] : [])];
  const found = union(spellings.map((spelling) => joinedWords(spelling, lexicon)));
  return { weight: 1, lists: [{ found, counts: 1 }], stems: [...words, runOn].map(stemOf) };
}

const joinedWords = (words: string[], lexicon: Lexicon): Occurrences =>
  sequence(words.map((word, position): Step => ({ position, joined: position > 0, find: () => lexicon.forms(word) })));

// Without spaces nothing marks where a word ends, so each two neighbouring characters stand for one.
function characterPairs(group: Group, lexicon: Lexicon): Map<string, Concept> {
  const characters = group.map(({ word }) => word);
  const pairs = characters.slice(0, Math.max(1, characters.length - 1)).map((_, at) => characters.slice(at, at + 2));
  return new Map(
    pairs.map((pair) => [
      pair.join(''),
      { weight: 1, lists: [{ found: joinedWords(pair, lexicon), counts: 1 }], stems: pair },
    ]),
  );
}

const pairsOf = (wholes: Occurrences[]): Concept[] =>
  wholes.slice(1).flatMap((second, at) => {
    const first = wholes[at] as Occurrences;
    if (first === second) return [];
    const found = near(first, second, { least: -PAIR_REACH, most: PAIR_REACH });
    return { weight: WEIGHTS.adjacentPair, lists: [{ found, counts: 1 }], stems: [], isPair: true };
  });
