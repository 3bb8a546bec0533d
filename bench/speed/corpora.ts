import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { claudeLine, claudeTranscript } from '../../test/support/claude-code.ts';
import { codexLine, codexRollout } from '../../test/support/codex.ts';
import { stockLargeOpencode } from '../../test/support/opencode.ts';
import { jsonl, scratch } from '../../test/support/scratch.ts';
import { exchangesFrom, TURNS_AN_EXCHANGE } from './sessions.ts';
import { proseFrom } from './words.ts';

export type Box = ReturnType<typeof scratch>;

const TURN_CHARACTERS = 500;
const TURNS_A_TRANSCRIPT = 100;
const START = Date.UTC(2026, 0, 1);
const MINUTE = 60_000;

export function withNotes(count: number): Box {
  const prose = proseFrom(1);
  const note = (): string =>
    `---\ntype: decision\ntitle: ${prose(40).replaceAll('?', '')}\ntags: [queue]\n---\n${prose(TURN_CHARACTERS)}\n`;
  return scratch(Object.fromEntries(Array.from({ length: count }, (_, at) => [`.memory/note-${at}.md`, note()])));
}

/** Claude Code transcripts of 100 turns each. */
export function withTurns(count: number): { box: Box; files: string[] } {
  const box = scratch();
  const exchange = exchangesFrom(2);
  let line = 0;
  const files = Array.from({ length: count / TURNS_A_TRANSCRIPT }, (_, file) => {
    const lines = Array.from({ length: TURNS_A_TRANSCRIPT / TURNS_AN_EXCHANGE }, exchange)
      .flat()
      .map((each) => ({ ...each, uuid: uuidOf(++line), timestamp: new Date(START + line * MINUTE).toISOString() }));
    return claudeTranscript(box, lines, { session: uuidOf(file) });
  });
  return { box, files };
}

const uuidOf = (number: number): string => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;

export const turnText = (
  (prose) => (): string =>
    prose(TURN_CHARACTERS)
)(proseFrom(3));

export function appendTo(box: Box, file: string): void {
  appendFileSync(file, jsonl([claudeLine.user(turnText(), { cwd: box.project })]));
}

const FOREIGN_PROJECTS = 50;
const hashOf = (number: number): string => createHash('sha1').update(String(number)).digest('hex');

/** Logs of 50 other projects, each of which names a commit. The projects' folders exist unless they have `vanished`. */
export function addForeignLogs(box: Box, count: number, agent: 'Codex' | 'Claude Code', vanished: boolean): void {
  const instructions = { text: proseFrom(4)(10_000) };
  for (let at = 0; at < count; at++) {
    const cwd = `${box.base}/other-${at % FOREIGN_PROJECTS}`;
    if (!vanished) mkdirSync(`${cwd}/.git`, { recursive: true });
    if (agent === 'Claude Code') {
      const commit = claudeLine.tool('Bash', { command: 'git commit' }, `[main ${hashOf(at).slice(0, 7)}] Work`);
      claudeTranscript(box, [claudeLine.user(turnText()), commit], { cwd, session: uuidOf(at) });
      continue;
    }
    // Twenty a day, each with a system prompt in its first line.
    const time = new Date(START + Math.floor(at / 20) * 1440 * MINUTE).toISOString();
    const folder = `~/.codex/sessions/${time.slice(0, 10).replaceAll('-', '/')}`;
    const header = { base_instructions: instructions, git: { commit_hash: hashOf(at) } };
    codexRollout(box, [codexLine.event('user_message', { message: turnText() })], {
      cwd,
      folder,
      header,
      time,
      id: uuidOf(at),
    });
  }
}

export function withOpencode(turns: number): { box: Box; database: string } {
  const box = scratch();
  return { box, database: stockLargeOpencode(box, turnText, { sessions: turns / TURNS_A_TRANSCRIPT }) };
}
