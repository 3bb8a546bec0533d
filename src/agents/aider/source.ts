import { basename, dirname, isAbsolute, join } from 'node:path';
import { realPath } from '../../project/paths.ts';
import { rootAround } from '../../project/project.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import { findTracked, withoutPrivateFiles } from '../../readers/repository-files.ts';
import { stampOf } from '../../readers/stamps.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { readHistory } from './history.ts';

const USUAL_NAME = '.aider.chat.history.md';

/** Aider's chat history, which lies at the top of each worktree. */
export async function discover(scan: Scan): Promise<void> {
  const usual = join(scan.project.root, USUAL_NAME);
  const histories = findHistories(scan);
  if (histories.length === 0) {
    scan.looked(usual, 'absent');
    return;
  }
  const store = new SessionStore(scan, usual, 'history file');
  const tracked = await findTracked(scan, 'aider', (name) => name.toLowerCase() === USUAL_NAME);
  const readable = await withoutPrivateFiles(scan, usual, histories);
  for (const { path, real, stats, directory } of histories.filter((each) => readable.includes(each))) {
    const isFromRepository = tracked.length > 0 && basename(path) === USUAL_NAME;
    store.addWhole({ id: 'aider', key: real, path, stamp: stampOf(stats), directory, isFromRepository }, (facts) => [
      readHistory(readText(path), facts, path),
    ]);
  }
  store.finish();
}

type History = MarkdownFile & { directory: string | undefined };

function findHistories(scan: Scan): History[] {
  const { roots, locate } = scan.project;
  // A cloned repository may hold a history, so no symlink is followed out of it.
  function find(path: string, root: string | undefined): History[] {
    const file = findFile(scan, path, root ? { confinedTo: root } : {});
    return file ? [{ ...file, directory: root }] : [];
  }
  const inRoots = (name: string): History[] => roots.flatMap((root) => find(join(root, name), root));
  const named = scan.environment.variables.AIDER_CHAT_HISTORY_FILE;
  if (!named) return inRoots(USUAL_NAME);
  if (!isAbsolute(named)) return [...inRoots(USUAL_NAME), ...inRoots(named)];
  // Nothing in a history names its project, so a file that lies outside this one belongs to none.
  const folder = dirname(named);
  const root = locate(folder) === 'inside' ? rootAround(scan.project, realPath(folder)) : undefined;
  return [...inRoots(USUAL_NAME), ...find(named, root)];
}
