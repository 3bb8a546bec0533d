// The request of a recall's step as flags, which mean the same in sh, cmd and PowerShell. JSON in quotes does not.
import { invalid } from '../contract/errors.ts';
import { quote } from '../contract/validation.ts';
import type { CommandLine, Flag } from './command.ts';
import { FILTER_FLAGS, readSearch } from './filter-flags.ts';
import { readRequest } from './request-input.ts';

type Fields = Record<string, unknown>;

const keyOf = ([usage]: Flag): string => usage.replace(/^--| .*/g, '').replaceAll('-', '_');

export const REQUEST_ARGUMENT: [string, string] = ['[request]', 'the whole request as JSON, in place of the flags'];
export const INPUT_FLAG: Flag = ['--input <file>', 'the same from a JSON or YAML file; - is stdin'];
export const ROUND_FLAG: Flag = ['--round <round>', 'the round that the last step printed'];

const SEARCH_STARTS: Flag[] = [
  ['--query <words>', 'start a search for these words'],
  ['--error <line>', 'start a search for earlier failures that printed this, and for what ended them'],
  ['--search', 'start a search with no words, such as --search --session latest'],
];

export const SEARCH_FLAGS: Flag[] = [
  ...SEARCH_STARTS,
  ...FILTER_FLAGS.filter((flag) => keyOf(flag) !== 'error'),
  ['--limit <1-10>', 'the most results of this search'],
  ['--per-session <n>', 'the most of them from one session'],
];

const CLASSIFICATIONS: Flag[] = [
  ['--direct <id>', 'pick a memory that answers'],
  ['--supporting <id>', 'pick one that is needed to read an answer'],
  ['--contradictory <id>', 'pick one that says otherwise'],
];

export const PICK_FLAGS: Flag[] = [
  ...CLASSIFICATIONS,
  ['--reason <words>', 'why that pick bears on the objective'],
  ['--passage <words>', 'keep only this part of it: "first words ... last words"'],
];

/** The request that a step was given: as JSON or YAML, or else as the flags that `fromFlags` reads. */
export function readStep(line: CommandLine, fromFlags: (line: CommandLine) => Fields): unknown {
  const [argument] = line.words;
  const input = line.flags.input?.toString();
  const flag = line.inOrder.find(([key]) => key !== 'input' && key !== 'max_bytes');
  if (!flag) return readRequest(argument, input);
  if (input !== undefined) throw invalid('Give the request with --input or as flags, not both.');
  if (argument !== undefined)
    throw invalid(
      `${quote(argument)} belongs to no flag. Put each value in double quotes, and give no JSON with flags.`,
    );
  return fromFlags(line);
}

export function readRound({ flags }: CommandLine): unknown {
  if (flags.round === undefined) throw invalid('--round is missing. Copy it from the first line of the last reply.');
  return flags.round;
}

/** The searches that a line spells. A filter narrows the search that was started last, or else the first. */
export function readSearches(line: CommandLine): Fields[] {
  return groupFlags(line, SEARCH_FLAGS, SEARCH_STARTS).map((group) => {
    const { search: _, ...flags } = group;
    return readSearch({ ...line, flags });
  });
}

/** The picks that a line spells, each with the reason and the passage that follow it. */
export function readPicks(line: CommandLine): Fields[] {
  return groupFlags(line, PICK_FLAGS, CLASSIFICATIONS).map(({ reason, passage, ...pick }) => {
    const [classification, id] = Object.entries(pick)[0] ?? [];
    if (!classification) throw invalid('--reason and --passage follow a pick, such as --direct ID.');
    if (reason === undefined) throw invalid(`${quote(id)} has no --reason. Add one after it.`);
    return { id, classification, reason, passage };
  });
}

// The values of the `known` flags by their keys, with a new group at each of the `starts` but the first.
function groupFlags({ inOrder }: CommandLine, known: Flag[], starts: Flag[]): Fields[] {
  const groups: Fields[] = [];
  for (const [key, value] of inOrder) {
    const flag = known.find((each) => keyOf(each) === key);
    if (!flag) continue;
    let group = groups.at(-1);
    if (!group || (starts.includes(flag) && starts.some((start) => keyOf(start) in (group ?? {})))) {
      group = {};
      groups.push(group);
    }
    group[key] = addValue(flag, group[key], value);
  }
  return groups;
}

function addValue([usage, , form]: Flag, earlier: unknown, value: string): unknown {
  if (form === 'list' || form === 'repeated') return [earlier ?? [], form === 'list' ? value.split(',') : value].flat();
  if (earlier !== undefined) throw invalid(`${usage} is given twice for one search or pick. Put each after its own.`);
  return usage.includes('<') ? value : true;
}
