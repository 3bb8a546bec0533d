import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { claudeLine, claudeTranscript } from './claude-code.ts';

/** The folder of a box's one cached project. */
export function cacheFolder(box, root = box.path('~/.cache/memory-recall')) {
  return join(root, readdirSync(root)[0]);
}

export const segmentsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.seg'));

/** Variables under which no cache can be read or written: both places lie under a file. */
export function withoutCache(box) {
  box.write({ '~/a-file': '' });
  return { RECALL_CACHE_DIR: box.path('~/a-file/cache'), TMPDIR: box.path('~/a-file/tmp') };
}

/** Transcripts of 100 turns of about 500 characters. Turn `t` of file `f` holds the word `f{f}t{t}`. */
export function stockHistory(box, files) {
  const words = (seed) => Array.from({ length: 70 }, (_, at) => `word${(seed * 31 + at * at) % 5003}`).join(' ');
  return Array.from({ length: files }, (_, file) =>
    claudeTranscript(
      box,
      Array.from({ length: 100 }, (_, turn) => claudeLine.user(`f${file}t${turn} ${words(file * 100 + turn)}`)),
    ),
  );
}
