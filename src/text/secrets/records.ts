// Secrets whose name stands elsewhere in their record: at the head of a table's column, or in another field.
import { LOWEST_GRADE } from './named.ts';
import { type Name, readName, TELLING_WORD } from './names.ts';
import { findSpans, matchAt, type SecretSpan } from './spans.ts';
import { fullEnd, Grade, gradeValue, LONGEST_JUDGED, readValue } from './values.ts';

const VALUE_FIELD = /(?:val(?:ue)?|default)\\?["']?[ \t]{0,20}[:=][ \t]{0,4}/gi;
const NAME_FIELD = /(?:name|key|id|variable|label|field|type)\\?["']?[ \t]{0,20}[:=] ?\\?["']?([\w./-]{1,60})/gi;
/** The name that an object is given on its first line: `password:` or `variable "password" {`. */
const OBJECT_NAME = /^[^\n{]*?([\w.-]{1,60})["']? ?(?::[ \r]*\n|[:=]? ?\{)/;
const INNER_OBJECT = /(?<=: ?|\$)\{[^{}]*\}/g;
/** How far from a value its name is looked for. */
const REACH = 300;

/** The values whose name is another field of their JSON or YAML object, or the name of that object. */
export function fieldSecrets(text: string): SecretSpan[] {
  return findSpans(text, VALUE_FIELD, ({ index }, end) => {
    const value = readValue(text, end);
    if (!value || value.grade === Grade.harmless) return undefined;
    const [before, after] = [text.slice(Math.max(index - REACH, 0), index), text.slice(index, value.end + REACH)];
    const object = objectAround(before.replace(INNER_OBJECT, ''), after.replace(INNER_OBJECT, ''));
    const names = [OBJECT_NAME.exec(object), ...object.matchAll(NAME_FIELD)];
    const kind = names.map((name) => readHeading(name?.[1]?.replaceAll('/', '_') ?? '')).find(Boolean)?.kind;
    const lowestGrade = kind === 'password' ? Grade.word : kind && LOWEST_GRADE[kind].assigned;
    return lowestGrade && value.grade >= lowestGrade ? [value.start, fullEnd(text, value)] : undefined;
  });
}

// An object begins on the last line that is less indented than its fields, and ends before the next such line or at a brace.
function objectAround(before: string, after: string): string {
  const lines = before.split('\n');
  const column = lines.at(-1)?.search(/[^\s-]|$/) ?? 0;
  const isOutside = (line: string): boolean => !line.trim() || line.search(/\S/) < column;
  const first = lines.findLastIndex(
    (line, at) => line.includes('{') || (isOutside(line) && (at < lines.length - 1 || line.includes('- '))),
  );
  const rest = after.split('\n');
  const last = rest.findIndex((line, at) => at > 0 && isOutside(line));
  const opening = lines.slice(Math.max(first, 0)).join('\n');
  const closing = rest.slice(0, last < 0 ? undefined : last).join('\n');
  return opening.slice(Math.max(opening.lastIndexOf('}'), opening.lastIndexOf('>')) + 1) + closing.split(/[{}<]/, 1)[0];
}

/** The line of dashes under a table's header, as in Markdown and the output of database clients. */
const RULE = /\n[ \t|+:]{0,40}-[-+|: \t]*\r?(?=\n)/g;
const ROW = /\n[^\n|]*\|[^\n]*/y;
const LONGEST_HEADING = 60;

/** The values in a table that a telling word at the head of their column gives away. */
export function columnSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { 0: rule, index } of text.matchAll(RULE)) {
    const header = text.slice(text.lastIndexOf('\n', index - 1) + 1, index);
    const grades = header.includes('|') ? header.split('|').map(lowestGradeUnder) : [];
    if (grades.every((grade) => grade === undefined)) continue;
    let at = index + rule.length;
    for (let row = matchAt(text, ROW, at); row && !isRule(row[0]); row = matchAt(text, ROW, at)) {
      for (const [column, cell] of row[0].slice(1).split('|').entries()) {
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
  const name = readHeading(cell.trim());
  return name && LOWEST_GRADE[name.kind].introduced;
}

/** The secret that a column's heading or a setting's name speaks of, if it ends in one. */
function readHeading(heading: string): Name | undefined {
  if (heading.length > LONGEST_HEADING) return undefined;
  return [...heading.matchAll(new RegExp(TELLING_WORD))]
    .map(({ 0: word, index }) => readName(heading, word, index))
    .findLast((each) => each?.isPlain && !/\w/.test(heading.slice(each.end).replace(/\(.*/, '')));
}

function findInCell(cell: string, lowestGrade: Grade | undefined): SecretSpan | undefined {
  if (lowestGrade === undefined) return undefined;
  const value = cell.trim().replace(/^(\*\*|["'`])(.*)\1$/, '$2');
  if (/\s/.test(value) || gradeValue(value.slice(0, LONGEST_JUDGED), true) < lowestGrade) return undefined;
  return [cell.indexOf(value), cell.indexOf(value) + value.length];
}
