import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { everyStore } from '../support/all-stores.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

test("every agent's log is named in an error when it has been saved as UTF-16", NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) => `The queue in a ${kind} of ${source}`);
  const logs = readdirSync(box.base, { recursive: true })
    .filter((name) => name.endsWith('.jsonl') && !name.includes('imports'))
    .map((name) => join(box.base, name));
  assert.ok(logs.length >= 8);
  for (const path of logs) writeFileSync(path, `\ufeff${readFileSync(path, 'utf8')}`, 'utf16le');
  const { coverage, errors, warnings } = box.recall('search', 'queue');
  const said = [...errors, ...warnings].map(({ message }) => message).join('\n');
  assert.deepEqual([coverage, logs.filter((path) => !said.includes(path))], ['partial', []]);
});
