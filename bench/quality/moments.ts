// Whether memory speaks up at real moments when the agent needed it, through the built CLI. docs/ranking.md has the method.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { printTable } from '../table.ts';
import { type Figures, percent } from './figures.ts';
import type { RealSet } from './real-sets.ts';

/** A prompt at which an earlier session or commit held what the agent needed. */
interface Moment {
  id: string;
  kind: 'rule' | 'error' | 'decision' | 'continue';
  session: string;
  at: string;
  prompt: string;
  evidence: string[];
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

const MEASURES: Measure[] = [{ name: 'prompt cue', kinds: ['decision', 'continue'], passes: promptHookSpeaks }];

function promptHookSpeaks({ set: { box, options }, moment, transcript }: Scene): boolean {
  const input = { cwd: options.cwd, session_id: moment.session, transcript_path: transcript, prompt: moment.prompt };
  return box.run('recall', ['nudge'], { ...options, input: JSON.stringify(input) }).stdout !== '';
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

// Oldest first: going forward only appends to the logs, so each of them is indexed once.
async function* playScenes(folder: string, set: RealSet): AsyncGenerator<Scene> {
  const file = join(folder, `${set.name}.moments.json`);
  if (!existsSync(file)) return;
  const moments: Moment[] = JSON.parse(readFileSync(file, 'utf8'));
  const { rewinder } = await import(pathToFileURL(join(folder, 'rewind.mjs')).href);
  const goTo = rewinder({ home: set.options.env.HOME, repo: set.options.cwd });
  const measured = moments.filter((moment) => measuresOf(moment).length);
  for (const moment of measured.sort((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
    const findLog = goTo(moment.at);
    set.box.recall('index', set.options);
    yield { set, moment, transcript: findLog(moment.session) };
  }
}
