import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { guessFullFolderName } from '../../src/agents/claude-code/slug.ts';
import { claudeLine, claudeTranscript } from '../../test/support/claude-code.ts';
import { appendTurn } from '../../test/support/opencode.ts';
import { ROOT, SHARED } from '../../test/support/scratch.ts';
import { layOut, type RealSet, realSetNames } from '../quality/real-sets.ts';
import { addForeignLogs, appendTo, type Box, turnText, withNotes, withOpencode, withTurns } from './corpora.ts';
import { medians, megabytesIn, once, RECALL, type Timed, timeGit } from './measure.ts';
import { withCommits, withMonorepo } from './repositories.ts';

/** What was measured, its ratio, the figures behind the ratio, and the target if there is one. */
export type Line = [what: string, ratio: string, figures: string, target: string];

const QUESTIONS = [
  'why did we change the retry policy for the job queue',
  'what was the fix for the database connection pool timeout',
  'how should a payment webhook fail after a deploy',
];
const exploring = (objective: string, searches: string[]): string[] => [
  RECALL,
  'explore',
  '--text',
  JSON.stringify({ objective, explore: searches.map((query) => ({ query })) }),
];
export const EXPLORE = exploring('Choose a retry policy', QUESTIONS);
const EXPLORE_NOTHING = exploring('Find nothing', ['987650001', '987650002', '987650003']);
const INDEX = [RECALL, 'index'];
const LITERAL = [RECALL, 'search', '--literal', 'retry policy'];

const bare = (box: Box): Timed => ({ box, args: ['-e', '0'] });
const explore = (box: Box, before?: () => void): Timed => ({ box, args: EXPLORE, before });
const time = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const size = (mb: number): string => `${Math.round(mb)} MB`;

function ratioLine(what: string, [own = 0, base = 0]: number[], unit: string, target = '', peakMb?: number): Line {
  const peak = peakMb ? `, ${size(peakMb)}` : '';
  return [what, `${(own / base).toFixed(1)} × ${unit}${peak}`, `${time(own)} / ${time(base)}`, target];
}

