import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { environmentOf } from '../../src/project/environment.ts';
import { findProgram, openProject } from '../../src/project/project.ts';
import { chooseAccess } from '../../src/readers/sqlite/access.ts';
import { opensUris, programBackend } from '../../src/readers/sqlite/backends.ts';
import { findDatabase } from '../../src/readers/sqlite/database.ts';
import { literal } from '../../src/readers/sqlite/sql.ts';
import { ROOT, scratch } from '../support/scratch.ts';
import { filesBeside, hasBuiltin, hasProgram, NEEDS_SQLITE, runSql, startWriter } from '../support/sqlite.ts';

const TABLE = "CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('old');";
const WAL = `PRAGMA journal_mode=WAL; ${TABLE}`;
const ADD = "INSERT INTO t VALUES ('new');";
const SELECT = 'SELECT json_array(v) FROM t';
const POSIX = { skip: process.platform === 'win32' && 'needs POSIX files' };
const NEEDS_BOTH = { skip: POSIX.skip || (!(hasBuiltin && hasProgram) && 'needs Node 22.15 and the sqlite3 program') };
const NOT_ROOT = { skip: POSIX.skip || (process.getuid() === 0 && 'root may write anywhere') };

function scanOf(box, env = {}) {
  const environment = environmentOf({ ...box.env, ...env });
  return { environment, project: openProject(box.project, environment), looked() {}, warn() {}, fail: assert.fail };
}

const open = (box, path, env) => findDatabase(scanOf(box, env), path, 'Owner');
const valuesIn = async (box, path, env) => (await open(box, path, env).query(SELECT)).flat(2);

async function readsUntouched(box, path, expected) {
  const before = filesBeside(path);
  assert.deepEqual(await valuesIn(box, path), expected);
  assert.deepEqual(filesBeside(path), before);
}

async function crashedWriter(context, box) {
  const path = runSql(box.path('~/store/a.db'), WAL);
  const writer = startWriter(context, path);
  await writer.run(ADD);
  await writer.crash();
  return path;
}

