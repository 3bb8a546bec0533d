// What a call sees while the host holds its database open, so that the log says what was written.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { readCatalog } from '../../src/agents/opencode/catalog.ts';
import { readStamps } from '../../src/agents/opencode/stamps.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { openProject } from '../../src/project/project.ts';
import { findDatabase } from '../../src/readers/sqlite/database.ts';
import { messageSql, partId, stockLargeOpencode, stockOpencode, user } from '../support/opencode.ts';
import { scratch } from '../support/scratch.ts';
import { insert, NEEDS_SQLITE, startWriter } from '../support/sqlite.ts';

const say = (session, index, text = 'More.') => messageSql(session, index, { ...user(text), time: Date.now() });
const touch = (session, turn = 0) =>
  `UPDATE part SET time_updated = time_updated + 1 WHERE id = '${partId(session, turn, 0)}';`;
const remove = (session, turn) => `DELETE FROM part WHERE id = '${partId(session, turn, 0)}';`;
const RESTART_LOG = 'PRAGMA wal_checkpoint(RESTART);';
const LONG_WRITE = 'CREATE TABLE IF NOT EXISTS other (v); INSERT INTO other VALUES (randomblob(200000));';

const stockLarge = (box) =>
  stockLargeOpencode(box, (session, turn) => `Turn ${turn} of ${session}.`, {
    sessions: 12,
    turns: 20,
    outputBytes: 40_000,
  });

async function startHost(context, box = scratch(), path = stockLarge(box)) {
  const environment = environmentOf(box.env);
  const scan = { environment, project: openProject(box.project, environment), looked() {}, fail: assert.fail };
  let writer = startWriter(context, path);
  let earlier = null;

  /** Writes, and checks the stamps against a pass over all rows. Says whether that pass was spared. */
  async function write(sql) {
    await writer.run(sql);
    const database = findDatabase(scan, path, 'opencode');
    const { tables, sessions } = await readCatalog(database);
    const { stamps } = await readStamps(database, tables, sessions, undefined);
    let queries = 0;
    const query = (...statements) => ++queries && database.query(...statements);
    earlier = JSON.parse(JSON.stringify(await readStamps({ ...database, query }, tables, sessions, earlier)));
    assert.deepEqual(earlier.stamps, stamps, sql.slice(0, 300));
    return queries === 1;
  }

  async function restart(ending, meanwhile = () => {}) {
    await writer[ending]();
    meanwhile(path);
    writer = startWriter(context, path);
  }

  await write(`PRAGMA secure_delete=ON; ${LONG_WRITE}`);
  return { write, restart };
}

describe('while the host runs', NEEDS_SQLITE, () => {
  test('new and updated rows, titles, reverts and sessions are found without a pass over all rows', async (context) => {
    const { write } = await startHost(context);
    for (const sql of [
      say('ses_3', 100),
      touch('ses_5') + say('ses_7', 100),
      `UPDATE part SET data = data || ' ' WHERE id = '${partId('ses_6', 9, 1)}';`,
      `UPDATE message SET time_updated = 1 WHERE session_id = 'ses_8';`,
      `UPDATE session SET title = 'Renamed' WHERE id = 'ses_9';`,
      `UPDATE session SET revert = '{"messageID":"msg_ses_10_000004"}' WHERE id = 'ses_10';`,
      say('ses_new', 0),
      insert('session', { id: 'ses_new', directory: '/' }),
      `BEGIN; ${say('ses_4', 100, 'x'.repeat(3_000_000))} ROLLBACK; ${touch('ses_2')}`,
    ]) {
      assert.ok(await write(sql), sql.slice(0, 300));
    }
  });

  test('a write is found once its transaction ends', async (context) => {
    const { write } = await startHost(context);
    await write(`PRAGMA cache_size=1; BEGIN; ${touch('ses_5')} ${LONG_WRITE}`);
    assert.ok(await write('COMMIT;'));
  });

  test('a deletion is found, also when a new row takes the id of the deleted one', async (context) => {
    const { write } = await startHost(context);
    await write(`DELETE FROM part WHERE session_id = 'ses_5';`);
    await write(remove('ses_6', 4) + say('ses_7', 100));
    await write(say('ses_3', 100));
    await write(remove('ses_3', 100) + say('ses_8', 100));
    await write(`DELETE FROM message WHERE session_id = 'ses_9'; DELETE FROM session WHERE id = 'ses_9';`);
    await write('VACUUM;');
  });

  test('the end of a log that has started over is read until it is overwritten', async (context) => {
    const { write } = await startHost(context);
    assert.ok(await write(touch('ses_5') + RESTART_LOG + touch('ses_7')));
    assert.ok(!(await write(touch('ses_6') + RESTART_LOG + LONG_WRITE)));
    assert.ok(!(await write(touch('ses_5') + RESTART_LOG + touch('ses_7') + RESTART_LOG + touch('ses_9'))));
  });

  test('what was cut from the log is found in the rows', async (context) => {
    const { write } = await startHost(context);
    const limit = 'PRAGMA journal_size_limit=300000;';
    await write(limit + LONG_WRITE + touch('ses_5') + RESTART_LOG + touch('ses_7'));
    await write(`${touch('ses_6')} PRAGMA wal_checkpoint(TRUNCATE); ${touch('ses_8')}`);
  });

  test('a crash, a restart and a restored backup hide nothing', async (context) => {
    const { write, restart } = await startHost(context);
    await restart('crash');
    await write(touch('ses_5'));
    await restart('close', (path) => copyFileSync(path, `${path}.backup`));
    await write(touch('ses_6'));
    await restart('close', (path) => copyFileSync(`${path}.backup`, path));
    await write(touch('ses_7'));
  });

  test('the 2.x tables are followed too, from the upgrade on', async (context) => {
    const box = scratch();
    const path = stockLarge(box);
    const { write } = await startHost(context, box, path);
    stockOpencode(box, [{ id: 'ses_5', messages: [{ type: 'user', text: 'Upgraded.' }] }], { generation: 2 });
    await write(touch('ses_6'));
    assert.ok(await write('UPDATE session_message SET time_updated = 1;'));
  });

  test('a search finds a new turn and an edit in an old session', async (context) => {
    const box = scratch();
    const writer = startWriter(context, stockLarge(box));
    const found = (query) => box.recall('search', query).results[0]?.content;
    await writer.run(say('ses_3', 100, 'A zebra.'));
    assert.equal(found('zebra'), 'A zebra.');
    const edit = `UPDATE part SET data = '{"type":"text","text":"A yak."}' WHERE id = '${partId('ses_6', 4, 0)}';`;
    await writer.run(say('ses_3', 101, 'A gnu.') + edit);
    assert.deepEqual(['zebra', 'gnu', 'yak'].map(found), ['A zebra.', 'A gnu.', 'A yak.']);
  });
});
