import assert from 'node:assert/strict';
import { readSource } from './read-source.ts';

/** What a source gives without trouble, each as `type: content`, less the turns that the person took back. */
export async function liveTurns(source, box, options = {}) {
  const { units, errors, warnings } = await readSource(source, box, options);
  assert.deepEqual([errors, warnings], [[], []]);
  const turns = [];
  for (const unit of units) {
    const isLive = ({ position }) => !unit.last.withdrawn?.some(([from, to]) => position >= from && position <= to);
    for await (const { entries, provisional = [] } of unit.read())
      turns.push(...[...entries, ...provisional].filter(isLive));
  }
  return turns.map(({ type, content, exitCode }) => `${type}: ${content}${exitCode ? ` (exit ${exitCode})` : ''}`);
}
