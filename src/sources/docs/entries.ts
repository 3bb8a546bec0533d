import { basename } from 'node:path';
import { INSTALLER_MARK } from '../../contract/marks.ts';
import { makeId } from '../../readers/files.ts';
import { dateInName } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, storedTime } from '../../readers/markdown/fields.ts';
import { detectMarkup } from '../../readers/markdown/formats.ts';
import { countLines } from '../../readers/markdown/lines.ts';
import type { Entry } from '../source.ts';
import type { DocumentType } from './types.ts';

/** A line that only makes an agent load another file, such as `@AGENTS.md`. */
const IMPORT_LINE = /^@\S+$/gm;

const ignoreWarning = (): void => {};

/** The entries of one document: one, unless the installer's line stands in the middle of it. */
export async function documentEntries(document: Document, name: string, type: DocumentType): Promise<Entry[]> {
  const { title, keywords } = commonFields(document, name, ignoreWarning);
  const time = (await storedTime(document, ignoreWarning)) ?? dateInName(basename(name));
  return spansAroundInstallerLine(document)
    .filter(({ content }) => content.replace(IMPORT_LINE, '').trim())
    .map((span, at) => ({
      ...span,
      id: at === 0 ? makeId('docs', name) : makeId('docs', name, at),
      kind: 'memory',
      role: 'document',
      type,
      scope: 'project',
      spansLines: true,
      markup: detectMarkup(name),
      title,
      keywords,
      time,
    }));
}

function spansAroundInstallerLine({ body, line }: Document): { content: string; line: number }[] {
  const mark = body.indexOf(`<!-- ${INSTALLER_MARK} -->`);
  if (mark < 0) return [{ content: body, line }];
  const before = body.slice(0, body.lastIndexOf('\n', mark) + 1).trimEnd();
  const after = body.slice(mark).replace(/.*\s*/, '');
  return [
    { content: before, line },
    { content: after, line: line + countLines(body, 0, body.length - after.length) },
  ];
}
