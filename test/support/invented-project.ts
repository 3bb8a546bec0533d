// An invented web shop with six weeks of history, for the page's checks and the README's picture.
import { claudeLine, claudeTranscript } from './claude-code.ts';
import { codexLine, codexRollout } from './codex.ts';
import { commit } from './git.ts';
import { scratch } from './scratch.ts';

/** Each piece of work: its branch, its file, the prompt, and the subject of its commit. */
const WORK = [
  [
    'cart',
    'src/cart/totals.ts',
    'Why is the cart total a cent off with three discounts?',
    'Round once, after all discounts',
  ],
  ['search', 'src/search/query.ts', 'Let product search forgive one typo', 'Match product names within one edit'],
  [
    'orders',
    'src/db/schema.sql',
    'The order history page takes four seconds to load',
    'Index orders by customer and date',
  ],
  ['cart', 'src/cart/totals.ts', 'Show shipping costs before the checkout', 'Estimate shipping in the cart'],
  ['mail', 'src/jobs/queue.ts', 'Receipts go out twice when a worker restarts', 'Claim a job before running it'],
  [
    'stock',
    'src/db/schema.sql',
    'Two people bought the last teapot at once',
    'Reserve stock inside the order transaction',
  ],
  [
    'payments',
    'src/pay/webhook.ts',
    'Handle refunds that arrive before their payment',
    'Park early refunds until the payment lands',
  ],
  [
    'webhooks',
    'src/jobs/queue.ts',
    'Retry failed payment webhooks without charging twice',
    'Retry webhooks with backoff and a key',
  ],
];
/** How many sessions each day has, from Monday 2 February 2026. */
const BUSYNESS = '120210023132001324310342530024354104536';

const NOTES = [
  ['draft-prs', 'preference', '03-05', 'when: { commands: [gh pr create] }', 'Open pull requests as drafts.'],
  ['migrations', 'constraint', '02-24', 'when: { paths: [src/db/] }', 'Never edit a migration that has shipped.'],
  ['cents', 'constraint', '02-10', 'when: always', 'Keep money in whole cents, never in floats.'],
  ['redis-queue', 'decision', '02-03', 'tags: jobs', 'Background jobs run on Redis.'],
  ['postgres-queue', 'decision', '02-19', 'supersedes: redis-queue', 'Jobs live in Postgres, beside their orders.'],
].map(([id, type, day, more, text]) => [
  `.memory/${id}.md`,
  `---\nid: ${id}\ntype: ${type}\ndate: 2026-${day}\n${more}\n---\n${text}\n`,
]);

const report = (objective, ids) =>
  [
    `MEMORY RECALL REPORT: ${ids.length ? 'found' : 'empty'}, coverage complete\nObjective: ${objective}`,
    ...ids.map((id, at) => `## ${at + 1}. ${id} (direct; search 1)\nReason: It bears on it`),
    'END OF MEMORY RECALL REPORT',
  ].join('\n\n');

const DRAFTS = 'MEMORY RECALL RULE: (from this repository, like its AGENTS.md) Open pull requests as drafts.';
const replyTo = (file, subject) =>
  `The cause is in \`${file}\`.\n\n- **Change:** ${subject.toLowerCase()}.\n- **Test:** one that failed before, and passes.`;
const FOLLOW_UP = 'Please update the changelog before you commit';

export function inventProject() {
  const box = scratch(Object.fromEntries(NOTES));
  const times = [...BUSYNESS].flatMap((count, day) =>
    Array.from({ length: Number(count) }, (_, at) => new Date(Date.UTC(2026, 1, 2 + day, 9 + at)).toISOString()),
  );
  times.forEach((time, at) => {
    const left = times.length - 1 - at;
    const [branch, file, prompt, subject] = WORK.at(-1 - (left % WORK.length));
    const env = { GIT_AUTHOR_DATE: time, GIT_COMMITTER_DATE: time };
    const made =
      left % 5 < 3 && `[${branch} ${commit(box, subject, { [file]: `${at}\n` }, { env }).slice(4, 11)}] ${subject}`;
    const dated = (lines) => lines.flat().map((line) => ({ ...line, timestamp: time }));
    const session = { branch, file, prompt, subject, made, time, dated, recalls: left % WORK.length === 0 };
    (left % 3 === 1 ? writeCodex : writeClaude)(box, session);
  });
  return box;
}

function writeClaude(box, { branch, file, prompt, subject, made, dated, recalls }) {
  const { user, assistant, tool } = claudeLine;
  const lines = [
    user(prompt),
    recalls
      ? tool(
          'Agent',
          { description: 'recall worker' },
          report('Choose how to retry a job', ['postgres-queue', 'cents']),
        )
      : [],
    tool('Bash', { command: 'npm test' }, `Exit code 1\nAssertionError: expected 1 but got 2 in ${file}`, true),
    tool('Edit', { file_path: box.path(file) }),
    assistant(replyTo(file, subject)),
    user(FOLLOW_UP),
    tool('Edit', { file_path: box.path('CHANGELOG.md') }),
    made ? tool('Bash', { command: `git commit -am "${subject}"` }, made) : [],
    recalls ? { type: 'attachment', attachment: { type: 'hook_additional_context', content: [DRAFTS] } } : [],
    assistant('Done, with a line in the changelog.'),
  ];
  claudeTranscript(
    box,
    dated(lines).map((line) => ({ ...line, gitBranch: branch })),
  );
}

function writeCodex(box, { branch, file, prompt, subject, made, time, dated }) {
  const { user, assistant, command, output, call } = codexLine;
  const lines = [
    user(prompt),
    call('apply_patch', { input: `*** Update File: ${file}` }, 'edit'),
    made ? [command(`git commit -am "${subject}"`, 'commit'), output('commit', made, 0)] : [],
    assistant(replyTo(file, subject)),
  ];
  codexRollout(box, dated(lines), { time, header: { git: { branch } } });
}
