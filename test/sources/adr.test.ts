import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adr } from '../../src/sources/adr/source.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const box = scratch();
const read = async (text) => (await readSource(adr, box.write({ 'docs/adr/0002-queue.md': text }))).entries[0];
const record = (status, body = 'We use Redis.') => `# 2. Queue\n\n## Status\n\n${status}\n\n## Decision\n\n${body}\n`;

test('records are found in the usual folders and in .adr-dir, without templates and index pages', async () => {
  const records = [
    'docs/ADR/1.md',
    'doc/adr/1.md',
    'docs/decisions/0012-email-template.md',
    'adr/1.md',
    'design/log/1.md',
  ];
  const others = ['README.md', 'index.md', 'template.md', '0000-template.md', 'adr-template-bare.md', 'templates/a.md'];
  const files = [...records, ...others.map((name) => `adr/${name}`)].map((name) => [name, name]);
  const { entries } = await readSource(
    adr,
    scratch({ ...Object.fromEntries(files), '.adr-dir': '\ufeffdesign/log\r\n' }),
  );
  assert.deepEqual(entries.map(({ content }) => content).sort(), records.sort());
});

test('.adr-dir cannot name a folder outside the repository', async () => {
  const { entries, warnings } = await readSource(adr, scratch({ '.adr-dir': '../home', '~/a.md': 'private' }));
  assert.deepEqual(entries, []);
  assert.match(warnings[0].message, /\.adr-dir/);
});

test('a record is a decision with its title and its date, wherever that is written', async () => {
  for (const text of [
    '# Queue\n\nDate: 2026-03-14',
    '# Queue\n\n* **Date:** 14 March 2026',
    'Queue\n=====\n\n## Date\n\n2026-03-14',
    '# Queue\n\n| Status | Date |\n|---|---|\n| Accepted | 2026-03-14 |',
    '# Queue\n\n| | |\n|---|---|\n| Date | 2026-03-14 |',
    '---\ndate: 2026-03-14\n---\n# Queue',
    '+++\ntitle = "Queue"\ndate = 2026-03-14\n+++\nText',
    '# Queue\n\n日期: 2026/03/14',
    '# Queue\n\n- **作成日**：2026年3月14日',
    '# Queue\n\n## Status\n\n**Accepted** *2026-03-14*',
    '# Queue\n\nDatum: 14.03.2026',
    '# Queue\n\nДата решения: 14.03.2026',
    '# Queue\n\n## Fecha de decisión\n\n14/03/2026',
    '# Queue\n\n| Stato | Data |\n|---|---|\n| Accettato | 2026-03-14 |',
  ]) {
    const { type, title, time } = await read(text);
    assert.deepEqual([type, title, time], ['decision', 'Queue', Date.UTC(2026, 2, 14)], text);
  }
});

test('a section about data is no date', async () => {
  const { entries, warnings } = await readSource(
    adr,
    scratch({ 'adr/1.md': '# Queue\n\n## Data\n\n1. We keep 2000 rows' }),
  );
  assert.deepEqual([entries[0].time, warnings], [undefined, []]);
});

const reverted = (to) => ({ supersededBy: [{ to }], status: 'reverted' });
const by = (to) => ({ supersededBy: [{ to }], status: 'superseded' });
for (const [text, succession] of [
  [record('Superseded by [7. Jobs](0007-jobs%20table.md#decision)'), by('0007-jobs table.md')],
  [record('Accepted\n\nSuperceded by ADR-7'), by('7')],
  [record('~~Accepted~~ Superseded by\n[ADR 7](https://wiki.example/7)'), by('7')],
  ['# Queue\n\n- **Status**: superseded by 0007', by('0007')],
  ['---\nstatus: superseded by ADR-0007\n---\n# Queue', by('ADR-0007')],
  ['---\nstatus: Superseded\nsuperseded-by: jobs\n---\n# Queue', by('jobs')],
  [record('Superseded by ADR 7').replaceAll(' ', '\u00a0'), by('7')],
  [record('Reverted by [7](0007-jobs.md)'), reverted('0007-jobs.md')],
  [record('Accepted\n\nRolled back in ADR-7'), reverted('7')],
  [record('Overturned by ADR 7'), reverted('7')],
  ['---\nstatus: reverted by ADR-7\n---\n# Queue', reverted('ADR-7')],
  [record('Reverted by 4f2a91c'), { status: 'reverted' }],
  [record('Withdrawn in favour of ADR-7'), { supersededBy: [{ to: '7' }], status: 'rejected' }],
  [record('Accepted\n\nReverts [1](0001-a.md)'), { supersedes: [{ to: '0001-a.md' }] }],
  [record('Accepted', 'This can be reverted by ADR-9. These steps are reversed in [the guide](guide.md).'), undefined],
  ['---\nsupersedes: "[[old]]"\n---\n# Queue', { supersedes: [{ to: 'old' }] }],
  ['---\nsupersedes: [[old|the first]]\n---\n# Queue', { supersedes: [{ to: 'old' }] }],
  ['---\nsupersedes: [[a, b]], [[c#Why]]\n---\n# Queue', { supersedes: [{ to: 'a, b' }, { to: 'c' }] }],
  [record('Superseded'), { status: 'superseded' }],
  [record('Deprecated'), { status: 'deprecated' }],
  [record('Rejected\n\nSupersedes ADR-1'), { status: 'rejected' }],
  [record('Accepted. Supersedes [1](0001-a.md) and ADR-0003.'), { supersedes: [{ to: '0001-a.md' }, { to: '0003' }] }],
  [record('Accepted', 'This record partly supersedes [1](1.md).'), { supersedes: [{ to: '1.md', partly: true }] }],
  [record('Accepted', '> **Note:** This decision has been superseded by ADR 7.'), { supersededBy: [{ to: '7' }] }],
  [
    record('Partly superseded', '**These limits were superseded by [7](7.md).**'),
    { supersededBy: [{ to: '7.md', partly: true }], status: 'partly superseded' },
  ],
  [record('Accepted', 'ADR-1 was superseded by ADR-7. This may be superseded by ADR-9.'), undefined],
  [record('Accepted', 'This replaces cron, as [the guide](guide.md) says. It replaces 3 servers.'), undefined],
  [record('Accepted <!-- or: Superseded by ADR-9 -->', '```\nSuperseded by ADR-9\n```'), undefined],
  [record('Proposed\n\nSupersedes ADR-1'), undefined],
  [record('Accepted\n\nAmended by [7](7.md)'), undefined],
]) {
  test(`succession in ${JSON.stringify(text.replace(/^# 2.*?Status\s+|\s+## Decision/gs, ' '))}`, async () => {
    assert.deepEqual((await read(text)).succession, succession);
  });
}
