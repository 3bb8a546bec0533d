import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/scratch.ts';

test('the index imports nothing of settings, exclusions, moved folders, agents or searching', () => {
  const folder = join(ROOT, 'src', 'index');
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const forbidden = /'(?:\.\.\/)+(?:memory\/|moves\/|exclusions\/|search\/|agents\/|project\/settings)/;
  assert.ok(files.includes('corpus.ts'));
  assert.deepEqual(
    files.filter((name) => forbidden.test(readFileSync(join(folder, name), 'utf8'))),
    [],
  );
});
