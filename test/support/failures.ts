import { claudeLine, claudeTranscript } from './claude-code.ts';
import { scratch } from './scratch.ts';

export const fails = (command, output) => claudeLine.tool('Bash', { command }, `Exit code 1\n${output}`, true);
export const passes = (command, output = '') => claudeLine.tool('Bash', { command }, output);

export const REFUSED =
  'Error: connect ECONNREFUSED 127.0.0.1:5432\n    at /home/ann/shop/node_modules/pg/client.js:41:9';
export const CURE = 'The database lives in a container, so start it first with docker compose.';

/** A session in which a failure is explained in the next exchange, in none of its own words, and then ends. */
export const SOLVED = [
  claudeLine.user('Apply the migrations'),
  fails('npm run migrate', REFUSED),
  passes('cat .env'),
  claudeLine.user(CURE),
  passes('docker compose up -d db'),
  passes('npm run migrate'),
];

/** An indexed project with these Claude Code sessions, named `session-0` and so on, a day apart. */
export function history(...sessions) {
  const box = scratch();
  for (const [at, lines] of sessions.entries()) {
    const timestamp = new Date(Date.UTC(2026, 2, 4 + at, 12)).toISOString();
    const dated = lines.flat().map((line) => ({ ...line, timestamp }));
    claudeTranscript(box, dated, { session: `session-${at}` });
  }
  box.recall('index');
  return box;
}
