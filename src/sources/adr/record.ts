import { basename, dirname } from 'node:path';
import { makeId } from '../../readers/files.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, storedId, storedTime } from '../../readers/markdown/fields.ts';
import { detectMarkup, isFolderPage } from '../../readers/markdown/formats.ts';
import type { Warn } from '../../readers/markdown/warn.ts';
import type { Entry } from '../source.ts';
import { findDate, findDateInStatus } from './date.ts';
import { readProse } from './prose.ts';
import { readSuccession } from './succession.ts';

/** The entry of one decision record, or none if it is blank. `path` starts at the top of the repository. */
export async function readRecord(document: Document, path: string, warn: Warn): Promise<Entry[]> {
  // `0007-solr/README.md` goes by the name of its folder.
  const name = isFolderPage(path) ? `${basename(dirname(path))}.md` : basename(path);
  const common = commonFields(document, name, warn);
  if (!common.content) return [];
  const markup = detectMarkup(path);
  const lines = readProse(document.body, markup);
  return [
    {
      ...common,
      ...(markup && { markup }),
      id: storedId(document, warn) ?? makeId('adr', path),
      kind: 'memory',
      type: 'decision',
      scope: 'project',
      title: common.title ?? (markup ? undefined : document.heading) ?? findTitle(lines),
      time:
        (await storedTime(document, warn)) ??
        (await findDate(lines, warn)) ??
        dateInName(name) ??
        findDateInStatus(lines),
      succession: readSuccession(document, lines),
    },
  ];
}

const findTitle = (lines: string[]): string | undefined =>
  lines
    .find((line) => line.startsWith('# '))
    ?.slice(2)
    .trim();
