import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSymptoms } from '../../src/sessions/symptoms.ts';

const signatures = (output) => findSymptoms(output).map(({ signature }) => signature);

test('two runs of a failure have one signature, whatever their paths, numbers, hashes, times and wrapping', () => {
  for (const [first, second] of [
    ['fatal: bad object 4be1f09', '\x1b[31mfatal:\x1b[0m bad object 77ac0d3\r\n'],
    ['zsh:1: command not found: cargo', 'bash: line 3: cargo: command not found'],
    ['10:02:11 ERROR pool exhausted after 30s', '[api] 23:59:01 ERROR pool exhausted after 5s'],
    ["PermissionError: [Errno 13] Permission denied: '/a/b'", "PermissionError: Permission denied: 'C:\\c\\d'"],
    ['error: save: lease lost its owner', 'error: retry: flush cache: lease lost its owner (attempt 2)'],
    ['error: linking with `cc` failed in main.rs', 'error: linking with `cc` failed in lib.rs'],
  ]) {
    assert.equal(signatures(first).length, 1, first);
    assert.deepEqual(signatures(first), signatures(second), second);
  }
});

test('another name or code is another failure', () => {
  for (const [first, second] of [
    ["ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'redis'"],
    ['error TS2304 in build', 'error TS2307 in build'],
    ['sh: cargo: command not found', 'sh: pnpm: command not found'],
  ]) {
    assert.notDeepEqual(signatures(first), signatures(second));
  }
});

test('what frames any failure, what passed, warnings and source code are no symptoms', () => {
  const lines = [
    '[lint] ERROR task failed',
    'ok 3 - rejects an invalid coupon',
    'warning: unknown option ignored here',
    'ls: /a/b: No such file or directory',
    '    t.Fatalf("cannot open the ledger: %v", err)',
    'Changes not staged for commit:',
  ];
  assert.deepEqual(findSymptoms(lines.join('\n')), []);
});
