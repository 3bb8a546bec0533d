import { basename, dirname } from 'node:path';
import { makeId } from '../../readers/files.ts';
import { dateInName, readDate } from '../../readers/markdown/dates.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { commonFields, storedId, storedTime } from '../../readers/markdown/fields.ts';
import { detectMarkup, isFolderPage } from '../../readers/markdown/formats.ts';
import { parseStatus } from '../../readers/markdown/succession.ts';
import type { Warn } from '../../readers/markdown/unit.ts';
import type { Entry } from '../source.ts';
import { findLabelledValues, readProse } from './prose.ts';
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

const ENGLISH_LABELS = [/(?:last )?updated|revdate/, /(?:decision )?date|decided|created/];
// The word for "date" in other languages, alone or in a phrase such as "Fecha de decisión" or "创建日期".
const OTHER_LABELS = [
  /最[后後終]更新日?|更新日期?/,
  /[\u4e00-\u9fff]{0,4}(?:日期|日付|日時)|(?:作成|決定)日|날짜|일자|작성일/,
  /[a-zäöü]{0,14}datum|dátum|dato|päivämäärä|päiväys|tarih|tanggal|ngày|(?:date|data|fecha)(?: d[a-z]{1,4} [^:|]{1,24})?/,
  /дата(?: [а-яёії]{1,20})?|ημερομηνία|תאריך|التاريخ|تاریخ|วันที่|दिनांक|तारीख/,
];
// "Data" is an English word too, so after these labels a value must look like a date.
const DATE_SHAPE = /^(?:\d{4} ?[-/.年년] ?\d|\d\d?[-/. ][^,]{1,20}\d{4}$|\d\d?([-/.])\d\d?\1\d\d$)/;

/** The date that a record's text gives under a label. The date of the last change wins. */
async function findDate(lines: string[], warn: Warn): Promise<number | undefined> {
  const readLabel = (label: RegExp): string => (findLabelledValues(lines, label)[0] ?? '').replace(/[*_`]/g, '').trim();
  const written =
    ENGLISH_LABELS.map(readLabel).find((value) => /\d/.test(value)) ??
    OTHER_LABELS.map(readLabel).find((value) => DATE_SHAPE.test(value));
  return written === undefined ? undefined : readDate(written, warn);
}

/** The date beside a status, as in `Accepted 2023-06-05`. The day on which a record was superseded is not its date. */
function findDateInStatus(lines: string[]): number | undefined {
  const [status = ''] = findLabelledValues(lines, /status/);
  const [date = ''] = /(?<![\w/-])\d{4}-\d\d-\d\d(?![\w-])/.exec(status) ?? [];
  return parseStatus(status) ? undefined : dateInName(date);
}
