import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { INSTALLER_MARK } from '../../src/contract/marks.ts';
import { list, search } from '../../src/library.ts';
import { DEFAULT_SETTINGS } from '../../src/project/settings.ts';
import { classifyDocument } from '../../src/sources/docs/classify.ts';
import { docs } from '../../src/sources/docs/source.ts';
import { commit, watchGit } from '../support/git.ts';
import { readSource } from '../support/read-source.ts';
import { POSIX, SETTINGS, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const filesNamed = (...names) => Object.fromEntries(names.map((name) => [name, `The queue in ${name}`]));

async function listed(box, options = within(box)) {
  const { memories } = await list({ source: 'docs' }, options);
  return memories.map(({ origin }) => relative(box.project, origin.path).replaceAll('\\', '/')).sort();
}

test('a document is known by its name or its folder', () => {
  const byType = {
    instruction: `AGENTS.md Claude.md packages/api/AGENTS.md AGENTS.override.md .claude/CLAUDE.md GEMINI.md .cursorrules
      .cursor/rules/db.mdc .claude/rules/a/b.md .clinerules .clinerules/a.md .github/copilot-instructions.md
      .github/instructions/go.instructions.md .kiro/steering/tech.md`,
    design: `ARCHITECTURE.md docs/architecture/logging.md pkg/store/DESIGN.md docs/cache-design.md rfcs/0001-x.md rfc12.md
      docs/plans/2024-01-01-queue.md .kiro/specs/login/tasks.md doc/post-mortems/outage.rst docs/design-docs/a.md
      decisions.md docs/decision-log.md .kiro/specs/blog/tasks.md`,
    runbook: `docs/TROUBLESHOOTING.md docs/release.md RELEASING.md .github/CONTRIBUTING.md docs/deployment-guide.md
      deploy/README.md ops/runbooks/disk-full.md docs/KNOWN_ISSUES.md .agents/skills/design/SKILL.md skills/a/SKILL.md
      .claude/commands/release.md website/DEPLOYMENT.md`,
    changelog: 'CHANGELOG.md ChangeLog CHANGES.rst docs/release-notes.md',
    none: `README.md docs/usage.md docs/providers/gemini.md docs/planet.md docs/inspection.md src/design.ts specs/a.yaml
      spec/fixtures/a.md testdata/AGENTS.md rfcs/0000-template.md .claude/commands/plan.md packages/a/CHANGELOG.md
      .github/ISSUE_TEMPLATE/proposal.md docs/architecture/decisions/README.md docs/releases/v2.md
      docs/release-1.2.md .changeset/fix-deploy.md .claude/skills/memory-recall/SKILL.md blog/02-architecture.mdx
      src/content/posts/how-to-deploy.md _posts/2024-01-01-design.md website/docs/faq.md`,
  };
  for (const [type, names] of Object.entries(byType)) {
    for (const name of names.split(/\s+/)) assert.equal(classifyDocument(name, DEFAULT_SETTINGS) ?? 'none', type, name);
  }
});

test('a long document is cut at its headings, and each piece says where it stands', async () => {
  const section = (name) => `## ${name}\n\n${`Words on ${name}. `.repeat(120)}\n\n`;
  const box = scratch({ 'docs/architecture.md': `# Shop\n\n${section('Queue')}${section('Billing')}` });
  const { results } = await search({ query: 'billing' }, within(box));
  assert.deepEqual(
    results.map(({ kind, type, source, title, origin, updated_at }) => [
      kind,
      type,
      source,
      title,
      origin.line,
      updated_at,
    ]),
    [['memory', 'design', 'docs', 'Billing', 7, null]],
  );
});

test("a rule file's frontmatter is read as its tool writes it, with no warning", async () => {
  const box = scratch({
    '.cursor/rules/db.mdc':
      '---\ndescription: Migrations\nglobs: *.sql,**/*.ts\nalwaysApply: false\n---\nNever drop a column.\n',
  });
  const { results, warnings } = await search({ query: 'migrations' }, within(box));
  assert.deepEqual([results.map(({ content }) => content), warnings], [['Never drop a column.'], []]);
});

test("the installer's line and a file of imports alone are not memory", async () => {
  const line = `Use the skill. <!-- ${INSTALLER_MARK} -->`;
  const box = scratch({
    'AGENTS.md': `Before.\r\n${line}\r\n\r\nAfter.\r\n`,
    'CLAUDE.md': '@AGENTS.md\n',
    'a/AGENTS.md': `${line}\n`,
    'b/AGENTS.md': `Own rule.\n${line}\n`,
  });
  const { entries } = await readSource(docs, box);
  assert.deepEqual(
    entries.map(({ content, line }) => [content, line]),
    [
      ['Before.', 1],
      ['After.', 4],
      ['Own rule.', 1],
    ],
  );
});

test('nothing comes twice: not a note, a record, a copy or a symlink', POSIX, async () => {
  const box = scratch({
    ...filesNamed('AGENTS.md', '.memory/design.md', 'memory/plan.md', 'plans/0001-a.md', 'design/b.md'),
    'GEMINI.md': 'The queue in AGENTS.md',
    '.adr-dir': 'plans',
    '.memory/config.yaml': 'paths: [design]',
  });
  symlinkSync('AGENTS.md', box.path('.cursorrules'));
  const { results, sources } = await search({ query: 'queue' }, within(box));
  assert.deepEqual(results.map(({ source }) => source).sort(), ['adr', 'docs', 'notes', 'notes', 'notes']);
  assert.deepEqual([await listed(box), sources.at(-1).count], [['AGENTS.md'], 2]);
});

test('nothing ignored, vendored, of another repository or outside is read', POSIX, async () => {
  const box = scratch({
    ...filesNamed('vendor/x/AGENTS.md', 'third_party/DESIGN.md', 'AGENTS.md'),
    '.gitignore': 'build/\n*.local.md',
  });
  commit(box, 'Start');
  box.write(
    filesNamed(
      'build/AGENTS.md',
      'CLAUDE.local.md',
      'node_modules/x/AGENTS.md',
      'other/AGENTS.md',
      '~/diary.md',
      ':x/PLAN.md',
    ),
  );
  box.git(['init', '-q', 'other']);
  symlinkSync(box.path('~/diary.md'), box.path('DESIGN.md'));
  assert.deepEqual(await listed(box), [':x/PLAN.md', 'AGENTS.md']);
});

test(
  'new, deleted and newly ignored files are seen on the next call, and a warm call starts no git',
  POSIX,
  async () => {
    const box = scratch({ '~/.gitconfig': '[core]\n\texcludesFile = ~/ignored\n' });
    const { env, calls } = watchGit(box);
    async function assertListed(expected) {
      await pause(25);
      assert.deepEqual(await listed(box, within(box, env)), expected);
      calls();
      assert.deepEqual([await listed(box, within(box, env)), calls()], [expected, []]);
    }
    commit(box, 'Start', filesNamed('AGENTS.md'));
    await assertListed(['AGENTS.md']);
    box.write(filesNamed('docs/plans/a.md', 'api/CLAUDE.md'));
    await assertListed(['AGENTS.md', 'api/CLAUDE.md', 'docs/plans/a.md']);
    box.write({ 'docs/.gitignore': 'plans' });
    await assertListed(['AGENTS.md', 'api/CLAUDE.md']);
    box.write({ '~/ignored': 'CLAUDE.md' });
    rmSync(box.path('AGENTS.md'));
    await assertListed([]);
  },
);

test('in a monorepo, a file far from the top is found once git tracks it', async () => {
  const packages = Array.from({ length: 150 }, (_, at) => `apps/p${at}/index.ts`);
  const box = scratch(filesNamed(...packages, 'apps/z/AGENTS.md', 'docs/a/b/plan.md'));
  assert.deepEqual(await listed(box), ['docs/a/b/plan.md']);
  box.git(['add', 'apps/z']);
  assert.deepEqual(await listed(box), ['apps/z/AGENTS.md', 'docs/a/b/plan.md']);
});

test('outside git a folder has documents too, and the home folder only those at its top', async () => {
  const box = scratch(filesNamed('api/AGENTS.md', '~/AGENTS.md', '~/loose/AGENTS.md'), { git: false });
  assert.deepEqual(await listed(box), ['api/AGENTS.md']);
  assert.deepEqual(await listed(box, { ...within(box), project: box.home }), ['../home/AGENTS.md']);
});

test('settings add or drop a folder, or turn the source off, and doctor says how', async () => {
  const box = scratch(filesNamed('AGENTS.md', 'handbook/a.md', 'handbook/old/b.md', 'handbooks/c.md', 'plans/d.md'));
  commit(box, 'Start');
  assert.deepEqual(await listed(box), ['AGENTS.md', 'plans/d.md']);
  assert.match(
    textOf(box, 'doctor'),
    /found +plans \(1 design file\)\n.*3 Markdown files.*"include_docs" or "exclude_docs"/,
  );
  box.write({ '.memory/config.yaml': 'include_docs: [./Handbook/, ../home]\nexclude_docs: [handbook\\old, plans/**]' });
  assert.deepEqual(await listed(box), ['AGENTS.md', 'handbook/a.md']);
  const { warnings } = await list({}, within(box));
  assert.match(warnings[0].message, /Ignored \.\.\/home under include_docs/);
  box.write({ [SETTINGS]: 'sources: {docs: false}' });
  assert.deepEqual(await listed(box), []);
});

test("a document is dated by its own words, its name, its folder's name, or else its last commit", async () => {
  const box = scratch({
    ...filesNamed('specs/archive/2026-02-03-use-cents/design.md', 'plans/2025-01-01-all/2025-03-04-one.md'),
    'DESIGN.md': '---\ndate: 2020-05-06\n---\nThe queue',
  });
  const on = (day) => ({ env: { GIT_COMMITTER_DATE: `${day}T12:00:00Z` } });
  const days = async () =>
    (await list({ source: 'docs' }, within(box))).memories.map((each) => each.updated_at?.slice(0, 10));
  commit(box, 'Start', { 'RELEASING.md': 'Tag it.' }, on('2021-01-01'));
  box.write({ 'RELEASING.md': 'Tag it, and push.' });
  assert.deepEqual(await days(), ['2026-02-03', '2025-03-04', '2021-01-01', '2020-05-06']);
  commit(box, 'Push too', {}, on('2022-02-02'));
  commit(box, 'Other', { 'a.ts': '' }, on('2023-03-03'));
  assert.deepEqual(await days(), ['2026-02-03', '2025-03-04', '2022-02-02', '2020-05-06']);
});

test("the repository's skills are read, but not this one under any folder's name", async () => {
  const skill = (name) => `---\nname: ${name}\n---\nRun it.\n`;
  const box = scratch({ '.claude/skills/seed/SKILL.md': skill('seed'), 'skills/r/SKILL.md': skill('memory-recall') });
  assert.deepEqual(await listed(box), ['.claude/skills/seed/SKILL.md']);
});
