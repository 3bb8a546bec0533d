import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { test } from 'node:test';
import { withSearcher } from '../../src/search/searcher.ts';
import { gather } from '../../src/view/gather.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { commit } from '../support/git.ts';
import { scratch } from '../support/scratch.ts';
import { BASE62, secretMaker } from '../support/secrets.ts';

const { user, assistant, tool } = claudeLine;
const SETTINGS = '~/.config/memory-recall/config.yaml';
const NOTES = {
  '.memory/queue.md': '---\nid: pelican-queue\n---\nThe job queue runs on Postgres.\n',
  '.memory/drafts.md': '---\nid: drafts\nwhen: { commands: [gh pr create] }\n---\nOpen pull requests\nas "drafts".\n',
};

function view(box) {
  const { path } = box.recall('view');
  const html = readFileSync(path, 'utf8');
  const json = /id="data">(.*?)<\/script>/.exec(html)[1];
  return { path, json, ...JSON.parse(json) };
}

/** A report and a hook's reply, as the product itself words them. */
function speak(box, objective = 'Choose a queue') {
  const { round } = box.recall('explore', '--objective', objective, '--query', 'job queue', '--query', 'Postgres');
  const select = ['select', '--text', '--round', round, '--direct', 'pelican-queue', '--reason', 'Names it'];
  const step = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'gh pr create' } };
  const input = JSON.stringify({ ...step, session_id: 'one', cwd: box.project });
  return { report: box.call('recall', select).stdout, hook: box.run('recall', ['cue'], { input }).stdout };
}

const toldIn = ({ recalls }) => recalls.map(({ time, turn, ...told }) => told);
const REPORT = { objective: 'Choose a queue', status: 'found', ids: ['pelican-queue'] };

test('with no --out, the page is private and lies outside the repository', () => {
  const box = scratch(NOTES);
  const { path, notes } = view(box);
  assert.ok(path.startsWith(box.path('~/')));
  if (process.platform !== 'win32') assert.equal(statSync(path).mode & 0o777, 0o600);
  assert.equal(notes.find(({ id }) => id === 'drafts').when, 'before "gh pr create"');
});

test('each report and rule is read once from wherever an agent logged it, and search finds neither', () => {
  const box = scratch(NOTES);
  const { report, hook } = speak(box);
  const lines = [
    { type: 'attachment', attachment: { type: 'hook_success', stdout: hook } },
    user('Add retries'),
    tool('Agent', { description: 'recall worker' }, report),
    assistant(`I found this.\n${report}`),
  ];
  claudeTranscript(box, lines);
  codexRollout(box, [
    codexLine.user('Add backoff'),
    codexLine.item('developer', JSON.parse(hook).hookSpecificOutput.permissionDecisionReason),
    codexLine.call('wait_agent', {}, 'wait'),
    codexLine.output('wait', JSON.stringify({ status: { worker: { completed: report } } })),
  ]);
  assert.deepEqual(view(box).sessions.map(toldIn), Array(2).fill([{ rule: 'drafts' }, REPORT]));
  assert.deepEqual(box.recall('list', 'Choose a queue', '--kind', 'turn').memories, []);
});

test('credentials are masked everywhere, also in notes and where the settings turn masking off', () => {
  for (const settings of ['', 'redact: false\n']) {
    const secret = secretMaker(1).draw(BASE62, 36);
    const token = `ghp_${secret}`;
    const box = scratch({ ...NOTES, [SETTINGS]: settings });
    const { report } = speak(box, `Find where ${token} is used`);
    commit(box, `Use ${token}`, { '.memory/token.md': `# Token ${token}\n\nThe release token is ${token}.` });
    const prompt = `Please publish the new package today with this very token ${token} <private>walrus</private>`;
    claudeTranscript(box, [user(prompt), tool('Agent', { description: 'recall worker' }, report)]);
    const { json, sessions } = view(box);
    assert.equal(sessions[0].recalls[0].objective, 'Find where [redacted] is used');
    for (const hidden of [secret.slice(0, 8), 'walrus']) assert.ok(!json.includes(hidden), hidden);
  }
});

test("the cache keeps no credential or private text from a recall's objective", () => {
  const box = scratch();
  const secret = secretMaker(2).draw(BASE62, 36);
  const report = `MEMORY RECALL REPORT: empty, coverage complete\nObjective: Use ghp_${secret} <private>walrus</private>`;
  claudeTranscript(box, [user('Add retries'), tool('Agent', { description: 'recall worker' }, report)]);
  assert.equal(view(box).sessions[0].recalls[0].objective, 'Use [redacted] [private]');
  assert.doesNotMatch(cacheText(box.path('~/.cache')), new RegExp(`${secret}|walrus`));
});

test('what is excluded or forgotten is in no page, not even where a recall returned it', () => {
  const box = scratch({ ...NOTES, [SETTINGS]: 'exclude_sessions: [11111111-1111-4111-8111-111111111111]\n' });
  const { report, hook } = speak(box);
  const lines = [user('Add retries'), tool('Agent', { description: 'recall worker' }, report)];
  claudeTranscript(box, [...lines, { type: 'attachment', attachment: { stdout: hook } }]);
  claudeTranscript(box, [user('About the walrus')], { session: '11111111-1111-4111-8111-111111111111' });
  const { path } = view(box);
  assert.equal(box.run('remember', ['--forget', 'pelican-queue', 'drafts']).status, 0);
  assert.ok(!existsSync(path), 'the earlier page is removed with the cache');
  const { json, sessions } = view(box);
  assert.doesNotMatch(json, /walrus|pelican|Postgres|drafts/);
  assert.deepEqual(sessions.map(toldIn), [[{ ...REPORT, ids: [''] }, { rule: null }]]);
});

test('a full page holds the newest sessions, and says what it left out', async () => {
  const box = scratch();
  for (const day of [2, 3, 1])
    claudeTranscript(box, [user(`Work of day ${day}`, { timestamp: `2026-03-0${day}T10:00:00Z` })]);
  const options = { project: box.project, env: box.env };
  const { sessions, problems } = await withSearcher(options, (searcher) => gather(searcher, [], { steps: [] }, 1));
  assert.deepEqual(
    sessions.map(({ title }) => title),
    ['Work of day 3'],
  );
  assert.match(problems[0], /leaves out 2 older sessions/);
});

test('the page is opened on a terminal, and not in a pipe', { skip: process.platform !== 'linux' }, async () => {
  const box = scratch({ '~/bin/xdg-open': '#!/bin/sh\necho "$1" >> "$HOME/opened"\n' });
  chmodSync(box.path('~/bin/xdg-open'), 0o755);
  const env = { PATH: box.path('~/bin') + delimiter + box.env.PATH };
  box.run('recall', ['view', '--out', 'piped.html'], { env });
  box.run('recall', ['view', '--out', 'shown.html'], {
    env,
    node: ['--import=data:text/javascript,process.stdout.isTTY=true'],
  });
  const opened = () => (existsSync(box.path('~/opened')) ? readFileSync(box.path('~/opened'), 'utf8') : '');
  for (let tries = 0; !opened() && tries < 200; tries++) await new Promise((resolve) => setTimeout(resolve, 50));
  assert.equal(opened(), `${box.path('shown.html')}\n`);
});
