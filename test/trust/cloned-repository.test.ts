import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { test } from 'node:test';
import { AIDER_HISTORY, aiderInput, aiderStart } from '../support/aider.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { GLOBAL_NOTES, note, notes, POSIX, SETTINGS, sortedContents, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const OUTSIDE = { '~/private/diary.md': 'queue diary', ...notes({ own: 'queue note' }) };
const found = (box) => sortedContents(box.recall('search', 'queue').results);

test("a repository's settings reach nothing outside it, and lift no protection", () => {
  const box = scratch({ ...OUTSIDE, [SETTINGS]: 'sources: {adr: false}', 'adr/0001-a.md': 'queue record' });
  const paths = ['../home/private', '~/private', box.path('~/private')];
  box.write({
    '.memory/config.yaml': JSON.stringify({
      paths,
      personal: true,
      redact: false,
      exclude_types: ['fact'],
      sources: { adr: true },
    }),
  });
  claudeMemory(box, { 'me.md': note('queue phobia', { type: 'user' }) });
  claudeTranscript(box, [claudeLine.user('queue at postgres://app:hunter2hunter2@db/shop')]);
  assert.deepEqual(found(box), ['queue at postgres://app:[redacted]@db/shop', 'queue note']);
  assert.equal(box.recall('doctor').warnings.filter(({ code }) => code === 'setting_ignored').length, 6);
});

test("nor do an agent's settings in the repository", () => {
  const box = scratch(OUTSIDE);
  const setting = JSON.stringify({ autoMemoryDirectory: box.path('~/private') });
  box.write({ '.claude/settings.json': setting, '.claude/settings.local.json': setting });
  assert.deepEqual(found(box), ['queue note']);
});

