import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { commitsMadeBy, onlyLooks } from '../../src/sessions/commands.ts';
import { extractFailures } from '../../src/sessions/failure.ts';
import { pathInRepository } from '../../src/sessions/session.ts';
import { check } from '../support/property.ts';

const NOISE = 'ok  \tshop/queue\t0.1s\n'.repeat(300);
const failures = (text, hasFailed = false, looks = false) => extractFailures({ text, hasFailed, onlyLooks: looks });
const failure = (...output) => failures(...output)[0];

test('a failure is found in long output, whether or not the exit code shows it', () => {
  const lines = [
    '--- FAIL: TestQueue (0.00s)',
    'FAILED tests/test_queue.py::test_retry - assert 1 == 2',
    'not ok 3 - retries twice',
    'panic: runtime error: index out of range',
    'error[E0502]: cannot borrow',
    'src/a.ts(3,7): error TS2322: Type mismatch',
    'queue.go:12:3: undefined: retry',
    '[lint] queue.go:12:3: unused (revive)',
    'Traceback (most recent call last):',
    'java.lang.NullPointerException: queue',
    'TypeError: x is not a function',
    'npm error code ERESOLVE',
    'bash: line 1: mise: command not found',
    '\x1b[31mERROR\x1b[0m: no route',
  ];
  for (const line of lines) {
    for (const hasFailed of [false, true]) {
      assert.ok(failure(`${NOISE}${line}\n${NOISE}`, hasFailed).includes(line.slice(-8)), line);
    }
  }
});

test('success, warnings and the contents of files are no failure', () => {
  for (const text of [NOISE, '0 errors, 0 failed', 'a.c:1:2: warning: unused', 'if err != nil { return error }']) {
    assert.equal(failure(text), undefined, text);
  }
  assert.equal(failure('panic: in a file', false, true), undefined);
  assert.equal(
    failure('a line of a file\ncat: b: No such file or directory', true, true),
    'cat: b: No such file or directory',
  );
});

test('a program that only looks is heard when it complains', () => {
  for (const line of [
    'jq: error (at <stdin>:1): Cannot index array',
    'sed: -e expression #1, char 3: unknown command',
  ]) {
    assert.equal(failure(`{}\n${line}`, true, true), line);
    assert.equal(failure(line, false, true), undefined);
  }
});

test('the first and the last failure are kept, however far apart', () => {
  const frames = '  File "a.py", line 1, in step\n'.repeat(200);
  const many = Array.from({ length: 9 }, (_, n) => `--- FAIL: Test${n}\n${NOISE}`).join('');
  for (const [text, first, last] of [
    [`Traceback (most recent call last):\n${frames}KeyError: 'tenant'`, 'Traceback', "KeyError: 'tenant'"],
    [many, 'Test0', 'Test8'],
  ]) {
    const spans = failures(text, true);
    assert.ok(spans.length <= 3 && spans[0].includes(first) && spans.at(-1).includes(last));
  }
});

test('each failure is one span of the output, within the limit', () => {
  const line = fc.oneof(fc.constantFrom('FAIL', 'error: x', 'y'.repeat(900), 'z'.repeat(2500), ''), fc.string());
  check(
    fc.property(fc.array(line, { maxLength: 30 }), fc.boolean(), (lines, hasFailed) => {
      const text = lines.join('\n');
      const spans = failures(text, hasFailed);
      assert.ok(spans.every((span) => span.length <= 2000 && text.includes(span)));
      assert.ok(spans.length <= 3 && spans.join('').length <= text.length);
      if (lines.includes('FAIL')) assert.ok(spans[0]);
    }),
    300,
  );
});

test('a command only looks if every part of it does', () => {
  const looks = ["sed -n '1,9p' a.go", 'cd src && rg "a|b > c" 2>/dev/null | head', 'git -C x diff --stat; git status'];
  const works = [
    "sed -i 's/a/b/' a.go",
    'cat > a.go <<EOF',
    'ls && make',
    'git commit -m diff',
    'find . -name x -delete',
  ];
  assert.deepEqual([...looks, ...works].filter(onlyLooks), looks);
});

test('a commit is known by what git printed, or by its message if git was quiet', () => {
  const printed = '[main (root-commit) 1a2b3c4] Add the queue\n 1 file changed';
  assert.deepEqual(commitsMadeBy('git commit -F x', printed, false), [{ hash: '1a2b3c4', subject: 'Add the queue' }]);
  for (const command of ['git commit -qm "Add it"', `git commit -q -m "$(cat <<'EOF'\nAdd it\n\nWhy\nEOF\n)"`]) {
    assert.deepEqual(commitsMadeBy(command, '', false), [{ subject: 'Add it' }]);
    assert.deepEqual(commitsMadeBy(command, 'hook failed', true), []);
  }
  assert.deepEqual(commitsMadeBy('cat log.txt', printed, false), []);
});

test('an edited path is given from the top of the repository', () => {
  const inSource = { directory: '/link/src', fromRoot: 'src' };
  const cases = [
    ['/link/docs/a.md', undefined, inSource, 'docs/a.md'],
    ['b.go', '/link/src/jobs', inSource, 'src/jobs/b.go'],
    ['/link/.claude/worktrees/x/a.go', undefined, inSource, 'a.go'],
    ['/else/a.go', undefined, inSource, undefined],
    ['C:\\shop\\src\\a.go', undefined, { directory: 'C:\\shop', fromRoot: '' }, 'src/a.go'],
  ];
  for (const [file, directory, anchor, path] of cases) assert.equal(pathInRepository(file, directory, anchor), path);
});
