import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { projectOf } from '../support/ranking.ts';

const PADDING = 'This was written down after a long afternoon of looking into several unrelated things at once.';

describe('an identifier is found whole, and ranks above its parts', () => {
  const cases = [
    ['write_json_atomic', 'Write json. Atomic write, json atomic.'],
    ['parseHTTPBody', 'Parse HTTP body, parse the body.'],
    ['OC-4125', 'Port 4125 is for OC. 4125.'],
    ['db:migrate', 'Migrate the db. db migrate.'],
    ['src/jobs/retry.ts', 'Retry jobs in src, in ts. Retry jobs.'],
    ['--no-verify', 'No verify step; verify nothing.'],
    ['.env', 'Env of the env.'],
    ['@scope/left-pad', 'Scope: pad left, left pad.'],
  ];
  for (const [identifier, parts] of cases) {
    test(identifier, async () => {
      const { ask } = projectOf({
        parts: [{ importance: 5 }, parts],
        whole: `${PADDING} We use (${identifier}), always.`,
      });
      const { results } = await ask(identifier);
      assert.deepEqual(
        results.map(({ id, match }) => [id, match]),
        [
          ['whole', 'phrase'],
          ['parts', 'terms'],
        ],
      );
    });
  }
});

describe('a query finds', () => {
  const cases = [
    ['http body', 'Call parseHTTPBody first.', 'Nothing here.'],
    ['json', 'Use write_json_atomic.', 'Nothing here.'],
    ['writeJsonAtomic', 'Use write_json_atomic.', 'Nothing here.'],
    ['GitHub', 'It is on github now.', 'Nothing here.'],
    ['T5_3', 'Task T5.3 is done.', 'Task T5.4 is 3 days late.'],
    ['T5.3', 'Task T5_3 is done.', 'Task T5_4 is 3 days late.'],
    ['2026.4.10', 'Pinned v2026.4.10.', 'Pinned 2026.4.11, 10 times.'],
    ['retry.ts', 'See /srv/app/src/jobs/retry.ts:42.', 'Nothing here.'],
    ['C#', 'The client is in C#.', 'The driver is in C, the rest in C++.'],
    ['C++', 'The rest is in C++.', 'The driver is in C, the client in C#.'],
    ['caching', 'We cache prices.', 'Nothing here.'],
    ['chose', 'We choose boring tools.', 'Nothing here.'],
    ['build', 'It was built twice.', 'Nothing here.'],
    ['pruebas', 'Cada prueba corre sola.', 'Nothing here.'],
    ['Datenbank', 'Zwei Datenbanken laufen.', 'Nothing here.'],
    ['задачи', 'Каждая задача повторяется.', 'Nothing here.'],
    ['migracion', 'La migración falló.', 'Nothing here.'],
    ['cafe\u0301', 'Meet at the café.', 'Nothing here.'],
    ['strasse', 'Die Straße ist lang.', 'Nothing here.'],
    ['redis', 'We run Ｒｅｄｉｓ.', 'Nothing here.'],
    ["the worker's lease", 'A worker holds one.', 'The end.'],
    ['postgress', 'We run Postgres.', 'Nothing here.'],
    ['kubern', 'We run Kubernetes.', 'Nothing here.'],
    ['databse', 'One database only.', 'Nothing here.'],
    ['webhoko', 'Each webhook is signed.', 'Nothing here.'],
    ['设备', '请更新设备清单。', '请准备设计。'],
    ['猫', '这只猫很小。', '这只狗很小。'],
    ['認証', 'ログインには二段階認証を使います。', '確認と証明が必要です。'],
    ['データベース', '本番のﾃﾞｰﾀﾍﾞｰｽを止めない。', 'Nothing here.'],
    ['docker', '一律使用Docker部署。', 'Nothing here.'],
    ['部署', '一律使用Docker部署。', 'Nothing here.'],
    ['Redisを使う', 'キャッシュはRedisです。', 'Nothing here.'],
    ['배포', '금요일에는 배포하지 않는다.', 'Nothing here.'],
    ['ข้อมูล', 'สำรองฐานข้อมูลทุกวัน', 'Nothing here.'],
    ['T5.3', 'Task T5 3 is done.', 'Task T5 is 3 days late.'],
    ['OC-4125', 'See OC 4125.', 'Nothing here.'],
    ['Migration', 'Die Datenbankmigration läuft.', 'Immigration is another word.'],
    ['Migrationen', 'Zwei Datenbankmigrationen laufen.', 'Nothing here.'],
    ['palvelin', 'Tietokantapalvelin kaatui.', 'Nothing here.'],
    ['نشر', 'يتم النشر يوم الجمعة', 'Nothing here.'],
    ['والنشر', 'تم نشر الخدمة', 'Nothing here.'],
    ['localization', 'The page is localised.', 'It runs on a local disk.'],
    ['behaviour', 'That behavior is kept.', 'Nothing here.'],
    ['to be', 'It is meant to be.', 'Nothing here.'],
  ];
  for (const [query, wanted, other] of cases) {
    test(`${query} in "${wanted}"`, async () => {
      assert.deepEqual(await projectOf({ other, wanted }).ids(query), ['wanted']);
    });
  }
});

