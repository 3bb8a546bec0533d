// Version 0.1.0 and today's build read the same stores. Whatever a program got from the one, it must get from the other.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execaSync } from 'execa';
import { everyStore } from '../support/all-stores.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { assistant, shell, stockOpencode, user } from '../support/opencode.ts';
import { choose, ids, request, SETTINGS } from '../support/recall.ts';
import { buildRelease, NEEDS_RELEASE } from '../support/release.ts';
import { ROOT } from '../support/scratch.ts';

const LONG = Array.from({ length: 120 }, (_, at) => `Step ${at} of the queue migration is done.`).join('\n\n');

/** Every store, with the shapes that get an id of their own: commands, long messages in pieces, and repeated words. */
function stockedProject() {
  const box = everyStore((source, kind) => `The queue in a ${kind} of ${source}`);
  claudeTranscript(box, [
    claudeLine.user('Move the queue'),
    claudeLine.tool('Bash', { command: 'make queue' }, 'Exit code 2\nerror: no such queue', true),
    claudeLine.tool('Edit', { file_path: box.path('src/queue.ts') }),
    claudeLine.assistant(LONG),
    claudeLine.user('Move the queue'),
  ]);
  codexRollout(box, [
    codexLine.user('Drain the queue'),
    codexLine.command('queue drain', 'call_1'),
    codexLine.output('call_1', 'error: the queue is locked', 1),
    codexLine.assistant(LONG.toUpperCase()),
    codexLine.compaction('The queue was drained'),
    codexLine.user('Drain the queue'),
  ]);
  box.write({ '.memory/long.md': `# Queue\n\n${LONG}\n\n## Later\n\n${LONG}\n` });
  const messages = [user('Fill the queue'), assistant('The queue is full', shell('queue fill'))];
  stockOpencode(box, [{ id: 'ses_filling', messages }]);
  return box;
}

