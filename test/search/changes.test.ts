import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, bash, tool } = claudeLine;
const LINES = Array.from({ length: 9 }, (_, at) => `line ${at + 1}\n`).join('');

function commit(box, subject, files, day) {
  box.write(files).git(['add', '-A']);
  const date = `2026-03-0${day}T10:00:00Z`;
  return box.git(['commit', '-m', subject], { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
}

/** A file that is made, edited in a session, moved, and whose old name is then taken by another. */
function project() {
  const box = scratch();
  commit(box, 'Add the queue', { 'src/old.go': LINES }, 1);
  const printed = commit(box, 'Retry twice', { 'src/old.go': LINES.replace('line 5', 'retries = 2') }, 4);
  box.git(['mv', 'src/old.go', 'src/queue.go']);
  commit(box, 'Name it', {}, 5);
  commit(box, 'Add something else', { 'src/old.go': 'other\n' }, 6);
  claudeTranscript(box, [
    user('Make it sturdier'),
    tool('Edit', { file_path: box.path('src/old.go') }),
    tool('Bash', { command: 'git commit -a' }, printed),
    assistant('It tries again now.', { timestamp: '2026-03-04T10:01:00Z' }),
    user('Anything more?'),
    bash("sed -n '1,9p' src/queue.go"),
    assistant('I see no fault in src/queue.go.'),
  ]);
  const ask = (keys) => search(keys, within(box));
  return { box, ask, found: async (keys) => (await ask(keys)).results.map(({ content }) => content) };
}

test('a path gives what changed the file under any name, then what discussed it, and last what looked at it', async () => {
  const { found } = project();
  const all = await found({ paths: 'src/queue.go' });
  assert.deepEqual(all.slice(0, 5), [
    'Name it',
    'It tries again now.',
    'Retry twice',
    'Add the queue',
    'I see no fault in src/queue.go.',
  ]);
  assert.match(all.at(-1), /^sed/);
  assert.ok(!all.includes('Add something else'));
  assert.equal((await found({ paths: 'queue.go' }))[0], 'Name it');
  assert.equal((await found({ paths: 'src/' }))[0], 'Add something else');
  assert.equal((await found({ query: 'sturdier', paths: 'src/queue.go', type: 'user' }))[0], 'Make it sturdier');
});

test('a path gives the commits of git log --follow, though all were made in one second', async () => {
  const box = scratch();
  const edit = (subject, file) => commit(box, subject, { [file]: `${subject}\n`.repeat(5) }, 1);
  const move = (from, to) => {
    box.git(['mv', from, to]);
    commit(box, `Move ${from[0]} to ${to[0]}`, {}, 1);
  };
  edit('Write the parser', 'index.ts');
  edit('Try another parser', 'parser.ts');
  move('parser.ts', 'draft.ts');
  move('index.ts', 'parser.ts');
  edit('Add a CLI', 'index.ts');
  move('parser.ts', 'syntax.ts');
  // Enough commits for the history to be read in several stretches.
  for (let at = 0; at < 40; at++) edit(`Print usage ${at}`, 'index.ts');
  move('syntax.ts', 'parser.ts');
  edit('Parse more', 'parser.ts');
  for (const paths of ['parser.ts', 'draft.ts', 'syntax.ts']) {
    const { results } = await search({ paths }, within(box));
    const followed = box.git(['log', '--follow', '--format=%s', '--', paths]).trim().split('\n');
    assert.deepEqual(results.map(({ content }) => content).sort(), followed.sort());
  }
});

test('after a rebase, an exchange about the file that took the old name stays out', async () => {
  const box = scratch();
  commit(box, 'Write the parser', { 'index.ts': LINES }, 9);
  box.git(['mv', 'index.ts', 'parser.ts']);
  commit(box, 'Move it', {}, 9);
  commit(box, 'Add a CLI', { 'index.ts': 'cli\n' }, 9);
  const exchange = (subject) => [
    user('Go on'),
    tool('Edit', { file_path: box.path('index.ts') }),
    tool('Bash', { command: 'git commit' }, `[topic 1234abc] ${subject}`),
    assistant(`Done: ${subject}`),
  ];
  claudeTranscript(box, [...exchange('Write the parser'), ...exchange('Add a CLI')]);
  const { results } = await search({ paths: 'parser.ts', type: 'assistant' }, within(box));
  assert.deepEqual(
    results.map(({ content }) => content),
    ['Done: Write the parser'],
  );
});

test('FILE:LINE puts first the commit that changed the line, and the exchange that made it', async () => {
  const { box, ask, found } = project();
  assert.deepEqual((await found({ paths: 'src/queue.go:5' })).slice(0, 2), ['Retry twice', 'It tries again now.']);
  assert.equal((await found({ paths: 'src/queue.go#L2' }))[0], 'Add the queue');
  box.write({ 'src/queue.go': `new\n${LINES.replace('line 5', 'retries = 2')}` });
  assert.equal((await found({ paths: 'src/queue.go:6:3' }))[0], 'Retry twice');
  for (const line of [1, 99]) assert.match((await ask({ paths: `src/queue.go:${line}` })).hint, /No commit has line/);
});

test('FILE:LINE as a query traces the line too, but not in pasted output or as a host and port', async () => {
  const { found } = project();
  const traced = await found({ paths: 'src/queue.go:5' });
  for (const query of ['src/queue.go:5', 'queue.go:5', 'why was `queue.go:5` changed?'])
    assert.deepEqual(await found({ query }), traced, query);
  assert.deepEqual((await found({ query: 'a fault in queue.go:2' })).slice(0, 2), [
    'Add the queue',
    'I see no fault in src/queue.go.',
  ]);
  for (const query of ['queue.go:2: a fault', 'a fault\n  at queue.go:2', 'a fault on example.com:2'])
    assert.equal((await found({ query }))[0], 'I see no fault in src/queue.go.', query);
});

test('a turn names the files of its exchange, and the commits that landed, by hash or by subject', async () => {
  const { box, ask } = project();
  const said = (subject) => [
    user(`About ${subject}`),
    tool('Bash', { command: 'git commit' }, `[topic 1234abc] ${subject}`),
  ];
  claudeTranscript(box, [...said('Name it'), ...said('Never merged')]);
  const turn = async (query) => (await ask({ query, type: 'user' })).results[0];
  const idOf = async (query) => (await ask({ query, kind: 'commit' })).results[0].id;
  const { files, commits } = await turn('sturdier');
  assert.deepEqual([files, commits], [['src/old.go'], [await idOf('retry')]]);
  assert.deepEqual((await turn('about name')).commits, [await idOf('name')]);
  assert.equal((await turn('merged')).commits, undefined);
});
