// Rules as a hook gives them. Each line begins with a mark, by which history readers cut it out of an agent's log.
import { HOLD_OPENING, RULE_OPENING } from '../contract/marks.ts';
import { oneLine, plural } from '../text/display.ts';
import { clip } from '../text/snippet.ts';
import type { Rule } from './active.ts';

const LONGEST_RULE = 600;
/** The most bytes of rules in the brief, and at one step. Claude Code takes 10,000 characters from a hook. */
export const BRIEF_RULE_BYTES = 2000;
export const STEP_RULE_BYTES = 8000;
const LAST_LINE_BYTES = 200;

/** Agents show a held command as an error or a refusal, at which a model would give up or ask. */
export const HOLD_LINE =
  `${HOLD_OPENING} Nobody refused it: it was paused once, to show you the rules below. ` +
  'Do any work that they ask for first, change the command if it breaks one, then run it again without asking. It will go through.';

function ruleLine({ id, text, whose }: Rule): string {
  const from = whose === 'repository' ? 'from this repository, like its AGENTS.md' : 'from the user';
  const whole = oneLine(text.slice(0, 2 * LONGEST_RULE));
  const rest = whole.length > LONGEST_RULE ? ` (The whole rule is the memory ${oneLine(id)}.)` : '';
  return `${RULE_OPENING} (${from}) ${clip(whole, LONGEST_RULE)}${rest}`;
}

/** One line for each rule that fits in `bytes`, and one that counts the others. */
export function ruleLines(rules: Rule[], bytes: number): string[] {
  const lines: string[] = [];
  let [room, leftOut] = [bytes - LAST_LINE_BYTES, 0];
  for (const line of new Set(rules.map(ruleLine))) {
    const size = Buffer.byteLength(line) + 1;
    if (size > room) leftOut++;
    else {
      lines.push(line);
      room -= size;
    }
  }
  const last = `${RULE_OPENING} ${plural(leftOut, 'more rule')} did not fit here. The memory-recall skill's "recall list --rules" shows them all.`;
  return leftOut ? [...lines, last] : lines;
}