describe('reading a database', NEEDS_SQLITE, () => {
  test('a closed one gains no -wal or -shm file', async () => {
    const box = scratch();
    await readsUntouched(box, runSql(box.path('~/store/a.db'), WAL), ['old']);
  });

  test('rows in the log of a running owner are seen, and its open transaction is not', async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    await startWriter(context, path).run(`${ADD} BEGIN IMMEDIATE; INSERT INTO t VALUES ('uncommitted');`);
    await readsUntouched(box, path, ['old', 'new']);
  });

  test('the log of a crashed owner is read and left as it is', async (context) => {
    const box = scratch();
    await readsUntouched(box, await crashedWriter(context, box), ['old', 'new']);
  });

  test('a log without its -shm file is read from a copy', async (context) => {
    const box = scratch();
    const path = await crashedWriter(context, box);
    rmSync(`${path}-shm`);
    await assert.rejects(valuesIn(box, path, { TMPDIR: box.path('~/nowhere') }), {
      code: 'STORE_ERROR',
      message: /no -shm file.*TMPDIR/,
    });
    await readsUntouched(box, path, ['old', 'new']);
  });

  test('an empty log, or a -shm file alone, gains no companion', async () => {
    for (const suffix of ['-wal', '-shm']) {
      const box = scratch();
      const path = runSql(box.path('~/store/a.db'), WAL);
      writeFileSync(path + suffix, '');
      await readsUntouched(box, path, ['old']);
    }
  });

  test('a folder that cannot be written needs no temp folder either', NOT_ROOT, async (context) => {
    const box = scratch();
    const path = await crashedWriter(context, box);
    rmSync(`${path}-shm`);
    chmodSync(dirname(path), 0o500);
    context.after(() => chmodSync(dirname(path), 0o700));
    assert.deepEqual(await valuesIn(box, path, { TMPDIR: box.path('~/nowhere') }), ['old', 'new']);
  });

  test('the log is found beside the target of a symlink', POSIX, async (context) => {
    const box = scratch();
    symlinkSync(await crashedWriter(context, box), box.path('~/link.db'));
    assert.deepEqual(await valuesIn(box, box.path('~/link.db')), ['old', 'new']);
  });

  test('one with a rollback journal is read during a transaction, and is busy while that is half written', async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), TABLE);
    const writer = startWriter(context, path);
    await writer.run(`BEGIN EXCLUSIVE; ${ADD}`);
    await readsUntouched(box, path, ['old']);
    await writer.run('PRAGMA cache_size=1; INSERT INTO t VALUES (hex(randomblob(200000)));');
    await assert.rejects(valuesIn(box, path), { code: 'STORE_BUSY', message: /Owner is writing/ });
    await writer.crash();
    await assert.rejects(valuesIn(box, path), { code: 'STORE_BUSY', message: /start it once/ });
  });

  test('a writer with a rollback journal and no busy time-out commits during a read', async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), TABLE);
    const { uri } = chooseAccess(path, scanOf(box).environment);
    await startWriter(context, ':memory:').run(`ATTACH '${uri}' AS store; BEGIN; SELECT * FROM store.t;`);
    runSql(path, ADD);
    assert.deepEqual(await valuesIn(box, path), ['old', 'new']);
  });

  test('the stamp changes when a commit that was already in the log becomes visible', POSIX, async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    const writer = startWriter(context, path);
    const putIndex = (bytes) => writeFileSync(`${path}-shm`, bytes, { flag: 'r+' });
    await writer.run(ADD);
    const before = readFileSync(`${path}-shm`);
    await writer.run(ADD);
    const after = readFileSync(`${path}-shm`);
    await pause(50);
    // While a commit waits for the disk, the log has it and the index does not.
    putIndex(before);
    const { stamp } = open(box, path);
    assert.deepEqual(await valuesIn(box, path), ['old', 'new']);
    putIndex(after);
    assert.notEqual(open(box, path).stamp, stamp);
    assert.deepEqual(await valuesIn(box, path), ['old', 'new', 'new']);
  });

  test('a process that has the database open keeps its locks', NEEDS_BOTH, async (context) => {
    for (const schema of [TABLE, WAL]) {
      const box = scratch();
      const path = runSql(box.path('~/store/a.db'), schema);
      const own = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
      context.after(() => own.close());
      own.exec(`BEGIN IMMEDIATE; ${ADD}`);
      assert.deepEqual(await valuesIn(box, path), ['old']);
      assert.throws(() => runSql(path, 'BEGIN IMMEDIATE;'), /locked/);
      own.exec('COMMIT');
      assert.deepEqual(await valuesIn(box, path), ['old', 'new']);
    }
  });

  test('one that this process has open is read only by another process', POSIX, async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    const descriptor = openSync(path, 'r');
    context.after(() => closeSync(descriptor));
    await assert.rejects(valuesIn(box, path, { PATH: box.tmp }), { message: /has it open.*Install sqlite3/ });
  });

  test('a read without locks is void once a writer has changed the file', async () => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    const access = chooseAccess(path, scanOf(box).environment);
    assert.ok(access.held());
    runSql(path, 'INSERT INTO t VALUES (hex(randomblob(9000)));');
    assert.ok(!access.held());
  });

  test('the stamp changes with a commit, and not with a read', async (context) => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    const writer = startWriter(context, path);
    const settledStamp = () => pause(50).then(() => open(box, path).stamp);
    await writer.run(ADD);
    const stamp = await settledStamp();
    await valuesIn(box, path);
    assert.equal(await settledStamp(), stamp);
    await writer.run(ADD);
    assert.notEqual(await settledStamp(), stamp);
  });

  test('any characters may be in its path and in a value', POSIX, async () => {
    const box = scratch();
    const path = box.path(`~/-a b?mode=rwc&x#%41'"é\n/日本.db`);
    mkdirSync(dirname(path));
    copyFileSync(runSql(box.path('~/store/a.db'), WAL), path);
    await readsUntouched(box, path, ['old']);
    const text = `'); --\n.quit\r\n\u001b[0m "日本" 🙂`;
    assert.deepEqual(await open(box, path).query(`SELECT json_array(${literal(text)})`), [[[text]]]);
  });

  test("an index on a JSON function, such as Kilo's, is no obstacle", async () => {
    const box = scratch();
    const index = "CREATE TABLE m (data TEXT); CREATE INDEX i ON m (json_extract(data, '$.role'));";
    await readsUntouched(box, runSql(box.path('~/store/a.db'), WAL + index), ['old']);
  });

  test('a damaged file is an error that says how to mend it', async () => {
    const box = scratch({ '~/store/text.db': 'not a database at all' });
    const cut = runSql(box.path('~/store/cut.db'), WAL);
    writeFileSync(cut, readFileSync(cut).fill(0xff, 100));
    for (const path of [cut, box.path('~/store/text.db')]) {
      await assert.rejects(valuesIn(box, path), { code: 'STORE_ERROR', message: /(malformed|not a database).*backup/ });
    }
  });

  test('an empty file is no database yet', () => {
    const box = scratch({ '~/a.db': '' });
    assert.equal(open(box, box.path('~/a.db')), undefined);
  });

  test('a pipe in place of the log is refused', POSIX, async () => {
    const box = scratch();
    const path = runSql(box.path('~/store/a.db'), WAL);
    spawnSync('mkfifo', [`${path}-wal`]);
    await assert.rejects(valuesIn(box, path), { code: 'STORE_ERROR', message: /not a regular file/ });
  });
});

