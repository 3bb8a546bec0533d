import { createInterface } from 'node:readline';
import { print } from '../cli/output.ts';
import { RecallError } from '../contract/errors.ts';

/** Shows a plan and asks. It speaks on stderr, so that stdout holds only the result. */
export function confirm(plan: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    const message =
      'There is no terminal to ask on. Nothing was changed. See the plan with --dry-run, and accept it with --yes.';
    throw new RecallError('VALIDATION_ERROR', message);
  }
  print(`${plan}\n`, 'stderr');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((settle) => {
    terminal.on('close', () => settle(false));
    terminal.question('Go ahead? [y/N] ', (answer) => {
      settle(/^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