function warmLine(what: string, box: Box, target = '', calls = [EXPLORE]): Line {
  once(box, INDEX);
  const { stdout, peakMb } = once(box, calls[0] as string[]);
  if (/^(?:s\d .*FAILED|Error \(|No candidates)/m.test(stdout))
    throw new Error(`The timed call did not answer:\n${stdout}`);
  const args = (round: number): string[] => calls[round % calls.length] as string[];
  return ratioLine(`Warm explore, ${what}`, medians({ box, args }, bare(box)), 'node', target, peakMb);
}

// What a warm call is made of: what it pays before it scores anything, and what it takes once V8 has optimised it.
function* partLines(box: Box, calls = [EXPLORE]): Generator<Line> {
  const [fixed = 0, node = 0] = medians({ box, args: EXPLORE_NOTHING }, bare(box));
  yield ratioLine('An explore there that matches nothing', [fixed, node], 'node');
  const requests = `[${calls.map((call) => call.at(-1)).join()}]`;
  const { stdout } = once(box, [join(ROOT, 'bench', 'speed', 'repeat.mjs')], requests);
  yield ratioLine('The warm explore, repeated in one process', [Number(stdout), node], 'node');
}

// Each prompt opens a session, so that none is a follow-up. The asking log, if there is one, has grown since the last.
function nudgeLine(
  what: string,
  box: Box,
  target?: string,
  transcript?: string,
  prompts = QUESTIONS.slice(0, 1),
): Line {
  const args = [RECALL, 'nudge'];
  const input = (round: number): string =>
    JSON.stringify({ session_id: randomUUID(), transcript_path: transcript, prompt: prompts[round % prompts.length] });
  if (!once(box, args, input(0)).stdout) throw new Error('The timed nudge was silent.');
  const before = transcript ? () => appendTo(box, transcript) : undefined;
  return ratioLine(`Warm nudge, ${what}`, medians({ box, args, input, before }, bare(box)), 'node', target);
}

function firstLine(what: string, box: Box, folder: string, target?: string): Line {
  const parsing = Math.min(...[1, 2].map(() => once(box, [join(ROOT, 'bench', 'speed', 'parse-only.mjs'), folder]).ms));
  const { ms, peakMb } = once(box, INDEX);
  return ratioLine(`First call, ${what}`, [ms, parsing], 'parsing', target, peakMb);
}

function cacheLine(what: string, box: Box, folder: string): Line {
  const [cache = 0, input = 0] = [box.path('~/.cache'), folder].map(megabytesIn);
  return [`Cache size, ${what}`, `${((100 * cache) / input).toFixed(1)}%`, `${size(cache)} / ${size(input)}`, '≤ 20%'];
}

type Targets = Partial<Record<'first' | 'warm' | 'appended' | 'literal' | 'nudge', string>>;

function* history(turns: number, targets: Targets): Generator<Line> {
  const what = `${turns.toLocaleString('en')} turns`;
  const { box, files } = withTurns(turns);
  const [file = ''] = files;
  yield firstLine(what, box, dirname(file), targets.first);
  yield warmLine(what, box, targets.warm);
  yield* partLines(box);
  yield cacheLine(what, box, dirname(file));
  yield ratioLine(
    `After one appended turn, ${what}`,
    medians(
      explore(box, () => appendTo(box, file)),
      explore(box),
    ),
    'warm',
    targets.appended,
  );
  yield ratioLine(`Literal search, ${what}`, medians({ box, args: LITERAL }, bare(box)), 'node', targets.literal);
  yield nudgeLine(what, box, targets.nudge, file);
  rmSync(box.base, { recursive: true });
}

// Each run takes another of the set's own objectives.
function* realHistory({ name, box: outer, options, objectives }: RealSet): Generator<Line> {
  const box = { ...outer, project: options.cwd, env: { ...outer.env, ...options.env } };
  const what = `the real set ${name}`;
  const calls = objectives.map(({ objective, searches }) => exploring(objective, searches));
  yield warmLine(what, box, '≤ 4.5 ×', calls);
  yield* partLines(box, calls);
  const folder = join(box.env.HOME, '.claude', 'projects', guessFullFolderName(box.project));
  const transcript = claudeTranscript(box, [claudeLine.user(turnText())], { folder });
  yield nudgeLine(
    what,
    box,
    '≤ 5 ×',
    transcript,
    objectives.map(({ objective }) => objective),
  );
  rmSync(box.base, { recursive: true });
}

export const SCENARIOS: Record<string, () => Generator<Line>> = {
  *notes() {
    const box = withNotes(1000);
    yield ratioLine('Start-up alone', medians({ box, args: [RECALL, '--version'] }, bare(box)), 'node');
    yield warmLine('1,000 notes', box, '≤ 4.5 ×');
    yield* partLines(box);
    yield nudgeLine('1,000 notes', box, '≤ 5 ×');
  },
  *real() {
    const folder = join(SHARED, 'bench', 'real');
    const names = realSetNames(folder);
    if (!names.length) console.error(`There are no real sets in ${folder}, so they are skipped.`);
    for (const name of names) yield* realHistory(layOut(folder, name));
  },
  '10k': () => history(10_000, { warm: '≤ 4.5 ×', appended: '≤ 1.5 ×', nudge: '≤ 5 ×' }),
  '100k': () =>
    history(100_000, {
      first: '≤ 5 ×, 400 MB',
      warm: '≤ 6 ×, 150 MB',
      appended: '≤ 1.5 ×',
      literal: '≤ 8 ×',
      nudge: '≤ 5 ×',
    }),
  '1m': () => history(1_000_000, { first: 'linear, 1 GB', warm: '≤ 18 ×, 200 MB' }),
  *foreign() {
    const alone = withNotes(1000);
    once(alone, EXPLORE);
    for (const agent of ['Codex', 'Claude Code'] as const) {
      for (const vanished of [false, true]) {
        const crowded = withNotes(1000);
        addForeignLogs(crowded, 5000, agent, vanished);
        const what = `5,000 ${agent} logs of other projects whose folders ${vanished ? 'are gone' : 'exist'}`;
        yield ratioLine(`First call beside ${what}`, [once(crowded, EXPLORE).ms, ...medians(bare(alone))], 'node');
        yield ratioLine('1,000 notes beside the same', medians(explore(crowded), explore(alone)), 'without', '≤ 1.5 ×');
        const commit = (): void => void crowded.git(['commit', '-q', '--allow-empty', '-m', turnText()]);
        if (vanished)
          yield ratioLine(
            'After one new commit, the same',
            medians(explore(crowded, commit), explore(crowded)),
            'warm',
          );
        rmSync(crowded.base, { recursive: true });
      }
    }
  },
  *commits() {
    const box = withCommits(100_000);
    const log = timeGit(box, ['log']);
    const { ms, peakMb } = once(box, INDEX);
    yield ratioLine('First call, 100,000 commits', [ms, log], 'git log', '≤ 30 ×, 500 MB', peakMb);
    yield warmLine('100,000 commits', box);
    const commit = (): void => void box.git(['commit', '-q', '--allow-empty', '-m', turnText()]);
    yield ratioLine('After one new commit, the same', medians(explore(box, commit), explore(box)), 'warm');
    rmSync(box.base, { recursive: true });
  },
  *monorepo() {
    const [large, small] = [withMonorepo(200_000), withMonorepo(0)] as [Box, Box];
    for (const box of [large, small]) once(box, EXPLORE);
    yield ratioLine('20 documents among 200,000 files', medians(explore(large), explore(small)), 'without');
    rmSync(large.base, { recursive: true });
  },
  *opencode() {
    const { box, database } = withOpencode(100_000);
    const what = `opencode database of ${size(megabytesIn(dirname(database)))}, 100,000 turns`;
    const { ms, peakMb } = once(box, INDEX);
    yield ratioLine(`First call, ${what}`, [ms, ...medians(bare(box))], 'node', '', peakMb);
    yield warmLine('the same', box);
    const append = (): void => appendTurn(database, 'ses_0', turnText());
    yield ratioLine('After one new row', medians(explore(box, append), explore(box)), 'warm');

    rmSync(box.base, { recursive: true });
  },
};
