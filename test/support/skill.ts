import { readFileSync } from 'node:fs';

/** The commands in a page's `sh` blocks, as they are written. */
export const commandsIn = (path) =>
  [...readFileSync(path, 'utf8').matchAll(/^```sh\r?\n(.+?)\r?\n```/gms)].flatMap(([, block]) => block.split(/\r?\n/));

/** A command with the round of the last reply that gave one, as a worker would write it. */
export const withRound = (command, replies) =>
  command.replace('ROUND', [...replies.join('\n').matchAll(/Round: ([\w-]+)/g)].at(-1)?.[1]);
