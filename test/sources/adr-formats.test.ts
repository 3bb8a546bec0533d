import assert from 'node:assert/strict';
import { test } from 'node:test';
import { get, list, search } from '../../src/library.ts';
import { adr } from '../../src/sources/adr/source.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const SUPERSEDED = {
  rst: [
    '.. _adr-2:\n\n=====\nQueue\n=====\n\n:Status: Superseded by :doc:`0007-jobs`\n:Date: 2026-03-14\n\nContext\n=======\n\nText',
    'Queue\n#####\n\nStatus\n******\n\n**Superseded** by `Jobs <./0007-jobs.rst>`_\n\nDate\n****\n\n2026-03-14',
    'Queue\n=====\n\n:Status: Superseded\n:Date: 2026-03-14\n\n.. note::\n\n   Superseded by :ref:`ADR-007 <adr-007>`: jobs moved.',
    'Queue\n~~~~~\n\nDate: 2026-03-14\n\nStatus\n^^^^^^\n\nSuperseded by `ADR 7`_\n\n.. _ADR 7: https://wiki.example/7',
  ],
  adoc: [
    '= Queue\n:revdate: 2026-03-14\n:status: Superseded by xref:0007-jobs.adoc[Jobs]\n\n== Context\n\nText',
    '// A comment\n[[adr-2]]\n= Queue\n\nDate: 2026-03-14\n\n== Status\n\nSuperseded by link:0007-jobs.adoc[[ADR 7]]',
    '= Queue\nAda Byron\nv1.0, 2026-03-14\n\nStatus:: Superseded by <<0007-jobs.adoc#,Jobs>>',
    '= Queue\n\n[cols="1,3"]\n|===\n|Date\n|2026-03-14\n\nh|Status\n|Superseded by xref:adr:0007-jobs.adoc[]\n|===',
    '= Queue\n\n|===\n|Status |Date\n\n|Superseded by ADR-7\n|2026-03-14\n|===',
    'Queue\n=====\n\nDate: 2026-03-14\n\nStatus\n------\n\nSuperseded by link:0007-jobs.html[Jobs]',
  ],
  mdx: [
    "import { Badge } from '../badge';\n\n# Queue\n\nDate: 2026-03-14\n\n## Status\n\nSuperseded by [Jobs](./0007-jobs.mdx)",
  ],
  txt: [
    'Queue\n\nDate: 2026-03-14\nStatus: Superseded by 0007-jobs.txt\n\nText',
    'Title: Queue\nDate: 2026-03-14\n\nSTATUS\nSuperseded by ADR-7\n\nCONTEXT\nRejected ideas follow.',
    'Queue\n\nDate\n\n2026-03-14\n\nStatus\n\nAccepted\n\nSuperseded by ADR-7\n\nContext\n\nText',
  ],
};

for (const [extension, texts] of Object.entries(SUPERSEDED)) {
  test(`a record in .${extension} has its title, date and successor`, async () => {
    const files = Object.fromEntries(texts.map((text, at) => [`docs/adr/001${at}-queue.${extension}`, text]));
    const box = scratch({ ...files, [`docs/adr/0007-jobs.${extension}`]: '---\nid: jobs\n---\nText' });
    const { memories, warnings } = await list({}, within(box));
    assert.deepEqual([memories.length, warnings], [texts.length + 1, []]);
    for (const { title, updated_at, notices, origin } of memories.filter(({ id }) => id !== 'jobs')) {
      const facts = [title, updated_at, notices.map(({ by }) => by)];
      assert.deepEqual(facts, ['Queue', '2026-03-14T00:00:00.000Z', ['jobs']], origin.path);
    }
  });
}

