import { mkdirSync } from 'node:fs';
import { get, list } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from './claude-code.ts';
import { codexLine, codexRollout } from './codex.ts';
import { SETTINGS, within } from './recall.ts';

/** Commits one file, and gives the commit's hash and what git printed. */
export function commitFile(box, subject, { file = 'README.md', cwd = box.project } = {}) {
  box.write({ [`${cwd}/${file}`]: subject });
  box.git(['add', file], { cwd });
  const printed = box.git(['commit', '-m', subject], { cwd });
  return { printed, hash: box.git(['rev-parse', 'HEAD'], { cwd }).trim() };
}

/** Makes another repository beside the project, and gives its path. */
export function neighbour(box, name) {
  const cwd = box.path(`../${name}`);
  mkdirSync(cwd, { recursive: true });
  box.git(['init', '-q', '-b', 'main'], { cwd });
  return cwd;
}

/** A Claude Code session with one prompt, on a day in March. It may edit files, and make a commit that git `printed`. */
export function claudeSaid(box, text, cwd, { day = 4, printed, command = 'git commit', edits = [], session } = {}) {
  const lines = [
    claudeLine.user(text, { timestamp: new Date(Date.UTC(2026, 2, day)).toISOString() }),
    ...edits.map((file) => claudeLine.tool('Edit', { file_path: `${cwd}/${file}` })),
    printed ? claudeLine.tool('Bash', { command }, printed) : [],
  ];
  return claudeTranscript(box, lines, { cwd, session });
}

/** A Codex session with one prompt, and `git` in its header. */
export const codexSaid = (box, text, cwd, git = {}, more = []) =>
  codexRollout(box, [codexLine.user(text), ...more], { cwd, header: { git } });

export const setSettings = (box, settings) => box.write({ [SETTINGS]: JSON.stringify(settings) });

/** Every memory but commands, commits and documents. */
export async function remembered(box, options = {}) {
  const where = { ...within(box), ...options };
  const listed = await list({ kind: ['turn', 'memory', 'digest'], limit: 100 }, where);
  const ids = listed.memories.flatMap(({ id, type, source }) => (type !== 'command' && source !== 'docs' ? id : []));
  return ids.length > 0 ? (await get({ ids }, where)).memories : [];
}

/** The sorted texts of those. */
export const said = async (box, options) => (await remembered(box, options)).map(({ content }) => content).sort();