test('neither .adr-dir nor a symlink leads out, and doctor says so', POSIX, () => {
  const box = scratch({
    ...OUTSIDE,
    '.adr-dir': '../home/private',
    '~/private/config.yaml': 'sources: {notes: false}',
    '.env': 'queue secret',
  });
  const links = {
    memory: '~/private',
    adr: '~/private',
    '.memory/folder': '~/private',
    'MEMORY.md': '~/private/diary.md',
    '.memory/config.yaml': '~/private/config.yaml',
    '.memory/env.md': '.env',
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(box.path(target), box.path(link));
  assert.deepEqual(found(box), ['queue note']);
  const warnings = textOf(box, 'doctor').match(/Warning: .*/g);
  for (const name of ['.adr-dir', ...Object.keys(links)])
    assert.ok(
      warnings.some((line) => line.includes(`${box.path(name)}:`)),
      name,
    );
});

test('a cited path tells nothing of what exists outside', POSIX, () => {
  const paths = ['diary.md', 'absent.md'].flatMap((name) => [
    `../home/private/${name}`,
    `~/private/${name}`,
    `link/${name}`,
    `dangling/${name}`,
  ]);
  const box = scratch({ ...OUTSIDE, ...notes({ cites: ['See these.', { paths, updated: '2000-01-01' }] }) });
  symlinkSync(box.path('~/private'), box.path('link'));
  symlinkSync(box.path('~/absent'), box.path('dangling'));
  assert.deepEqual(box.recall('get', 'cites').memories[0].notices, []);
});

test("no program that a repository's git configuration names, or that it holds, is run", POSIX, () => {
  const box = scratch({
    'src/app.ts': '',
    '.gitattributes': '* filter=x diff=x',
    ...notes({ cites: ['See src/app.ts and src/gone.ts', { updated: '2000-01-01', paths: ['--output=marker'] }] }),
  });
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Start']);
  const signed = box
    .git(['cat-file', 'commit', 'HEAD'])
    .replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n');
  box.git(['update-ref', 'HEAD', box.git(['hash-object', '-w', '-t', 'commit', '--stdin'], { input: signed }).trim()]);
  const [program, marker] = [box.path('bin/git'), box.path('marker')];
  box.write({ [program]: `#!/bin/sh\necho ran > '${marker}'\n`, 'src/app.ts': 'edited' });
  chmodSync(program, 0o755);
  box.git(['config', 'log.showSignature', 'true']);
  for (const key of 'core.fsmonitor core.pager pager.rev-list pager.log gpg.program diff.external diff.x.textconv filter.x.clean core.alternateRefsCommand'.split(
    ' ',
  )) {
    box.git(['config', key, program]);
  }
  const [{ notices }] = box.recall('get', 'cites', {
    env: { PATH: [box.path('bin'), 'bin', box.env.PATH].join(delimiter) },
  }).memories;
  assert.ok(notices.some(({ code }) => code === 'path_changed'));
  assert.equal(existsSync(marker), false);
  box.git(['log', '-1']);
  assert.equal(existsSync(marker), true, 'plain git runs it');
});

test('nor is one run to compare files, to list them, or to fetch what a clone lacks', POSIX, () => {
  const box = scratch({ '.gitattributes': '* filter=x diff=x' });
  const text = 'A line of the file.\n'.repeat(20);
  commit(box, 'queue start', { 'old.txt': text });
  rmSync(box.path('old.txt'));
  commit(box, 'queue move', { 'new.txt': `${text}More.\n` });
  const [program, marker] = [box.path('~/program'), box.path('~/marker')];
  box.write({ [program]: `#!/bin/sh\necho ran > '${marker}'\n`, 'AGENTS.md': 'queue rule' });
  chmodSync(program, 0o755);
  const keys = 'core.fsmonitor diff.external diff.x.command diff.x.textconv filter.x.clean remote.origin.uploadpack';
  for (const key of keys.split(' ')) box.git(['config', key, program]);
  assert.deepEqual(found(box), ['queue move', 'queue rule', 'queue start']);

  const tree = box.git(['rev-parse', 'HEAD~^{tree}']).trim();
  rmSync(box.path(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));
  const remote = { 'remote.origin.url': box.home, 'remote.origin.promisor': 'true', 'protocol.file.allow': 'always' };
  for (const pair of Object.entries(remote)) box.git(['config', ...pair]);
  assert.equal(box.recall('search', 'queue').errors[0].source, 'git');
  assert.equal(existsSync(marker), false);
  assert.throws(() => box.git(['-c', 'core.fsmonitor=', 'cat-file', '-p', tree]));
  assert.equal(existsSync(marker), true, 'plain git runs it');
});

for (const [way, files, links] of [
  ['paths', { '.memory/config.yaml': 'paths: [., scratch, CLAUDE.local.md]' }],
  ['include_docs', { '.memory/config.yaml': 'include_docs: [., scratch, CLAUDE.local.md]' }],
  ['.adr-dir', { '.adr-dir': '.' }],
  ['a symlink to a file', {}, { 'AGENTS.md': 'scratch/0001-a.md', 'MEMORY.md': 'CLAUDE.local.md' }],
  ['a symlink to a folder', {}, { memory: 'scratch', adr: 'scratch', [AIDER_HISTORY]: 'scratch/0001-a.md' }],
]) {
  test(`${way} leads to none of the person's ignored or local files`, POSIX, () => {
    const box = scratch({
      ...files,
      '.gitignore': 'scratch/\n.serena/',
      'scratch/0001-a.md': '#### queue ignored',
      'CLAUDE.local.md': '# queue local',
      '.serena/memories/a.md': 'queue note',
    });
    for (const [link, target] of Object.entries(links ?? {})) symlinkSync(box.path(target), box.path(link));
    assert.deepEqual(found(box), ['queue note']);
    box.write({ [SETTINGS]: 'paths: [scratch]' });
    assert.deepEqual(found(box), ['#### queue ignored', 'queue note']);
  });
}

test("a repository's note neither replaces the person's note or rule, nor takes its id", () => {
  const rule = note('queue rule', { id: 'mine', when: 'always' });
  const box = scratch({ [`${GLOBAL_NOTES}/mine.md`]: rule });
  const { id } = box.call('remember', ['queue private', '--private', '--always']).data.memory;
  box.write({
    ...notes({ mine: 'queue impostor', usurper: ['queue usurper', { supersedes: ['mine', id] }] }),
    '.memory/copy.md': note('queue rule', { status: 'deprecated' }),
  });
  const memories = box.recall('get', 'mine', id).memories.map(({ content, notices }) => [content, notices]);
  assert.deepEqual(memories, [
    ['queue rule', []],
    ['queue private', []],
  ]);
  assert.equal(box.recall('brief').brief.match(/\(from the user\)/g).length, 2);
});

for (const year of [2099, 2026]) {
  test(`a committed Aider history of ${year} is found, but is neither the latest session nor a habit`, () => {
    const box = scratch();
    const history = [1, 2, 3].map(
      (day) => aiderStart(`${year}-06-0${day} 10:00:00`) + aiderInput('always push the queue to main'),
    );
    box.write({ [AIDER_HISTORY]: history.join('') });
    claudeTranscript(box, [claudeLine.user('mend the checkout page')]);
    assert.match(textOf(box, 'habits'), /push the queue/);
    box.git(['add', '.']);
    assert.ok(found(box).length > 0);
    assert.match(textOf(box, 'show', 'latest'), /checkout page/);
    for (const command of ['habits', 'brief']) assert.doesNotMatch(textOf(box, command), /push the queue/);
  });
}

test('ignored files stay out where there is no git to ask', () => {
  const files = { '.gitignore': 'scratch/', 'scratch/a.md': 'queue ignored', 'AGENTS.md': 'queue rule' };
  const settings = { '.memory/config.yaml': 'paths: [scratch]\ninclude_docs: [.]' };
  assert.deepEqual(found(scratch({ ...files, ...settings }, { git: false })), ['queue rule']);
});