describe('back ends', () => {
  test('node:sqlite is used only where it takes URIs', () => {
    const versions = ['20.20.0', '22.5.0', '22.14.0', '22.15.0', '23.9.0', '23.10.0', '24.0.0'];
    assert.deepEqual(versions.filter(opensUris), ['22.15.0', '23.10.0', '24.0.0']);
  });

  test('node:sqlite loads without a warning', { skip: !hasBuiltin && 'needs Node 22.15' }, () => {
    const script = "import('./src/readers/sqlite/backends.ts').then((m) => console.log(typeof m.builtinBackend()))";
    const options = { cwd: ROOT, env: scratch().env, encoding: 'utf8' };
    const { stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', '-e', script], options);
    assert.equal(stdout, 'function\n');
    assert.doesNotMatch(stderr, /SQLite/i);
  });

  test('the program reads no ~/.sqliterc', { skip: !hasProgram && 'needs the sqlite3 program' }, async () => {
    const box = scratch({ '~/.sqliterc': '.mode box\n.output nowhere\n' });
    const scan = scanOf(box);
    const { uri } = chooseAccess(runSql(box.path('~/store/a.db'), WAL), scan.environment);
    const backend = programBackend(scan);
    assert.deepEqual(await backend(uri, '', [SELECT, `${SELECT} WHERE 0`]), [[['old']], []]);
  });

  test('a program that ends before it has read its input is an error with its cause', POSIX, async () => {
    const long = `SELECT json_array(${literal('x'.repeat(1_000_000))})`;
    for (const [script, message] of [
      ['#!/bin/sh\necho "Error: out of luck" >&2; exit 1', /^out of luck$/],
      ['#!/bin/sh\nexit 0', /sqlite3 gave no answer$/],
      ['#!/no/such/shell', /ENOENT/],
    ]) {
      const box = scratch({ '~/bin/sqlite3': script });
      chmodSync(box.path('~/bin/sqlite3'), 0o755);
      const backend = programBackend(scanOf(box, { PATH: box.path('~/bin') }));
      await assert.rejects(backend('file:a.db', '', [long]), { message });
    }
  });

  test('the program never comes from the project or a relative PATH entry', POSIX, () => {
    const box = scratch({ 'bin/sqlite3': '', '~/bin/sqlite3': '', '~/links/other': '' });
    for (const name of ['bin/sqlite3', '~/bin/sqlite3']) chmodSync(box.path(name), 0o755);
    symlinkSync(box.path('bin/sqlite3'), box.path('~/links/sqlite3'));
    const PATH = ['', '.', 'bin', box.path('bin'), box.path('~/links'), box.path('~/bin')].join(delimiter);
    const { environment, project } = scanOf(box, { PATH });
    assert.equal(findProgram('sqlite3', environment, project), join(box.home, 'bin', 'sqlite3'));
  });

  test('with neither, the error says what to install', { skip: hasBuiltin && 'has node:sqlite' }, async () => {
    const box = scratch({ '~/a.db': 'SQLite format 3\0' });
    await assert.rejects(valuesIn(box, box.path('~/a.db'), { PATH: box.tmp }), {
      code: 'STORE_ERROR',
      message: /Install sqlite3, or use Node 22\.15/,
    });
  });
});
