import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { search } from '../../src/library.ts';
import { entire } from '../../src/sources/entire/source.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { copilotEvent, copilotSession } from '../support/copilot.ts';
import { cursorLine } from '../support/cursor.ts';
import { BRANCH, checkpoint, commitToBranch, commitToRef, entireSession, storedSession } from '../support/entire.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { commit, watchGit } from '../support/git.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { readSource } from '../support/read-source.ts';
import { POSIX, SETTINGS, sortedContents, textOf, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const ID = '68000000-0000-4000-8000-000000000001';
const THEIRS = '/Users/kim/code/shop';
const ranIn = (cwd, ...lines) => lines.flat().map((line) => ({ cwd, ...line }));
const said = (...texts) =>
  ranIn(
    THEIRS,
    texts.map((text) => claudeLine.user(text)),
  );
const ask = (box, more = {}) => search({ query: 'queue', limit: 50 }, { ...within(box), ...more });
const found = async (box, more) => sortedContents((await ask(box, more)).results);
const turns = async (box) => (await readSource(entire, box)).entries.map(({ type, content }) => `${type}: ${content}`);

test("a teammate's session gives turns with their files and commits, and doctor counts it", async () => {
  const box = scratch();
  const landed = commit(box, 'Use Postgres', { 'src/jobs.ts': '' });
  const work = [
    claudeLine.user('Move the queue to Postgres'),
    claudeLine.tool('Edit', { file_path: `${THEIRS}/src/jobs.ts` }),
    claudeLine.tool('Bash', { command: 'git commit' }, `[main ${landed.slice(4, 11)}] Use Postgres`),
  ];
  entireSession(box, ranIn(THEIRS, ...work), { id: ID, agent: 'Gemini CLI' });
  const [{ source, session, files, commits, origin, updated_at }] = (await ask(box)).results;
  assert.deepEqual(
    [source, session, files, commits, origin, updated_at],
    ['entire', ID, ['src/jobs.ts'], [landed], { path: box.path('.git') }, '2026-03-04T10:00:00.000Z'],
  );
  assert.match(textOf(box, 'doctor'), /entire: 2 memories\n +found +\.git \(1 session\)/);
});

test("each agent's format is told from its records", async () => {
  const [box, other] = [scratch(), scratch({}, { git: false })];
  const read = (path) => readFileSync(path, 'utf8');
  const message = (id, role, ...parts) => ({ info: { id, role, time: { created: 1772618400000 + id.length } }, parts });
  const shell = {
    id: 'p3',
    type: 'tool',
    tool: 'bash',
    state: { status: 'error', input: { command: 'make' }, error: 'No rule' },
  };
  const exported = {
    info: { id: 'ses_1', title: 'Work' },
    messages: [
      message(
        'm',
        'user',
        { id: 'p1', type: 'text', text: 'opencode' },
        { id: 'p2', type: 'text', text: 'x', synthetic: true },
      ),
      message('mm', 'assistant', shell),
    ],
  };
  const transcripts = [
    read(codexRollout(other, [codexLine.user('codex')])),
    read(copilotSession(other, [copilotEvent.user('copilot')])),
    read(piSession(other, [piEntry.user('pi')])),
    read(geminiChat(other, [geminiRecord.user('gemini log')])),
    read(geminiChat(other, [geminiRecord.user('gemini document')], { whole: true })),
    [cursorLine.user('cursor')],
    JSON.stringify(exported, null, 2),
  ];
  commitToBranch(box, [checkpoint(transcripts.map((transcript) => storedSession(transcript)))]);
  const prompts = ['codex', 'copilot', 'pi', 'gemini log', 'gemini document', 'cursor', 'opencode'];
  assert.deepEqual(await turns(box), [...prompts.map((text) => `user: ${text}`), 'command: make', 'error: No rule']);
});

test("an unknown agent is read from Entire's own form of the transcript, or is warned of", async () => {
  const box = scratch();
  const failed = {
    type: 'tool_use',
    name: 'Bash',
    input: { command: 'make' },
    result: { output: 'No rule', status: 'error' },
  };
  const uniform = jsonl([
    { v: 1, type: 'user', content: [{ id: 'a', text: 'Build it' }] },
    { v: 1, type: 'assistant', content: [{ type: 'text', text: 'Building' }, failed] },
  ]);
  entireSession(box, [{ kind: 'strange' }], { files: { 'transcript.jsonl': uniform } });
  entireSession(box, [{ kind: 'strange' }], { id: 'odd' });
  assert.deepEqual(await turns(box), ['user: Build it', 'assistant: Building', 'command: make', 'error: No rule']);
  const [warning, ...others] = (await readSource(entire, box)).warnings;
  assert.deepEqual([warning.code, others], ['format_unknown', []]);
  assert.match(warning.message, /session odd/);
});

test('of many checkpoints the longest copy is read, across its blobs, and subagents and snapshots are not', async () => {
  const box = scratch();
  const [one, two, three] = said('one', 'two', 'three');
  const files = { 'full.jsonl.001': jsonl([three]) };
  const longest = checkpoint([storedSession(jsonl([one, two]).trim(), { id: ID, files })], 'bb0000000000');
  longest.files.push(...Object.entries(storedSession(said('task'))).map(([name, text]) => [`tasks/t/${name}`, text]));
  const shorter = (id, ...lines) => checkpoint([storedSession(lines, { id: `2026-01-13-${ID}` })], id);
  commitToBranch(box, [shorter('aa0000000000', one), longest, shorter('cc0000000000', one, two)]);
  entireSession(box, [codexLine.line('session_meta', { thread_source: 'subagent' }), codexLine.user('subagent')]);
  const tip = box.git(['rev-parse', BRANCH]).trim();
  entireSession(box, said('snapshot'));
  box.git(['branch', 'entire/abc1234-def567', BRANCH]);
  box.git(['update-ref', BRANCH, tip]);
  assert.deepEqual(await turns(box), ['user: one', 'user: two', 'user: three']);
});

test("a checkpoint's own ref replaces the branch's copy, also when it is packed or rewritten in place", async () => {
  const box = scratch();
  const version = (text) => checkpoint([storedSession(said(text), { id: ID })], 'abcdef123456');
  commitToBranch(box, [version('queue as the branch has it, at length')]);
  commitToRef(box, checkpoint([storedSession(said('queue by ULID'))], '01KX37KN6NXDTV10FKNCBPTP2Y'));
  const ref = commitToRef(box, version('queue first'));
  const first = box.git(['rev-parse', ref]);
  commitToRef(box, version('queue final'));
  await pause(50);
  assert.deepEqual(await found(box), ['queue by ULID', 'queue final']);
  box.write({ [`.git/${ref}`]: first });
  assert.deepEqual(await found(box), ['queue by ULID', 'queue first']);
  box.git(['pack-refs', '--all']);
  assert.deepEqual(await found(box), ['queue by ULID', 'queue first']);
  box.git(['update-ref', '-d', ref]);
  assert.deepEqual(await found(box), ['queue as the branch has it, at length', 'queue by ULID']);
});

test('a session that is in the home folder is read from there, and from Entire once it is deleted', async () => {
  const box = scratch();
  const lines = [claudeLine.user('queue asked'), claudeLine.assistant('queue answered')];
  const path = claudeTranscript(box, lines, { session: ID });
  const typed = { display: 'queue asked', project: box.project, sessionId: ID, timestamp: 1772618400000 };
  box.write({ '~/.claude/history.jsonl': jsonl([typed]) });
  entireSession(box, ranIn(box.project, lines), { id: ID });
  const before = await ask(box);
  assert.deepEqual(before.sources, [{ source: 'claude-code', count: 2 }]);
  assert.match(JSON.stringify(box.recall('doctor').stores), /1 that another source reads/);
  rmSync(path);
  const after = await ask(box);
  assert.deepEqual(after.sources, [{ source: 'entire', count: 2 }]);
  assert.deepEqual(
    after.results.map(({ id }) => id),
    before.results.map(({ id }) => id),
  );
  assert.deepEqual(await found(box, within(box, { CLAUDE_CODE_SESSION_ID: ID })), []);
});

test('paths are taken from the top of the repository, wherever the session ran', async () => {
  const box = scratch();
  const otherClone = box.path('../other');
  box.git(['init', '-q', otherClone]);
  for (const [cwd, file] of [
    [`${THEIRS}/web`, `${THEIRS}/web/app.ts`],
    ['C:\\code\\shop\\web', 'C:\\code\\shop\\web\\app.ts'],
    [otherClone, `${otherClone}/web/app.ts`],
  ]) {
    const lines = ranIn(cwd, claudeLine.user(`queue in ${cwd}`), claudeLine.tool('Edit', { file_path: file }));
    entireSession(box, lines, { files_touched: ['web/app.ts'] });
  }
  const { results } = await search({ query: 'queue', paths: ['web/app.ts'] }, within(box));
  assert.deepEqual(
    results.map(({ files }) => files),
    [['web/app.ts'], ['web/app.ts'], ['web/app.ts']],
  );
});

function cloneOf(box, ...options) {
  const project = box.path('../clone');
  box.git(['config', 'uploadpack.allowFilter', 'true']);
  box.git(['clone', '-q', ...options, pathToFileURL(box.project).href, project]);
  return project;
}

test('a fresh clone has the sessions, a fetch brings more, and a warm call starts no git', POSIX, async () => {
  const box = scratch();
  commit(box, 'Start');
  entireSession(box, said('queue one'));
  const project = cloneOf(box);
  const { env, calls } = watchGit(box);
  const options = { ...within(box, env), project };
  assert.deepEqual(await found(box, options), ['queue one']);
  entireSession(box, said('queue two'));
  assert.deepEqual(await found(box, options), ['queue one']);
  box.git(['fetch', '-q'], { cwd: project });
  commitToBranch(box, [checkpoint([storedSession(said('queue unpushed'))])], { cwd: project });
  await pause(50);
  calls();
  assert.deepEqual(await found(box, options), ['queue one', 'queue two', 'queue unpushed']);
  assert.equal(calls().filter((call) => call.includes('--batch=')).length, 3, 'the metadata, and two new sessions');
  await found(box, options);
  assert.deepEqual(calls(), []);
});

for (const filter of ['blob:none', 'tree:0']) {
  test(`a clone made with --filter=${filter} fetches nothing, and says what it lacks`, async () => {
    const box = scratch();
    commit(box, 'Start');
    entireSession(box, said('queue one'));
    const project = cloneOf(box, `--filter=${filter}`);
    const objects = () => box.git(['count-objects', '-v'], { cwd: project });
    const before = objects();
    const { results, errors, warnings } = await ask(box, { project });
    assert.deepEqual([results, errors, objects()], [[], [], before]);
    assert.match(warnings[0].message, /Skipped 1 transcript .* has not fetched/);
    box.git(['archive', '-o', '../fetched.tar', 'origin/entire/checkpoints/v1'], { cwd: project });
    assert.deepEqual(await found(box, { project }), ['queue one']);
  });
}

test('damage is reported and costs only itself, and the lack of git is an error', async () => {
  const box = scratch();
  entireSession(box, `${jsonl(said('queue whole'))}{"type":"user","mess\n`);
  entireSession(box, said('queue unnamed'), { files: { 'metadata.json': '{' } });
  await assert.rejects(ask(box, within(box, { PATH: '' })), /Entire's checkpoints .* no git on the PATH/);
  const { results, warnings } = await ask(box);
  assert.deepEqual(sortedContents(results), ['queue whole']);
  assert.deepEqual(warnings.map(({ code }) => code).sort(), ['file_skipped', 'lines_skipped']);
});

test('the settings keep out the source, an agent, a session with its forks, and a project', async () => {
  const box = scratch();
  const [shared, forked, local] = said('queue shared', 'queue forked', 'queue local');
  entireSession(box, [shared], { id: ID });
  entireSession(box, [shared, forked]);
  claudeTranscript(box, [
    { ...shared, cwd: box.project },
    { ...local, cwd: box.project },
  ]);
  entireSession(box, [...said('queue stays'), ...ranIn(box.path('~/bank'), claudeLine.user('queue of the bank'))]);
  entireSession(box, [cursorLine.user('queue of cursor')]);
  const under = async (settings) => (await found(box.write({ [SETTINGS]: settings }))).map((text) => text.slice(6));
  assert.deepEqual(await under(''), ['forked', 'local', 'of cursor', 'of the bank', 'shared', 'stays']);
  assert.deepEqual(await under('sources: {claude-code: false}'), ['of cursor']);
  assert.deepEqual(await under('sources: {entire: false}'), ['local', 'shared']);
  const exclusions = `exclude_sessions: ["${ID.slice(0, 8)}"]\nexclude_projects: [~/bank]`;
  assert.deepEqual(await under(exclusions), ['forked', 'local', 'of cursor', 'stays']);
});
