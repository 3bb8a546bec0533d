// Whether memory speaks up at real moments when the agent needed it, through the built CLI. docs/ranking.md has the method.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SearchData } from '../../src/library.ts';
import { printTable } from '../table.ts';
import { type Figures, percent } from './figures.ts';
import { isRight, type RealSet } from './real-sets.ts';

/** A prompt at which an earlier session or commit held what the agent needed. */
interface Moment {
  id: string;
  kind: 'rule' | 'error' | 'decision' | 'continue';
  session: string;
  at: string;
  prompt: string;
  evidence: string[];
  /** Of an `error` moment. It failed at the prompt's own time if the person pasted it. */
  command?: string;
  output?: string;
  failed_at?: string;
}

/** A moment, in a project that is turned back to it and indexed. */
interface Scene {
  set: RealSet;
  moment: Moment;
  /** The path of the session's log. At a first prompt nothing is there yet. */
  transcript: string | undefined;
}

/** One figure: the kinds of moment that it counts, and what must happen at each. */
interface Measure {
  name: string;
  kinds: Moment['kind'][];
  passes(scene: Scene): boolean;
}

const MEASURES: Measure[] = [
  { name: 'prompt cue', kinds: ['decision', 'continue'], passes: promptHookSpeaks },
  { name: 'failure cue', kinds: ['error'], passes: hookSpeaksOfFailure },
  { name: 'fix in five', kinds: ['error'], passes: findsFix },
];

function runHook(hook: string, { set: { box, options }, moment, transcript }: Scene, fields: object): string {
  const input = { cwd: options.cwd, session_id: moment.session, transcript_path: transcript, ...fields };
  return box.run('recall', [hook], { ...options, input: JSON.stringify(input) }).stdout;
}

function promptHookSpeaks(scene: Scene): boolean {
  return runHook('nudge', scene, { prompt: scene.moment.prompt }) !== '';
}

// The prompt hook's usual reminder does not count. An exit code is sent only where the output shows one.
function hookSpeaksOfFailure(scene: Scene): boolean {
  const { at, failed_at, prompt, command, output } = scene.moment;
  const outcome = output?.startsWith('Exit code')
    ? { hook_event_name: 'PostToolUseFailure', error: output }
    : { hook_event_name: 'PostToolUse', tool_response: output };
  const result = { tool_name: 'Bash', tool_input: { command }, ...outcome };
  const said = failed_at === at ? runHook('nudge', scene, { prompt }) : runHook('cue', scene, result);
  return said.includes('met this failure');
}

function findsFix({ set: { box, options }, moment }: Scene): boolean {
  const { results }: SearchData = box.recall('search', `--error=${moment.output}`, options);
  return results.slice(0, 5).some(({ content }) => isRight(moment, content));
}

/** Measures the moments of all sets together, and prints their table. It leaves each set turned back in time. */
export async function measureMoments(folder: string, sets: RealSet[]): Promise<Figures> {
  const outcomes: { measure: Measure; moment: string; passed: boolean }[] = [];
  for (const set of sets) {
    for await (const scene of playScenes(folder, set)) {
      const moment = `${set.name} ${scene.moment.id}`;
      for (const measure of measuresOf(scene.moment)) outcomes.push({ measure, moment, passed: measure.passes(scene) });
    }
  }
  const rows = [['Moments', 'Passed', 'Missed']];
  const figures: Figures[string] = {};
  for (const measure of MEASURES) {
    const own = outcomes.filter((outcome) => outcome.measure === measure);
    const missed = own.filter(({ passed }) => !passed).map(({ moment }) => moment);
    figures[measure.name] = percent(own, ({ passed }) => passed);
    rows.push([measure.name, `${own.length - missed.length} of ${own.length}`, missed.join(', ')]);
  }
  printTable(rows);
  return { moments: figures };
}

const measuresOf = ({ kind }: Moment): Measure[] => MEASURES.filter(({ kinds }) => kinds.includes(kind));
const timeOf = ({ at, failed_at = at }: Moment): string => failed_at;

// Oldest first: going forward only appends to the logs, so each of them is indexed once.
async function* playScenes(folder: string, set: RealSet): AsyncGenerator<Scene> {
  const file = join(folder, `${set.name}.moments.json`);
  if (!existsSync(file)) return;
  const moments: Moment[] = JSON.parse(readFileSync(file, 'utf8'));
  const { rewinder } = await import(pathToFileURL(join(folder, 'rewind.mjs')).href);
  const goTo = rewinder({ home: set.options.env.HOME, repo: set.options.cwd });
  // The hooks remember what they have said in a session, and earlier measures have run them on these very sessions.
  rmSync(join(set.options.env.HOME, '.cache'), { recursive: true, force: true });
  const measured = moments.filter((moment) => measuresOf(moment).length);
  for (const moment of measured.sort((a, b) => Date.parse(timeOf(a)) - Date.parse(timeOf(b)))) {
    const findLog = goTo(timeOf(moment));
    set.box.recall('index', set.options);
    yield { set, moment, transcript: findLog(moment.session) };
  }
}
