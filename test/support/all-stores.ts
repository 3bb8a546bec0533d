import { aiderHistory, aiderInput } from './aider.ts';
import { antigravityStep, antigravitySummaries, antigravityTranscript } from './antigravity.ts';
import { beadsExport, beadsIssue } from './beads.ts';
import { claudeLine, claudeMemory, claudeTranscript } from './claude-code.ts';
import { clineMessage, clineSession } from './cline.ts';
import { codexLine, codexMemory, codexRollout } from './codex.ts';
import { copilotEvent, copilotSession, vscodeChat, vscodeRequest } from './copilot.ts';
import { cursorLine, cursorTranscript } from './cursor.ts';
import { dshEvent, dshNotes, dshSession } from './dsh.ts';
import { entireSession } from './entire.ts';
import { geminiChat, geminiRecord } from './gemini-cli.ts';
import { gooseMessage, gooseSession } from './goose.ts';
import { stockHappyMemory } from './happy-memory.ts';
import { kiloDigest, stockKilo } from './kilo.ts';
import { kimiRecord, kimiSession } from './kimi-code.ts';
import { kiroLine, kiroSession } from './kiro.ts';
import { stockMimo } from './mimo.ts';
import { ohMyPiSession } from './oh-my-pi.ts';
import { stockOpencode, user } from './opencode.ts';
import { piEntry, piSession } from './pi.ts';
import { qwenChat, qwenLine } from './qwen-code.ts';
import { notes } from './recall.ts';
import { jsonl, scratch } from './scratch.ts';
import { storyChat, storyMessage } from './specstory.ts';

/** A project with every store. `say(source, kind)` gives the text of each memory, digest, turn and commit. */
export function everyStore(say) {
  const box = scratch({
    ...notes({ queue: [say('notes', 'memory'), { tags: ['queue'], paths: ['docs/'], updated: '2020-01-01' }] }),
    'docs/adr/0001-queue.md': say('adr', 'memory'),
    'AGENTS.md': say('docs', 'memory'),
  });
  box.git(['commit', '-q', '--allow-empty', '-m', say('git', 'commit')]);
  const sessionsOf = (source) => [{ id: `ses_${source}`, messages: [user(say(source, 'turn'))] }];
  stockHappyMemory(box, [{ content: say('happy-memory', 'memory') }]);
  stockKilo(box, {
    files: {
      'project.md': `- key :: ${say('kilo', 'memory')}\n`,
      ...kiloDigest('ses_kilo', 'Work', say('kilo', 'digest')),
    },
    sessions: sessionsOf('kilo'),
  });
  stockMimo(box, { memory: `## Rules\n- ${say('mimo', 'memory')}\n`, sessions: sessionsOf('mimo') });
  dshNotes(box, [say('dsh', 'memory')]);
  dshSession(box, [dshEvent.user(say('dsh', 'turn'))]);
  claudeMemory(box, { 'queue.md': say('claude-code', 'memory') });
  claudeTranscript(box, [
    claudeLine.user(say('claude-code', 'turn')),
    claudeLine.compaction(say('claude-code', 'digest')),
  ]);
  codexMemory(box, [say('codex', 'memory')]);
  codexRollout(box, [codexLine.user(say('codex', 'turn'))]);
  stockOpencode(box, sessionsOf('opencode'));
  geminiChat(box, [geminiRecord.user(say('gemini-cli', 'turn'))]);
  qwenChat(box, [qwenLine.user(say('qwen-code', 'turn'))]);
  copilotSession(box, [copilotEvent.user(say('copilot', 'turn'))]);
  vscodeChat(box, [vscodeRequest('', [], { result: { metadata: { summary: { text: say('copilot', 'digest') } } } })]);
  piSession(box, [piEntry.user(say('pi', 'turn'))]);
  box.write({
    '~/.gemini/tmp/shop/memory/MEMORY.md': say('gemini-cli', 'memory'),
    '~/.qwen/memories/note.md': say('qwen-code', 'memory'),
  });
  antigravityTranscript(box, [antigravityStep.user(say('antigravity', 'turn'))]);
  antigravitySummaries(box);
  kiroSession(box, [kiroLine.user(say('kiro', 'turn'))]);
  kimiSession(box, [kimiRecord.user(say('kimi-code', 'turn'))]);
  gooseSession(box, [gooseMessage.user(say('goose', 'turn'))]);
  ohMyPiSession(box, [piEntry.user(say('oh-my-pi', 'turn'))]);
  cursorTranscript(box, [cursorLine.user(say('cursor', 'turn'))]);
  clineSession(box, [clineMessage.user(say('cline', 'turn'))]);
  aiderHistory(box, [aiderInput(say('aider', 'turn'))]);
  beadsExport(box, [beadsIssue('bd-1', { description: say('beads', 'memory') })]);
  storyChat(box, [storyMessage.user(say('specstory', 'turn'))]);
  entireSession(box, [claudeLine.user(say('entire', 'turn'))]);
  storeImport(box, say('imported', 'turn'));
  return box;
}

// It is written as it would be stored, but unmasked, so that the index is what is tested.
function storeImport(box, content) {
  const folder = '~/.local/share/memory-recall/projects/shop';
  box.write({
    [`${folder}/project.json`]: JSON.stringify({ path: box.project, remotes: [] }),
    [`${folder}/imports/laptop.jsonl`]: jsonl([
      { format: 'memory-recall-export', version: 1, project: 'shop', exported_at: '2026-03-05', sessions: 1 },
      { session: 'carried', agent: 'pi', turns: 1 },
      { id: 'pi-a1b2c3d4e5', type: 'user', role: 'prompt', content },
    ]),
  });
}
