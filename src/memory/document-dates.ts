import type { Corpus } from '../index/corpus.ts';
import { fileKey } from '../index/keys.ts';

/**
 * Dates each document that names no date by the last commit that changed it. The commits are in the index, so this
 * needs no git, and a file that is committed need not be read again.
 */
export function dateDocuments(corpus: Corpus): void {
  for (const document of corpus.units.filter(({ source }) => source === 'docs')) {
    const rows = corpus.rowsOf(document).filter((row) => Number.isNaN(corpus.time(row)));
    if (!rows.length) continue;
    const { store: name = '', directory } = document.unit;
    const commit = corpus.rowsWithKey(fileKey(name)).find((row) => {
      const { source, unit } = corpus.unit(row);
      return source === 'git' && unit.directory === directory && !unit.unmergedBranch;
    });
    if (commit !== undefined) for (const row of rows) corpus.columns.time[row] = corpus.time(commit);
  }
}