test('a token with digits never falls back to a prefix or a close spelling', async () => {
  const { ask } = projectOf({ note: 'Commit abc1234f fixed OC-4125 with sha256.' });
  for (const query of ['abc1234', 'abc1235f', 'OC-4126', 'sha512']) {
    const { results, missing_terms } = await ask(query);
    assert.deepEqual([results, missing_terms], [[], [query]]);
  }
});

test('a word that is stored does not fall back', async () => {
  assert.deepEqual(await projectOf({ a: 'The batch ran.', b: 'The bitch barked. A botch.' }).ids('batch'), ['a']);
});

test('a word that is stored nowhere is listed, and the rest still answers', async () => {
  const { ask } = projectOf({ queue: 'Jobs go through Postgres.', other: 'Logs are kept a week.' });
  const { results, missing_terms, respelled } = await ask('why do Zanzibar jobs go throgh postgres?');
  assert.equal(results[0].id, 'queue');
  assert.deepEqual(missing_terms, ['Zanzibar', 'throgh']);
  assert.deepEqual(respelled, { throgh: ['through'] });
});

test('nothing is a syntax error, and punctuation alone finds nothing', async () => {
  const { ids } = projectOf({ note: 'Retry twice (at most).' });
  for (const query of ['retry AND', '"retry', 'retry*', 'NOT (retry', 'retry -', '\\retry', '__proto__ retry']) {
    assert.deepEqual(await ids(query), ['note'], query);
  }
  assert.deepEqual(await ids('(*).'), []);
});

test('a word that only another ending matched says what stood in for it', async () => {
  const { ask } = projectOf({ note: 'React renders each prueba.' });
  assert.deepEqual((await ask('pruebe')).respelled, { pruebe: ['prueba'] });
  assert.equal((await ask('rendering')).respelled, undefined);
});

test('in a Japanese question, the subject counts for more than the grammar around it', async () => {
  const { ids } = projectOf({ grammar: 'ログはどうなっていますか。', subject: '認証基盤を移行した。' });
  assert.equal((await ids('認証基盤はどうなっていますか'))[0], 'subject');
});

test('a good word that is stored nowhere stays missing', async () => {
  const pairs = {
    permitted: 'persisted',
    Unable: 'usable',
    chart: 'char charter',
    localization: 'local',
    authorized: 'author',
    accessibility: 'access',
    reactor: 'react',
    stand: 'understanding',
    redis: 'redistribute',
    mssql: 'mysql',
  };
  const { ask } = projectOf({ note: Object.values(pairs).join(' ') });
  for (const word of Object.keys(pairs)) {
    const { results, missing_terms, respelled } = await ask(word);
    assert.deepEqual([results, missing_terms, respelled], [[], [word], undefined]);
  }
});

test('the share of the query that a hit holds means the same in every search', async () => {
  const { ask } = projectOf({ hit: 'The queue retries in time.', a: 'Logs are kept.', b: 'Builds are cached.' });
  const score = async (query) => (await ask(query)).results[0].score;
  const [whole, stray] = [await score('queue retries'), await score('banana smoothie recipe time')];
  assert.deepEqual([whole.text, whole.query_share, stray.text], [1, 1, 1]);
  assert.ok(stray.query_share < 0.2, `${stray.query_share}`);
});
