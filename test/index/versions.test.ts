import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { SOURCE_NAMES } from '../../src/contract/memory.ts';
import { computeVersions } from '../../tools/versions.mjs';
import { cacheFolder, segmentsIn, stockHistory } from '../support/cache.ts';
import { claudeLine } from '../support/claude-code.ts';
import { jsonl, ROOT, scratch } from '../support/scratch.ts';

const EFFECT = '\nglobalThis.changed = true;\n';
const built = await computeVersions(ROOT);

/** The names of the versions that differ after `edit` has changed a copy of the sources. */
async function listChangedBy(edit) {
  const { project, path, write } = scratch({}, { git: false });
  for (const name of ['src', 'package.json', 'tsconfig.json'])
    cpSync(join(ROOT, name), path(name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), path('node_modules'), 'junction');
  await edit({
    write,
    append: (name, text) => appendFileSync(path(name), text),
    replace(name, old, text) {
      assert.ok(readFileSync(path(name), 'utf8').includes(old));
      writeFileSync(path(name), readFileSync(path(name), 'utf8').replace(old, text));
    },
  });
  const { index, parts } = await computeVersions(project);
  return [
    ...(index === built.index ? [] : ['index']),
    ...Object.keys(parts).filter((name) => parts[name] !== built.parts[name]),
  ];
}

test('each source has a version of its own', () => {
  assert.deepEqual(Object.keys(built.parts).sort(), [...SOURCE_NAMES, 'survey'].sort());
});

test('a new store, a comment, a ranking weight and a new linter change no other version', async () => {
  const changed = await listChangedBy(({ write, append, replace }) => {
    write({
      'src/sources/new/source.ts': "export const added = { name: 'new', discover() {} };",
      'package.json': '{"type":"module","devDependencies":{"@biomejs/biome":"99.0.0"}}',
    });
    replace('src/sources/all.ts', '  entire,\n', '  entire,\n  added,\n');
    append('src/sources/all.ts', "import { added } from './new/source.ts';");
    replace('src/contract/memory.ts', "  'entire',\n", "  'entire',\n  'new',\n");
    replace('src/sessions/hosts.ts', '  aider: {},\n', "  aider: {},\n  new: { markers: ['NEW'] },\n");
    replace('src/tuning/weights.ts', '  saturation: ', '  saturation: 1');
    append('src/index/refresh.ts', '// A comment.\n');
  });
  assert.deepEqual(changed, ['new']);
});

test("a change to an adapter changes its source's version, and that of Entire, which uses it", async () => {
  const changed = await listChangedBy(({ append }) => append('src/sources/pi/log.ts', EFFECT));
  assert.deepEqual(changed.sort(), ['entire', 'pi']);
});

test('a change to shared code changes the versions of all that use it', async () => {
  const [bySessions, byReaders, byText, byIndex] = await Promise.all(
    ['sessions/exchange.ts', 'readers/sqlite/query.ts', 'text/stem.ts', 'index/segment/writer.ts'].map((name) =>
      listChangedBy(({ append }) => append(`src/${name}`, EFFECT)),
    ),
  );
  for (const name of ['claude-code', 'codex', 'opencode', 'entire']) assert.ok(bySessions.includes(name), name);
  for (const name of ['index', 'notes', 'git']) assert.ok(!bySessions.includes(name), name);
  for (const name of ['opencode', 'kilo', 'cursor']) assert.ok(byReaders.includes(name), name);
  assert.ok(!byReaders.includes('claude-code'));
  assert.ok(byText.includes('index') && byIndex.includes('index'));
});

test('another release of a library changes the versions of those that use it', async () => {
  const changed = await listChangedBy(({ write }) =>
    write({ 'src/node_modules/fzstd/index.js': 'export class Decompress {}\nexport const decompress = () => {};' }),
  );
  assert.ok(changed.includes('codex'));
  assert.ok(!changed.includes('index') && !changed.includes('notes'));
});

/** Runs a copy of the built `recall` in which one version is another. */
function recallUpgraded(box, version, ...args) {
  const copy = join(box.base, version);
  for (const folder of ['scripts', 'dist/recall']) {
    cpSync(join(ROOT, folder), join(copy, folder), { recursive: true, filter: (path) => !path.endsWith('.bin') });
  }
  const bundle = join(copy, 'dist/recall/main.cjs');
  assert.ok(readFileSync(bundle, 'utf8').includes(version), 'dist/ is out of date');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace(version, 'upgraded'));
  const options = { cwd: box.project, env: box.env, encoding: 'utf8' };
  return JSON.parse(spawnSync(process.execPath, [join(copy, 'scripts/recall.mjs'), ...args], options).stdout).data;
}

test("an upgrade of one source reads only that source's units again, and one of the index reads all", async () => {
  const box = scratch({ '.memory/a.md': 'The queue is on Postgres.', '.memory/b.md': 'Retry twice.' });
  stockHistory(box, 3);
  await pause(30);
  const before = box.recall('search', 'queue word7');
  assert.equal(recallUpgraded(box, built.parts.codex, 'index').read, 0);
  assert.equal(recallUpgraded(box, built.parts.notes, 'index').read, 2);
  assert.equal(recallUpgraded(box, built.parts.notes, 'index').read, 0);
  assert.deepEqual(recallUpgraded(box, built.parts.notes, 'search', 'queue word7'), before);
  assert.equal(box.recall('index').read, 2);
  assert.equal(recallUpgraded(box, built.index, 'index').read, 5);
});

test('an upgraded source does not go on from where the old one stopped in a log', async () => {
  const box = scratch();
  const [log] = stockHistory(box, 1);
  await pause(30);
  box.recall('index');
  const [segment] = segmentsIn(cacheFolder(box));
  appendFileSync(log, jsonl([claudeLine.user('One more prompt', { cwd: box.project })]));
  assert.equal(recallUpgraded(box, built.parts['claude-code'], 'stats').total, 101);
  assert.ok(!segmentsIn(cacheFolder(box)).includes(segment));
});
