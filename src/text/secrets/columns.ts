import { LOWEST_GRADE } from './named.ts';
import { readName, TELLING_WORD } from './names.ts';
import { matchAt, type SecretSpan } from './spans.ts';
import { type Grade, gradeValue, LONGEST_JUDGED } from './values.ts';

/** The line of dashes under a table's header, as in Markdown and the output of database clients. */
const RULE = /\n[ \t|+:]{0,40}-[-+|: \t]*\r?(?=\n)/g;
const ROW = /\n([^\n|]*\|[^\n]*)/y;
const LONGEST_HEADING = 40;

/** The values in a table that a telling word at the head of their column gives away. */
export function columnSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  if (!text.includes('|')) return spans;
  for (const { 0: rule, index } of text.matchAll(RULE)) {
    const header = text.slice(text.lastIndexOf('\n', index - 1) + 1, index);
    const grades = header.includes('|') ? header.split('|').map(lowestGradeUnder) : [];
    if (grades.every((grade) => grade === undefined)) continue;
    let at = index + rule.length;
    for (let row = matchAt(text, ROW, at); row && !isRule(row[0]); row = matchAt(text, ROW, at)) {
      for (const [column, cell] of (row[1] as string).split('|').entries()) {
        const span = findInCell(cell, grades[column]);
        if (span) spans.push([at + 1 + span[0], at + 1 + span[1]]);
        at += cell.length + 1;
      }
    }
  }
  return spans;
}

const isRule = (row: string): boolean => row.includes('-') && !/[^-+|:\s]/.test(row.slice(1));

function lowestGradeUnder(cell: string): Grade | undefined {
  const heading = cell.trim();
  if (heading.length > LONGEST_HEADING) return undefined;
  const name = [...heading.matchAll(new RegExp(TELLING_WORD))]
    .map(({ 0: word, index }) => readName(heading, word, index))
    .findLast((each) => each?.isPlain && !/\w/.test(heading.slice(each.end).replace(/\(.*/, '')));
  return name && LOWEST_GRADE[name.kind].introduced;
}

function findInCell(cell: string, lowestGrade: Grade | undefined): SecretSpan | undefined {
  if (lowestGrade === undefined) return undefined;
  const value = cell.trim().replace(/^(\*\*|["'`])(.*)\1$/, '$2');
  if (/\s/.test(value) || gradeValue(value.slice(0, LONGEST_JUDGED), true) < lowestGrade) return undefined;
  return [cell.indexOf(value), cell.indexOf(value) + value.length];
}
