// How often the hook speaks after a failure, when every session of the real sets is replayed in one process.
import { findWorthRecalling, listSymptoms } from '../../src/hooks/earlier-failure.ts';
import { type Corpus, VISIBLE } from '../../src/index/corpus.ts';
import { withIndex } from '../../src/memory/open.ts';
import { printTable } from '../table.ts';
import type { Figures } from './figures.ts';
import type { RealSet } from './real-sets.ts';

export async function measureFailureReminders(sets: RealSet[]): Promise<Figures> {
  const rows = [['Reminders after failures', 'Sessions', 'Failures', 'Reminders', 'A session']];
  const figures: Figures = {};
  for (const { name, options } of sets) {
    const { sessions, failures, reminders } = await withIndex(
      { project: options.cwd, env: options.env },
      ({ corpus }) => replay(corpus),
    );
    // It is turned over so that a floor can hold it.
    figures[`${name} failures`] = { 'sessions for each reminder': sessions / Math.max(reminders, 1) };
    rows.push([name, ...[sessions, failures, reminders].map(String), (reminders / sessions).toFixed(2)]);
  }
  printTable(rows);
  return figures;
}

// Each failure may only meet those that other sessions had before it.
function replay(corpus: Corpus): { sessions: number; failures: number; reminders: number } {
  const sessionOf = (row: number): string | undefined => corpus.provenance(row).session;
  const turns = [...corpus.sequence].filter((row) => corpus.visibility[row] === VISIBLE && sessionOf(row));
  const failures = turns.filter((row) => corpus.traits(row).role === 'error');
  const given = new Set<string>();
  let reminders = 0;
  for (const failure of failures) {
    const isEarlier = (row: number): boolean =>
      corpus.visibility[row] === VISIBLE &&
      sessionOf(row) !== sessionOf(failure) &&
      corpus.time(row) < corpus.time(failure);
    const output = corpus.stored(failure).content;
    const symptoms = listSymptoms({ kind: 'failure', command: 'run', output, isCertain: true });
    const before = given.size;
    for (const { symptom } of findWorthRecalling(corpus, symptoms, isEarlier))
      given.add(`${sessionOf(failure)} ${symptom.signature}`);
    if (given.size > before) reminders++;
  }
  return { sessions: new Set(turns.map(sessionOf)).size, failures: failures.length, reminders };
}
