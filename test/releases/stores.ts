// The inputs for which released.json records what the releases gave. Add to them, but change none.
import { aiderHistory, aiderInput } from '../support/aider.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { clineMessage, clineSession } from '../support/cline.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { copilotEvent, copilotSession } from '../support/copilot.ts';
import { cursorLine, cursorTranscript } from '../support/cursor.ts';
import { dshEvent, dshSession } from '../support/dsh.ts';
import { entireSession } from '../support/entire.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { importCommits } from '../support/git.ts';
import { stockKilo } from '../support/kilo.ts';
import { stockMimo } from '../support/mimo.ts';
import { assistant, shell, stockOpencode, user } from '../support/opencode.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { qwenChat, qwenLine } from '../support/qwen-code.ts';
import { GLOBAL_NOTES } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const uuid = (store, count = 0) =>
  `${String(store).padStart(8, '0')}-0000-4000-8000-${String(count).padStart(12, '0')}`;

/** These records, with a fixed id in place of each random one. */
function fixed(store, ...records) {
  const text = JSON.stringify(records);
  const random = [...new Set(text.match(UUID))];
  return JSON.parse(text.replace(UUID, (id) => uuid(store, random.indexOf(id) + 1)));
}

const long = (subject) =>
  Array.from({ length: 120 }, (_, at) => `Step ${at} of the ${subject} migration is done.`).join('\n\n');

const FILES = {
  '.memory/unnamed.md': 'A note without an id.\n',
  '.memory/long.md': `---\nid: long\n---\n# Queue\n\n${long('queue')}\n\n## Later\n\nThe workers move in the second migration, in spring.\n`,
  '.memory/toml.md': `+++\nid = "not-its-id"\n+++\n${long('billing')}\n`,
  '.memory/wide.md': Buffer.from('\ufeffUne note en UTF-16, déjà.\r\n', 'utf16le'),
  '.memory/windows.md': Buffer.from('Caf\xe9 in Windows-1252.\r\n', 'latin1'),
  'memory-bank/progress.md': 'A note in the layout of another tool.\n',
  [`${GLOBAL_NOTES}/style.md`]: 'A global note without an id.\n',
  'docs/adr/0001-queue.md': '# Use a queue\n\nStatus: accepted\n',
  'docs/adr/0002-search/README.md': '# Use Solr\n\nStatus: accepted\n',
  'docs/adr/0003-mail.rst': 'Send mail in batches\n====================\n\n:Status: accepted\n',
  'AGENTS.md': 'Run the linter first.\n',
};

/** A project with a memory of every shape whose id does not depend on the place of the home folder. */
export function releasedStores() {
  const box = scratch(FILES);
  importCommits(box, 'main', ['Add the queue']);
  const claude = fixed(
    1,
    claudeLine.user('Move the queue'),
    claudeLine.tool('Bash', { command: 'make queue' }, 'Exit code 2\nerror: no such queue', true),
    claudeLine.assistant(long('worker')),
    claudeLine.compaction('The queue was moved'),
    claudeLine.user('Move the queue'),
  );
  claudeTranscript(box, claude, { session: uuid(1) });
  const codex = [
    codexLine.user('Drain the queue'),
    codexLine.command('queue drain', 'call_1'),
    codexLine.output('call_1', 'error: the queue is locked', 1),
    codexLine.assistant(long('drain')),
    codexLine.compaction('The queue was drained'),
    codexLine.user('Drain the queue'),
  ];
  codexRollout(box, codex, { id: uuid(2) });
  const messages = [user('Fill the queue'), assistant('The queue is full', shell('queue fill'))];
  stockOpencode(box, [{ id: 'ses_filling', messages }]);
  stockKilo(box, { sessions: [{ id: 'ses_kilo', messages: [user('Said to Kilo')] }] });
  stockMimo(box, { sessions: [{ id: 'ses_mimo', messages: [user('Said to MiMo')] }] });
  dshSession(box, fixed(3, dshEvent.user('Said to dsh')), { id: `session-${uuid(3)}` });
  geminiChat(box, fixed(4, geminiRecord.user('Said to Gemini')), { id: uuid(4) });
  qwenChat(box, fixed(5, qwenLine.user('Said to Qwen')), { id: uuid(5) });
  copilotSession(box, fixed(6, copilotEvent.user('Said to Copilot')), { id: uuid(6) });
  piSession(box, [{ ...piEntry.user('Said to pi'), id: '0000000a', timestamp: '2026-03-04T10:00:00.003Z' }], {
    id: uuid(7),
  });
  cursorTranscript(box, [cursorLine.user('Said to Cursor')], { id: uuid(8) });
  clineSession(box, fixed(9, clineMessage.user('Said to Cline')), { id: uuid(9) });
  entireSession(box, fixed(10, claudeLine.user('Said by a teammate')), { id: uuid(10) });
  aiderHistory(box, [aiderInput('Said to Aider')]);
  return box;
}
