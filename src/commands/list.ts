import { type Health, type Kind, type Memory, type Page, TURN_TYPES } from '../contract/memory.ts';
import { mapping, optionalBoolean, parseShape, wholeNumber } from '../contract/validation.ts';
import type { Corpus } from '../index/corpus.ts';
import type { RecallOptions } from '../project/environment.ts';
import { createFilter } from '../search/filter.ts';
import { memoryOf } from '../search/memory-of.ts';
import { findMatches, type Matches } from '../search/ranking/matches.ts';
import { newestFirst, standingOf } from '../search/ranking/standing.ts';
import { checkListing, type Filters, listingSchema, type Search } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { resolveSession } from '../search/sessions.ts';
import { withoutTwins } from '../search/twins.ts';
import type { RowTest, SearchInput } from '../search/types.ts';
import { describeWhen } from '../sources/notes/when.ts';
import { oneLine, plural } from '../text/display.ts';
import { createSpotFinder, snippetOf } from '../text/snippet.ts';
import { type Command, pageFlags, pageLine, takePage, withHealth } from './command.ts';
import { FILTER_FLAGS, readSearch } from './filter-flags.ts';
import { formatFacts, noticeLines, paragraphs, problemLines, type Style } from './format.ts';

const SNIPPET_CHARACTERS = 160;
/** Fewer characters occur by chance in a random id. */
const SHORTEST_PART_OF_ID = 4;

const PAGE = 50;

const listSchema = mapping({
  ...listingSchema.shape,
  rules: optionalBoolean,
});

interface ListInput extends SearchInput {
  offset?: number;
  /** List only the notes that have a `when`. */
  rules?: boolean;
}

export interface ListData extends Health, Page {
  /** `snippet` is one line of the content. */
  memories: (Omit<Memory, 'content'> & { snippet: string })[];
  /** How many turns and commits pass the filters too, but were not asked for. */
  unlisted: { turn: number; commit: number };
  hint?: string;
}

/** @internal */
export const listCommand: Command<ListInput, ListData> = {
  name: 'list',
  summary: 'list memories, newest first; turns and commits only if a filter asks for them',
  argument: ['[query...]', 'list only what matches these words, or holds this text in its key or session id'],
  flags: [
    ['--rules', 'list only the standing rules, with the step at which each is given'],
    ...FILTER_FLAGS,
    ...pageFlags(PAGE),
  ],
  readInput: readSearch,
  run: list,
  text: listText,
};

/** One page of the catalog: memories without content, newest first. */
export async function list(input: ListInput = {}, options: RecallOptions = {}): Promise<ListData> {
  const { offset = 0, limit = PAGE, rules = false, ...keys } = parseShape(listSchema, input, 'listing');
  const search = checkListing({ ...keys, limit });
  wholeNumber('offset', offset, 0);
  return withHealth(options, (index) => listMemories(index, search, offset, rules));
}

/** @internal */
export const asksForCommits = ({ kind, type, source }: Filters): boolean =>
  kind.includes('commit') || type.includes('commit') || source.includes('git');

/** One page of the catalog, newest first. Turns and commits are in it only if a filter asks for them. */
async function listMemories(
  searcher: Searcher,
  asked: Search,
  offset: number,
  onlyRules: boolean,
): Promise<Omit<ListData, keyof Health>> {
  const { corpus } = searcher;
  const { search, hint } = resolveSession(searcher, asked);
  const { filters, query, limit } = search;
  const matches = query ? await findMatches(searcher, search) : undefined;
  const isRule = (row: number): boolean =>
    corpus.unit(row).source === 'notes' && corpus.piece(row) <= 1 && corpus.stored(row).when !== undefined;
  function find(kind: string[]): number[] {
    const passes = createFilter(searcher, { ...filters, kind });
    return findRows(corpus, search, matches, onlyRules ? (row) => passes(row) && isRule(row) : passes);
  }
  const asksForTurns =
    filters.kind.length > 0 || filters.session !== undefined || TURN_TYPES.some((each) => filters.type.includes(each));
  const usual: Kind[] = asksForCommits(filters) ? ['memory', 'digest', 'commit'] : ['memory', 'digest'];
  const rows = find(asksForTurns ? filters.kind : usual).sort(newestFirst(corpus));
  const [shown, page] = takePage(rows, offset, limit);
  const findSpots = createSpotFinder(matches ? [matches.sought] : []);
  const memories = shown.map((row) => {
    const { content, ...memory } = memoryOf(searcher, row);
    return { ...memory, snippet: snippetOf(content, findSpots(content), SNIPPET_CHARACTERS) };
  });
  const countUnlisted = (kind: Kind): number => (asksForTurns || usual.includes(kind) ? 0 : find([kind]).length);
  return {
    memories,
    ...page,
    unlisted: { turn: countUnlisted('turn'), commit: countUnlisted('commit') },
    ...(hint ? { hint } : {}),
  };
}

function findRows(corpus: Corpus, { query, literal }: Search, matches: Matches | undefined, passes: RowTest): number[] {
  const passing = [...corpus.sequence.filter(passes)];
  if (!matches) return withoutTwins(corpus, passing);
  const named = literal ? [] : passing.filter(testNames(corpus, query));
  return withoutTwins(corpus, [...new Set([...standingOf(corpus, matches, passes).rows, ...named])]);
}

// Whether the text is a part of a row's session id, or of a saved memory's key: its title, or an id that its store gave it.
function testNames(corpus: Corpus, text: string): RowTest {
  const part = text.trim().toLowerCase();
  const holdsPart = (name = ''): boolean => name.toLowerCase().includes(part);
  const mayBeOfId = part.length >= SHORTEST_PART_OF_ID;
  const bySession = corpus.provenances.map(({ session }) => mayBeOfId && holdsPart(session));
  return (row) => {
    if (bySession[corpus.provenanceNumber(row)]) return true;
    if (corpus.facet(row).kind !== 'memory') return false;
    const { id, title } = corpus.stored(row);
    return holdsPart(title) || (mayBeOfId && !id.startsWith(`${corpus.unit(row).source}-`) && holdsPart(id));
  };
}

function listText(data: ListData, style: Style): string {
  const { memories, total, unlisted, hint } = data;
  const lines = memories.flatMap((memory) => {
    const { id, title, snippet, session, when } = memory;
    const details = [
      style.dim(`${oneLine(id)} | ${formatFacts(memory, [session !== null && `session ${session}`])}`),
      ...(when ? [oneLine(`A rule, given ${describeWhen(when)}`)] : []),
      ...noticeLines(memory).map(style.bad),
      ...(snippet === title ? [] : [`> ${oneLine(snippet)}`]),
    ];
    return [`- ${oneLine(title)}`, ...details.map((line) => `  ${line}`)];
  });
  const nothing = unlisted.turn || unlisted.commit ? 'No saved memory or summary was found.' : 'Nothing was found.';
  const count = total ? pageLine(data, memories.length, 'memory') : oneLine(hint ?? nothing);
  return paragraphs(lines, [count, ...unlistedLines(unlisted)], problemLines(data, style));
}

function unlistedLines({ turn, commit }: ListData['unlisted']): string[] {
  return [
    ...(turn ? [`Not listed: ${plural(turn, 'turn')}. Add --kind turn, or use recall sessions.`] : []),
    ...(commit ? [`Not listed: ${plural(commit, 'commit')}. Add --kind commit.`] : []),
  ];
}
