import { appendFileSync } from 'node:fs';
import { claudeLine, claudeTranscript } from '../../test/support/claude-code.ts';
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

export function withOpencode(turns: number): { box: Box; database: string } {
  const box = scratch();
  return { box, database: stockLargeOpencode(box, turnText, { sessions: turns / TURNS_A_TRANSCRIPT }) };
}
