import { claudeLine } from '../../test/support/claude-code.ts';
import { proseFrom, randomFrom } from './words.ts';

export const TURNS_AN_EXCHANGE = 10;

/** The mean characters of each kind of text, as in the real sets. Tool output makes 100,000 turns about 300 MB. */
const CHARACTERS = {
  prompt: 160,
  narration: 115,
  command: 150,
  reply: 900,
  error: 600,
  finding: 2300,
  summary: 2200,
  output: 6000,
};
const FILES = 2000;

/**
 * Makes the lines of Claude Code exchanges with the mix of the real sets: a prompt, three remarks, two commands that
 * look at files and two that do work, an edit and a closing reply. The tenth turn is an error, a subagent's report, a
 * compaction summary or another reply.
 */
export function exchangesFrom(seed: number): () => object[] {
  const [prose, random] = [proseFrom(seed), randomFrom(seed + 1)];
  const outputs = Array.from({ length: 997 }, () => prose(CHARACTERS.output));
  const below = (limit: number): number => Math.floor(random() * limit);
  const output = (): string => outputs[below(outputs.length)] as string;
  const file = (): string => `src/area${below(20)}/file${below(FILES / 20)}.ts`;
  const remark = (): object => claudeLine.assistant(prose(CHARACTERS.narration));
  const reply = (): object => claudeLine.assistant(prose(CHARACTERS.reply));
  const look = (): object[] => claudeLine.tool('Bash', { command: `grep -n "${prose(25)}" ${file()}` }, output());
  const work = (result = output(), hasFailed = false): object[] =>
    claudeLine.tool('Bash', { command: `npm test -- --grep "${prose(CHARACTERS.command)}"` }, result, hasFailed);
  const edit = (): object[] =>
    claudeLine.tool('Edit', { file_path: file(), old_string: prose(200), new_string: prose(300) }, 'Updated.');

  function ending(roll: number): object[] {
    if (roll < 0.35) return [...work(`Exit code 1\nError: ${prose(CHARACTERS.error)}`, true), reply()];
    const task = { subagent_type: 'Explore', prompt: 'Look into it' };
    if (roll < 0.6) return [...work(), ...claudeLine.tool('Task', task, prose(CHARACTERS.finding)), reply()];
    return [...work(), reply(), roll < 0.7 ? claudeLine.compaction(prose(CHARACTERS.summary)) : reply()];
  }
  return () =>
    [
      claudeLine.user(prose(CHARACTERS.prompt)),
      [remark(), look(), look()],
      [remark(), edit(), work()],
      remark(),
      ending(random()),
    ].flat(2);
}
