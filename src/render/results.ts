import type { Answer, BatchData, Result, SearchData, SearchInput } from '../search/types.ts';
import { oneLine } from '../text/display.ts';
import { createSpotFinder, type Sought, type SpotFinder } from '../text/snippet.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize, wordsOf } from '../text/tokens.ts';
import { formatFacts, formatOrigin, noticeLines, paragraphs, problemLines } from './memory.ts';
import { adviceLines } from './round.ts';
import type { Style } from './style.ts';

function findSoughtWords({ query = '', literal }: SearchInput, { respelled = {}, results }: Answer): Sought {
  const words = [...tokenize(query).flatMap(({ word, parts }) => [word, ...parts]), ...Object.values(respelled).flat()];
  const telling = words.filter((word) => !isStopWord(word));
  const stems = new Set((telling.length ? telling : words).map(stemOf));
  const shown = results.flatMap(({ snippet }) => tokenize(snippet).flatMap(wordsOf));
  return {
    words: new Map(shown.filter((word) => stems.has(stemOf(word))).map((key) => [key, { key, weight: 1 }])),
    literal: literal ? query : undefined,
  };
}

function highlightMatches(text: string, findSpots: SpotFinder, style: Style): string {
  let painted = '';
  let done = 0;
  for (const { start, end } of findSpots(text)) {
    if (start < done) continue;
    painted += text.slice(done, start) + style.match(text.slice(start, end));
    done = end;
  }
  return painted + text.slice(done);
}

function resultLines(result: Result, findSpots: SpotFinder, style: Style): string[] {
  const details = [
    style.dim(
      `${oneLine(result.id)} | ${formatFacts(result, [result.match === 'related' && (result.kind === 'turn' ? 'goes with a match' : 'supersedes a match')])}`,
    ),
    ...[result, ...(result.also_in ?? [])].map(({ origin }) => style.dim(formatOrigin(origin))),
    ...noticeLines(result).map(style.bad),
    `> ${highlightMatches(oneLine(result.snippet), findSpots, style)}`,
  ];
  return [style.bold(`${result.rank}. ${oneLine(result.title)}`), ...details.map((line) => `   ${line}`)];
}

function answerGroups(answer: Answer, input: SearchInput, style: Style): string[][] {
  const findSpots = createSpotFinder([findSoughtWords(input, answer)]);
  const results = answer.results.map((result) => resultLines(result, findSpots, style));
  return [...results, [...(results.length ? [] : ['No results.']), ...adviceLines(answer)]];
}

export const searchText = (data: SearchData, input: SearchInput, style: Style): string =>
  paragraphs(...answerGroups(data, input, style), problemLines(data, style));

export function batchText(data: BatchData, inputs: SearchInput[], style: Style): string {
  const groups = data.results.flatMap((entry) => {
    const input = { query: inputs[entry.index]?.query ?? '', literal: inputs[entry.index]?.literal };
    const heading = style.bold(oneLine(`Search ${entry.index + 1}: ${input.query.slice(0, 200)}`));
    if (entry.ok) return [[heading], ...answerGroups(entry.data, input, style)];
    return [[heading, style.bad(oneLine(`${entry.error.code}: ${entry.error.message}`))]];
  });
  return paragraphs(...groups, problemLines(data, style));
}
