import { addToGroup } from '../contract/groups.ts';
import { type Corpus, VISIBLE } from '../index/corpus.ts';
import { findRow } from '../search/memory-of.ts';
import { splitSentences } from '../text/passage.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import type { Rule } from './active.ts';

// A standing rule is seldom said as one. It is a short question, or a clause on an order, that comes back in other words.

/** A short prompt, or one line or sentence of a longer one. */
export interface Remark {
  row: number;
  text: string;
  /** Into how many parts its prompt was divided. */
  parts: number;
  session: string;
  /** Epoch milliseconds, or 0. */
  time: number;
  /** The stems of its telling words, in order. */
  stems: string[];
}

/** A longer text is divided into its lines, and a longer line into its sentences. */
const WHOLE_CHARACTERS = 120;
/** A longer sentence is about its own task. */
const LONGEST_REMARK = 200;
/** Typed text has at least this share of letters, spaces and punctuation. */
const PROSE_SHARE = 0.9;
/** Two remarks are alike if one holds this share of the other's words, with rare words counting most. */
const LIKE_SHARE = 0.5;

/** The prompts that this person typed. A program's are no habit, nor are those that came with the repository. */
export function listOwnPrompts(corpus: Corpus): number[] {
  const isPrompt = (row: number): boolean => corpus.visibility[row] === VISIBLE && corpus.traits(row).role === 'prompt';
  return corpus.units
    .filter(({ isAutomated, unit }) => !isAutomated && !unit.isFromRepository)
    .flatMap((unit) => [...corpus.rowsOf(unit).filter(isPrompt)]);
}

/** What the person typed in their own sessions, in pieces that are short enough to quote. */
export function listRemarks(corpus: Corpus): Remark[] {
  return listOwnPrompts(corpus).flatMap((row) => {
    const texts = dividePrompt(corpus.stored(row).content);
    const said = {
      row,
      parts: texts.length,
      session: corpus.provenance(row).session ?? '',
      time: corpus.time(row) || 0,
    };
    return texts
      .filter(isProse)
      .map((text) => ({ ...said, text, stems: tellingStems(text) }))
      .filter(({ stems }) => stems.length > 1);
  });
}

function dividePrompt(prompt: string): string[] {
  if (prompt.length <= WHOLE_CHARACTERS) return [prompt];
  const lines = prompt.replace(/```.*?(?:```|$)/gs, '\n').split('\n');
  return lines
    .flatMap((line) =>
      line.length <= WHOLE_CHARACTERS
        ? line.trim()
        : splitSentences(line).map(({ start, end }) => line.slice(start, end)),
    )
    .filter((text) => text && text.length <= LONGEST_REMARK);
}

// Pasted output comes back across sessions too. It has more digits and signs than anything that a person types.
function isProse(text: string): boolean {
  const words = withoutLinks(text);
  return words.replace(/[^\p{L}\p{M} ,.?!'’"`-]/gu, '').length >= words.length * PROSE_SHARE;
}

const withoutLinks = (text: string): string => text.replace(/\b[a-z]+:\/\/\S+/g, '');

export const tellingStems = (text: string): string[] =>
  tokenize(withoutLinks(text)).flatMap(({ word }) =>
    word.length < 2 || isStopWord(word) || /^\d/.test(word) ? [] : stemOf(word),
  );

/** Gives a function that finds the remarks that say much the same as some words. */
export function createLikeFinder(remarks: Remark[]): (stems: string[]) => Remark[] {
  const holders = new Map<string, Remark[]>();
  for (const remark of remarks) for (const stem of new Set(remark.stems)) addToGroup(holders, stem, remark);
  return (stems) => {
    const shared = new Map<Remark, { words: number; weight: number }>();
    let whole = 0;
    const known = [...new Set(stems)].map((stem) => holders.get(stem)).filter((holding) => holding !== undefined);
    for (const holding of known) {
      // A word that was said once, such as a typing slip, can match nothing and does not count against a match.
      const rarity = holding.length < 2 ? 0 : Math.log(1 + remarks.length / holding.length);
      whole += rarity;
      for (const remark of holding) {
        const { words = 0, weight = 0 } = shared.get(remark) ?? {};
        shared.set(remark, { words: words + 1, weight: weight + rarity });
      }
    }
    return [...shared].flatMap(([remark, { words, weight }]) =>
      words >= Math.min(2, known.length) && weight >= whole * LIKE_SHARE ? remark : [],
    );
  };
}

/**
 * The remarks that no saved rule covers: not those that it cites, nor earlier ones that say much the same. Later ones
 * stay, since they may take the rule back, or show that it comes at the wrong step.
 */
export function withoutCovered(corpus: Corpus, remarks: Remark[], rules: Rule[]): Remark[] {
  const findLike = createLikeFinder(remarks);
  const covered = rules.flatMap(({ evidence, time = Number.POSITIVE_INFINITY }) => {
    const rows = evidence.map((id) => findRow(corpus, id)?.row);
    const cited = remarks.filter(({ row }) => rows.includes(row));
    return [...cited, ...cited.flatMap(({ stems }) => findLike(stems)).filter((like) => like.time < time)];
  });
  const gone = new Set(covered);
  return remarks.filter((remark) => !gone.has(remark));
}

export const countSessions = (remarks: Remark[]): number => new Set(remarks.map(({ session }) => session)).size;

/** Whether a text has one of the English words that demand or forbid. */
export const isDirective = (text: string): boolean =>
  /\b(?:should(?:n.?t)?|must|always|never|prefer\w*|want|don.?t|not?|only|instead|rather)\b/i.test(text);
