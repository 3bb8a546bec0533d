import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { guessFullFolderName } from '../../src/agents/claude-code/slug.ts';
import { claudeLine, claudeTranscript } from '../../test/support/claude-code.ts';
import { appendTurn } from '../../test/support/opencode.ts';
import { SHARED } from '../../test/support/scratch.ts';
import { layOut, realSetNames } from '../quality/real-sets.ts';
import { appendTo, type Box, turnText, withNotes, withOpencode, withTurns } from './corpora.ts';
import type { Call } from './measure.ts';

interface Question {
  objective: string;
  searches: string[];
}

/** For the generated corpora, in which its words are frequent. */
export const QUESTION: Question = {
  objective: 'why did we change the retry policy for the job queue',
  searches: [
    'why did we change the retry policy for the job queue',
    'what was the fix for the database connection pool timeout',
    'how should a payment webhook fail after a deploy',
  ],
};

export const exploring = ({ objective, searches }: Question): string[] => [
  'explore',
  '--text',
  JSON.stringify({ objective, explore: searches.map((query) => ({ query })) }),
];

export const SCENARIOS = new Map<string, () => Generator<Call>>([
  ['notes', notes],
  ['cue', cue],
  ['real', realSets],
  ['100k', () => history(100_000)],
  ['1m', () => history(1_000_000)],
  ['opencode', opencode],
]);

function* notes(): Generator<Call> {
  yield* usualCalls('1,000 notes', withNotes(1000), [QUESTION]);
}

// The hook around tools, with rules that do not name the command. History is there to show that it is not read.
function* cue(): Generator<Call> {
  const corpora = { '30 notes': withNotes(30), '1,000 notes': withNotes(1000), '10,000 turns': withTurns(10_000).box };
  const rule = (at: number): string => `---\nwhen: {commands: [gh pr create, make job-${at}]}\n---\nRule ${at}.`;
  const tool = { session_id: 'one', tool_name: 'Bash', tool_input: { command: 'git status && npm test | tail' } };
  for (const [corpus, box] of Object.entries(corpora)) {
    for (let at = 0; at < 15; at++) box.write({ [`.memory/rule-${at}.md`]: rule(at) });
    const what = `Silent cue against node -e 0, 15 rules and ${corpus}`;
    yield { what, box, args: () => ['cue'], input: () => JSON.stringify(tool), isSilent: true };
  }
}

function* realSets(): Generator<Call> {
  const folder = join(SHARED, 'bench', 'real');
  const names = realSetNames(folder);
  if (!names.length) console.error(`There are no real sets in ${folder}, so they are skipped.`);
  for (const name of names) {
    const { box: outer, options, objectives } = layOut(folder, name);
    const box = { ...outer, project: options.cwd, env: { ...outer.env, ...options.env } };
    const logs = join(box.env.HOME, '.claude', 'projects', guessFullFolderName(box.project));
    const transcript = claudeTranscript(box, [claudeLine.user(turnText())], { folder: logs });
    yield* usualCalls(`the real set ${name}`, box, objectives, transcript);
    const error = 'Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432';
    const failure = {
      hook_event_name: 'PostToolUseFailure',
      tool_name: 'Bash',
      tool_input: { command: 'make' },
      error,
    };
    const what = `Cue after a new failure against node -e 0, the real set ${name}`;
    yield { what, box, args: () => ['cue'], input: () => JSON.stringify(failure), isSilent: true };
    rmSync(box.base, { recursive: true });
  }
}

function* history(turns: number): Generator<Call> {
  const corpus = `${turns.toLocaleString('en')} turns`;
  const { box, files } = withTurns(turns);
  const [file = ''] = files;
  yield* usualCalls(corpus, box, [QUESTION], file);
  const before = (): void => appendTo(box, file);
  const inside = { ...box, env: { ...box.env, OPENCODE: '1' } };
  yield { what: `explore after a new turn, ${corpus}`, box: inside, args: () => exploring(QUESTION), before };
  rmSync(box.base, { recursive: true });
}

function* opencode(): Generator<Call> {
  const corpus = '100,000 turns in opencode';
  const { box, database } = withOpencode(100_000);
  yield* usualCalls(corpus, box, [QUESTION]);
  const before = (): void => appendTurn(database, 'ses_0', turnText());
  yield { what: `explore after a new turn, ${corpus}`, box, args: () => exploring(QUESTION), before };
  rmSync(box.base, { recursive: true });
}

// Each round takes another of the questions. `transcript` is the log of the session whose prompts reach the hook.
function* usualCalls(corpus: string, box: Box, questions: Question[], transcript?: string): Generator<Call> {
  const questionOf = (round: number): Question => questions[round % questions.length] ?? QUESTION;
  yield { what: `First call, ${corpus}`, box, args: () => ['index'], isFirst: true };
  yield { what: `Warm habits, ${corpus}`, box, args: () => ['habits'], isNew: true };
  yield { what: `Warm explore, ${corpus}`, box, args: (round) => exploring(questionOf(round)) };
  yield {
    what: `Prompt hook, ${corpus}`,
    box,
    args: () => ['nudge'],
    // Each prompt opens a session, so that none is a follow-up.
    input: (round) =>
      JSON.stringify({ session_id: randomUUID(), transcript_path: transcript, prompt: questionOf(round).objective }),
    before: transcript ? () => appendTo(box, transcript) : undefined,
  };
}