/** The path and type of each value, with one path for all the items of a list. */
function fieldsIn(value, path = '') {
  if (value === null) return [];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    fieldsIn(inner, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

function assertKeeps(released, current, what) {
  assert.ok(released.length, `0.1.0 gave nothing for ${what}`);
  assert.deepEqual(
    [...new Set(released).values()].filter((item) => !current.includes(item)),
    [],
    what,
  );
}

describe('what version 0.1.0 gave and stored', NEEDS_RELEASE, () => {
  let release = '';
  const box = stockedProject();
  before(() => {
    release = buildRelease();
  });

  const run = (root, script, args) =>
    execaSync(process.execPath, [join(root, 'scripts', `${script}.mjs`), ...args], {
      cwd: box.project,
      env: box.env,
      extendEnv: false,
    }).stdout;
  const released = (script, ...args) => JSON.parse(run(release, script, args)).data;
  const listed = (kind) => released('recall', 'list', '--kind', kind, '--limit', '100').memories;

  test('each id opens the same memory', () => {
    const known = ids(['memory', 'digest', 'turn'].flatMap(listed));
    const pieces = ids(released('recall', 'search', 'migration', '--per-session', '50', '--limit', '100').results);
    assert.ok(pieces.some((id) => id.includes('#')));
    for (const wanted of [known, pieces]) {
      const { memories } = released('recall', 'get', ...wanted);
      const current = box.recall('get', ...wanted).memories;
      // The title of history describes its session and is no stored text, so it may be chosen differently.
      const stable = ({ title, ...memory }) => (memory.kind === 'memory' ? { title, ...memory } : memory);
      assert.deepEqual(
        current.map((memory, at) =>
          Object.fromEntries(Object.keys(stable(memories[at])).map((key) => [key, memory[key]])),
        ),
        memories.map(stable),
      );
    }
    assert.equal(new Set(released('recall', 'get', ...known).memories.map(({ source }) => source)).size, 9);
  });

  test('each command keeps its JSON fields', () => {
    const body = JSON.stringify(
      request(['queue', { query: 'queue', tags: ['queue'] }, 'queue migraton banana'], {
        validate: { query: 'queue', source: 'notes' },
        select: [choose('queue')],
      }),
    );
    box.write({
      'batch.json': JSON.stringify({
        searches: [
          { query: 'queue', limit: 100 },
          { query: 'a', since: 'soon' },
        ],
      }),
    });
    for (const args of [
      ['search', 'queue migraton banana', '--limit', '100'],
      ['search', 'banana'],
      ['search', '--input', 'batch.json'],
      ['get', 'queue', ...ids(listed('turn')), '--context', '1'],
      ...['list', 'tags', 'digest', 'stats', 'brief', 'doctor', 'index'].map((command) => [command]),
      ...['explore', 'validate', 'select'].map((command) => [command, body]),
    ]) {
      const fields = (root) => fieldsIn(JSON.parse(run(root, 'recall', [...args, '--json'])));
      assertKeeps(fields(release), fields(ROOT), args[0]);
    }
  });

  test('each command keeps its flags', () => {
    const commandsOf = (script) =>
      run(release, script, ['--help']).match(/(?<=^ {2})(?!help|recall|remember|memory)[a-z]+/gm) ?? [];
    for (const script of ['recall', 'remember', 'install']) {
      for (const command of [[], ...(script === 'remember' ? [] : commandsOf(script).map((name) => [name]))]) {
        const flags = (root) => run(root, script, [...command, '--help']).match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm);
        assertKeeps(flags(release), flags(ROOT), `${script} ${command}`);
      }
    }
  });

  test('the library keeps its exports, and the MCP server its tools and their keys', async () => {
    const exported = async (root) =>
      Object.keys(await import(pathToFileURL(join(root, 'dist/library/index.mjs')).href));
    assertKeeps(await exported(release), await exported(ROOT), 'exports');

    async function toolKeys(root) {
      const client = new Client({ name: 'test', version: '1' });
      const args = [join(root, 'scripts/recall.mjs'), 'mcp'];
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.project }),
      );
      const { tools } = await client.listTools().finally(() => client.close());
      return tools.flatMap(({ name, inputSchema }) =>
        Object.keys(inputSchema.properties ?? {}).map((key) => `${name}.${key}`),
      );
    }
    assertKeeps(await toolKeys(release), await toolKeys(ROOT), 'MCP tools');
  });

  test('its notes open whole, with the ids that they cite, and its settings hold', () => {
    const cited = ['turn', 'digest', 'memory'].map(
      (kind) => listed(kind).find(({ source }) => source === 'claude-code').id,
    );
    const flags = [
      '--title',
      'Queue: "fin"',
      '--type',
      'decision',
      '--tag',
      'queue',
      '--importance',
      '5',
      '--path',
      'src/',
    ];
    const saved = [
      released('remember', 'La file passe à Postgres.', ...flags, ...cited.flatMap((id) => ['--supersedes', id])),
      released('remember', 'Keep replies short.', '--global', '--type', 'preference'),
    ].map(({ memory }) => memory);
    const [then, now] = [
      released('recall', 'get', ...ids(saved), ...cited),
      box.recall('get', ...ids(saved), ...cited),
    ];
    assert.deepEqual(now.memories.slice(0, 2), then.memories.slice(0, 2));
    const successors = ({ memories }) => memories.slice(2).map(({ notices }) => notices.map(({ by }) => by));
    assert.deepEqual(successors(now), successors(then));
    assert.deepEqual(successors(now).at(-1), [saved[0].id]);

    box.write({ [SETTINGS]: 'sources:\n  codex: false\n  kilo: false\n' });
    const names = ({ sources }) => sources.map(({ source }) => source);
    const current = names(box.recall('stats'));
    assertKeeps(names(released('recall', 'stats')), current, 'sources');
    assert.deepEqual(
      current.filter((name) => ['codex', 'kilo'].includes(name)),
      [],
    );
  });
});
