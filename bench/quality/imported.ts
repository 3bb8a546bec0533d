// A real set as it is on a second machine: an empty home, and a clone into which its sessions were imported.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { RealSet } from './real-sets.ts';

export function carryToClone(set: RealSet): RealSet {
  const { box, name, options } = set;
  const [file, clone, home] = ['sessions.jsonl', 'second-clone', 'second-home'].map((each) =>
    join(box.base, `${name}-${each}`),
  ) as [string, string, string];
  box.recall('export', '--out', file, options);
  box.git(['clone', '-q', options.cwd, clone]);
  const there = { cwd: clone, env: { ...box.env, HOME: home, USERPROFILE: home } };
  const { status, stderr } = box.run('remember', ['--import', file], there);
  assert.equal(status, 0, stderr);
  return { ...set, options: there };
}
