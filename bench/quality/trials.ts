import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Result, SearchInput } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../../test/support/claude-code.ts';
import { scratch } from '../../test/support/scratch.ts';
import type { Haystack, NotesQuestion, QuestionSet } from './sets.ts';

export type Box = ReturnType<typeof scratch>;

/** Something that a search can return: a session, a turn, a memory or a file. */
export interface Item {
  id: string;
  text: string;
}

/** One task on one project. */
export interface Trial {
  task: string;
  box: Box;
  options: SearchInput;
  /** The same material, for the baseline to index. */
  items: Item[];
  itemOf(result: Result): Item;
  questions: { text: string; isGold(item: Item): boolean }[];
}

const SECOND = 1000;

export const trialsOf = (set: QuestionSet): Trial[] =>
  'haystacks' in set
    ? set.haystacks.flatMap((haystack) => [...historyTrials(haystack), ...memoryTrials(haystack)])
    : [notesTrial(set.folder, set.questions)];

// A question with no gold item for a task is left out of that task.
const questionsOf = ({ questions }: Haystack, key: 'sessions' | 'turns' | 'memories'): Trial['questions'] =>
  questions.flatMap(({ text, [key]: gold }) =>
    gold?.length ? { text, isGold: ({ id }: Item) => gold.includes(id) } : [],
  );

function historyTrials(haystack: Haystack): Trial[] {
  const box = scratch();
  const byName = new Map(haystack.sessions.map((session, at) => [`session-${String(at).padStart(5, '0')}`, session]));
  for (const [name, { date, turns }] of byName) {
    const lines = turns.map(({ role, text }, at) => {
      const extra = { uuid: `${name}-${at}`, timestamp: new Date(Date.parse(date) + at * SECOND).toISOString() };
      return (role === 'user' ? claudeLine.user : claudeLine.assistant)(text, extra);
    });
    claudeTranscript(box, lines, { session: name });
  }
  const sessionOf = ({ origin }: Result) => byName.get(basename(origin.path, '.jsonl'));
  const sessions: Trial = {
    task: 'session',
    box,
    options: { per_session: 1 },
    items: haystack.sessions.map(({ id, turns }) => ({ id, text: turns.map(({ text }) => text).join('\n') })),
    itemOf: (result) => ({ id: sessionOf(result)?.id ?? '', text: result.content }),
    questions: questionsOf(haystack, 'sessions'),
  };
  const turns: Trial = {
    task: 'turn',
    box,
    options: {},
    items: haystack.sessions.flatMap((session) => session.turns),
    itemOf: (result) => ({
      id: sessionOf(result)?.turns[(result.origin.line ?? 0) - 1]?.id ?? '',
      text: result.content,
    }),
    questions: questionsOf(haystack, 'turns'),
  };
  return [sessions, turns].filter(({ questions }) => questions.length);
}

const resultItem = ({ id, content }: Result): Item => ({ id: id.replace(/#.*/, ''), text: content });

function memoryTrials(haystack: Haystack): Trial[] {
  const { memories } = haystack;
  if (!memories?.length) return [];
  const files = memories.map(({ id, date, text }, at) => [
    `.memory/${at}.md`,
    `---\nid: ${JSON.stringify(id)}\nupdated: ${date}\n---\n${text}\n`,
  ]);
  const box = scratch(Object.fromEntries(files));
  return [
    {
      task: 'memory',
      box,
      options: {},
      items: memories,
      itemOf: resultItem,
      questions: questionsOf(haystack, 'memories'),
    },
  ];
}

function notesTrial(folder: string, asked: NotesQuestion[]): Trial {
  const names = (readdirSync(folder, { recursive: true }) as string[]).filter((name) => name.endsWith('.md'));
  const items = names.sort().map((id) => ({ id, text: readFileSync(join(folder, id), 'utf8') }));
  const box = scratch(Object.fromEntries(items.map(({ id, text }) => [`.memory/${id}`, text])));
  const questions = asked.flatMap(({ query, expected_content: expected }) =>
    expected ? { text: query, isGold: ({ text }: Item) => text.toLowerCase().includes(expected.toLowerCase()) } : [],
  );
  return { task: 'expected text', box, options: {}, items, itemOf: resultItem, questions };
}