test('code and comments in any format supersede nothing', async () => {
  const claim = 'Superseded by ADR-9';
  const box = scratch({
    'adr/1.rst': `Queue\n=====\n\n.. ${claim}\n   ${claim}\n\nWrite::\n\n  ${claim}\n\n.. code-block:: text\n\n   ${claim}`,
    'adr/2.adoc': `= Queue\n\n// ${claim}\n\n////\n${claim}\n////\n\n[source]\n----\n${claim}\n----`,
    'adr/3.mdx': `# Queue\n\n{/*\n${claim}\n*/}`,
  });
  const { entries } = await readSource(adr, box);
  assert.deepEqual(
    entries.map(({ succession }) => succession),
    [undefined, undefined, undefined],
  );
});

const BODY = 'The queue holds every job until a worker takes it.\n'.repeat(35);
for (const [extension, title, heading, code] of [
  [
    'rst',
    '=====\nQueue\n=====',
    (words) => `.. _${words}:\n\n${'*'.repeat(12)}\n${words}\n${'*'.repeat(12)}`,
    '::\n\n  Sample\n  ------',
  ],
  ['adoc', '= Queue', (words) => `[[${words}]]\n== ${words}`, 'Run\n\n----\n== Sample\n\n# Sample\n----'],
  ['mdx', '# Queue', (words) => `## ${words}`, '```\n## Sample\n```'],
  ['txt', 'Queue', (words) => `${words}:`, 'That is all.'],
]) {
  test(`a long record in .${extension} is cut at its own headings, and comes back whole`, async () => {
    const sections = ['Context', 'Decision', 'Risks'].map((words) => `${heading(words)}\n\n${BODY}\n${code}`);
    const text = [title, 'This record says where the jobs of the shop wait.', ...sections].join('\n\n');
    const options = within(scratch({ [`adr/1.${extension}`]: `---\nid: queue\n---\n${text}` }));
    const { memories } = await get({ ids: ['queue#context', 'queue#decision', 'queue#risks', 'queue'] }, options);
    assert.deepEqual(
      memories.map(({ content }) => content),
      [...sections, text],
    );
  });
}

test('a TOML value that is not valid loses only the quotes around all of it', async () => {
  for (const [typed, title] of [
    ['"Fast" jobs', '"Fast" jobs'],
    ['“Fast jobs”', 'Fast jobs'],
  ]) {
    const box = scratch({ '.memory/a.md': `+++\ntitle = ${typed}\n+++\nRedis.` });
    assert.equal((await search({ query: 'redis' }, within(box))).results[0].title, title);
  }
});

test('TOML frontmatter is read as YAML is, and other notes can name its id', async () => {
  const toml =
    'id = "redis"\ntitle = "Queue"\nimportance = 4\ndate = 2026-03-14T10:00:00+02:00\n[taxonomies]\ntags = ["jobs"]';
  for (const typed of [toml, toml.replace('"Queue"', 'Queue')]) {
    const box = scratch({
      '.memory/a.md': `+++\n${typed}\n+++\nRedis.`,
      '.memory/b.md': '---\nid: new\nsupersedes: redis\n---\nText',
    });
    const { results } = await search({ query: 'redis' }, within(box));
    const { title, content, importance, tags, updated_at, notices } = results.find(({ id }) => id !== 'new');
    assert.deepEqual(
      [title, content, importance, tags, updated_at, notices[0].by],
      ['Queue', 'Redis.', 4, ['jobs'], '2026-03-14T08:00:00.000Z', 'new'],
    );
  }
});

test('a note with TOML frontmatter keeps the ids that version 0.1.0 gave it and its pieces', async () => {
  const text = `+++\nid = "queue"\ntitle = "Queue"\n+++\n\n${BODY}\n## Risks\n\n${BODY.replaceAll('job', 'task')}`;
  const { results } = await search({ query: 'worker' }, within(scratch({ '.memory/a.md': text })));
  assert.deepEqual(results.map(({ id, title }) => `${id} ${title}`).sort(), [
    'notes-8uz6fimq2s#j8z2 Queue',
    'notes-8uz6fimq2s#risks Queue',
  ]);
});
