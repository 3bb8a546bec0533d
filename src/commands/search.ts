import { catchRecallError, invalid } from '../contract/errors.ts';
import { parseShape } from '../contract/validation.ts';
import type { RecallOptions } from '../project/environment.ts';
import { batchSchema, checkSearch, searchSchema } from '../search/request.ts';
import { answer } from '../search/search.ts';
import type { Answer, BatchData, Result, SearchData, SearchInput } from '../search/types.ts';
import { queryFor } from '../sessions/symptoms.ts';
import { oneLine } from '../text/display.ts';
import { createSpotFinder, type Sought, type SpotFinder } from '../text/snippet.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize, wordsOf } from '../text/tokens.ts';
import { type Command, withHealth } from './command.ts';
import { FILTER_FLAGS, readSearch } from './filter-flags.ts';
import { adviceLines, formatFacts, formatOrigin, noticeLines, paragraphs, problemLines, type Style } from './format.ts';
import { readRequest } from './request-input.ts';

const LARGEST_BATCH = 100;

const EXAMPLES = `
Any word may match, and there is no operator syntax. Examples:
  recall search "why did we drop redis"
  recall search retry --specific-tags queue --type decision,lesson
  recall search --literal "postgres://host:5433"
  recall search --path src/jobs/ --since 30d
  recall search --session latest
  recall search --error "listen tcp :8080: address already in use"
  recall search -- --no-verify
  echo '{"searches":[{"query":"cache"},{"query":"ci"}]}' | recall search --input -`;

/** On the command line, `--input` names a batch. */
type SearchOrBatch = SearchInput & { batch?: { searches: SearchInput[] } };

/** @internal */
export const searchCommand: Command<SearchOrBatch, SearchData | BatchData> = {
  name: 'search',
  summary: 'search all memory',
  argument: ['[query...]', 'words, a question or identifiers'],
  flags: [
    ...FILTER_FLAGS,
    ['--per-session <n>', 'most turns from one session (default: 10; no cap with --session)', 'number'],
    ['--limit <1-100>', 'most results (default: 10)', 'number'],
    ['--input <file>', 'a batch {"searches":[…]} in JSON or YAML; - is stdin'],
  ],
  help: EXAMPLES,
  async readInput({ flags: { input, ...flags }, ...line }) {
    const single = readSearch({ ...line, flags });
    if (input === undefined) return single;
    if (Object.keys(single).length)
      throw invalid('--input takes no query or filter beside it. Put them in its searches.');
    return { batch: parseShape(batchSchema, await readRequest(undefined, String(input)), 'batch') };
  },
  tool: {
    description:
      "One search of the project's notes, decision records, and coding agents' memory and history. Any word may match. " +
      'With session (an id or "latest"), since or until, the query may be left out.',
    schema: searchSchema,
  },
  run: ({ batch, ...single }, options) => (batch ? searchBatch(batch, options) : search(single, options)),
  text: (data, style, input) =>
    'summary' in data ? batchText(data, input.batch?.searches ?? [], style) : searchText(data, input, style),
};

/** Searches all of a project's memory. */
export async function search(input: SearchInput, options: RecallOptions = {}): Promise<SearchData> {
  const checked = checkSearch(parseShape(searchSchema, input, 'search'));
  return withHealth(options, (index) => answer(index, checked));
}

/** Runs 1 to 100 searches on one reading of the stores. A bad value fails its own entry only. */
export async function searchBatch(input: { searches: SearchInput[] }, options: RecallOptions = {}): Promise<BatchData> {
  const { searches } = parseShape(batchSchema, input, 'batch');
  const total = searches.length;
  if (total < 1 || total > LARGEST_BATCH)
    throw invalid(`searches must hold 1 to ${LARGEST_BATCH} entries, but holds ${total}.`);
  return withHealth(options, async (index) => {
    const results: BatchData['results'] = [];
    for (const [at, each] of searches.entries()) {
      results.push({ index: at, ...(await catchRecallError(() => answer(index, checkSearch(each)))) });
    }
    const succeeded = results.filter(({ ok }) => ok).length;
    return { summary: { total, succeeded, failed: total - succeeded }, results };
  });
}

function findSoughtWords(
  { error = '', query = queryFor(error), literal }: SearchInput,
  { respelled = {}, results }: Answer,
): Sought {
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

const searchText = (data: SearchData, input: SearchInput, style: Style): string =>
  paragraphs(...answerGroups(data, input, style), problemLines(data, style));

function batchText(data: BatchData, inputs: SearchInput[], style: Style): string {
  const groups = data.results.flatMap((entry) => {
    const input = {
      query: inputs[entry.index]?.query ?? queryFor(inputs[entry.index]?.error ?? ''),
      literal: inputs[entry.index]?.literal,
    };
    const heading = style.bold(oneLine(`Search ${entry.index + 1}: ${input.query.slice(0, 200)}`));
    if (entry.ok) return [[heading], ...answerGroups(entry.data, input, style)];
    return [[heading, style.bad(oneLine(`${entry.error.code}: ${entry.error.message}`))]];
  });
  return paragraphs(...groups, problemLines(data, style));
}
