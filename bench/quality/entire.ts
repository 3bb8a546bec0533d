// A real set as a teammate would have it: an empty home, and a clone in which Entire has stored the sessions.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkpoint, commitToBranch, storedSession } from '../../test/support/entire.ts';
import type { RealSet } from './real-sets.ts';

const SESSION_FILE = /([\da-f-]{36})\.jsonl$/;

/** Each session is stored twice, as far as its middle and whole, and names a folder that does not exist here. */
export function packIntoEntire(set: RealSet): RealSet {
  const { box, options } = set;
  const home = options.env.HOME as string;
  const checkpoints = readdirSync(home, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const id = SESSION_FILE.exec(path)?.[1];
    if (!id) return [];
    const whole = readFileSync(join(home, path), 'utf8').replaceAll(options.cwd, `/Users/teammate/${set.name}`);
    const half = whole.slice(0, whole.indexOf('\n', whole.length / 2) + 1);
    return [half, whole].map((transcript) => checkpoint([storedSession(transcript, { id })]));
  });
  const [origin, clone] = ['origin', 'clone'].map((name) => join(box.base, `${set.name}-${name}`)) as [string, string];
  box.git(['clone', '-q', options.cwd, origin]);
  commitToBranch(box, checkpoints, { cwd: origin });
  box.git(['clone', '-q', origin, clone]);
  return { ...set, options: { cwd: clone, env: box.env } };
}
