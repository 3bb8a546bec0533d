import { dirname, isAbsolute, join } from 'node:path';
import { stampOf } from '../../readers/files.ts';
import { readText } from '../../readers/markdown/read.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan, Source } from '../../readers/source.ts';
import { SessionStore } from '../../sessions/store.ts';

const USUAL_NAME = '.aider.chat.history.md';

/** Aider's chat history, which lies at the top of each worktree. */
export const aider: Source = {
  name: 'aider',
  perProject: true,
  discover(scan: Scan): void {
    const { project, environment } = scan;
    const named = environment.variables.AIDER_CHAT_HISTORY_FILE;
    const names = named && !isAbsolute(named) ? [USUAL_NAME, named] : [USUAL_NAME];
    const store = new SessionStore(scan, join(project.root, USUAL_NAME), 'history file');
    // A cloned repository may hold a history, so no symlink is followed out of it.
    for (const root of project.roots) {
      for (const name of names) addHistory(store, findFile(scan, join(root, name), { confinedTo: root }), root);
    }
    // Nothing in a history names its project, so a file that lies outside this one belongs to none.
    if (named && isAbsolute(named)) {
      const root = project.locate(dirname(named)) === 'inside' ? project.root : undefined;
      addHistory(store, findFile(scan, named, root ? { confinedTo: root } : {}), root);
    }
    store.finish();
  },
};

function addHistory(store: SessionStore, file: MarkdownFile | undefined, directory: string | undefined): void {
  if (!file) return;
  const { path, real, stats } = file;
  store.addWhole({ id: 'aider', key: real, path, stamp: stampOf(stats), directory }, async function* (facts) {
    yield (await import('./history.ts')).readHistory(readText(path), facts);
  });
}
