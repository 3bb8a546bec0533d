import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { readJsonl } from '../../readers/jsonl/read.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import type { Batch, Entry } from '../source.ts';

/** Records with which beads and its agents run themselves. */
const MACHINERY = /^(?:message|agent|role|rig|event|gate|molecule|convoy|merge-request)$/;

/** One memory for each issue of an export, and for each note of `bd remember`. `deletions` list deleted issues. */
export function* readIssues(path: string, deletions: string[]): Generator<Batch> {
  const deleted = new Set(deletions.flatMap((each) => readRecords(each).records.map(([{ id }]) => id)));
  const { records, warnings = [] } = readRecords(path);
  // A merge can leave two lines for one issue.
  const latest = new Map<string, [Fields, number]>();
  for (const [record, line] of records.sort(([a], [b]) => (asTime(a.updated_at) ?? 0) - (asTime(b.updated_at) ?? 0))) {
    const name = asString(record._type === 'memory' ? record.key : record.id);
    if (name) latest.set(makeId('beads', name), [record, line]);
  }
  if (records.length > 0 && latest.size === 0) warnings.push(unknownFormatWarning(path));
  const entries = [...latest]
    .filter(([, [record]]) => isKept(record) && !deleted.has(record.id))
    .map(([id, [record, line]]): Entry => ({ id, kind: 'memory', scope: 'project', line, ...describe(record) }))
    .filter(({ content }) => content);
  yield { entries: entries.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)), warnings };
}

function readRecords(path: string): Pick<Batch, 'warnings'> & { records: [Fields, number][] } {
  const records: [Fields, number][] = [];
  const batches = readJsonl(path, () => ({
    add: (record, line) => void records.push([record, line]),
    take: () => ({ entries: [] }),
  }));
  return { records, warnings: [...batches].at(-1)?.warnings };
}

function isKept({ _type = 'issue', id, status, issue_type, ephemeral, wisp, is_template }: Fields): boolean {
  if (_type !== 'issue') return _type === 'memory';
  const isPassing = ephemeral === true || wisp === true || /-(?:wisp|eph)-/.test(asString(id) ?? '');
  return !isPassing && status !== 'tombstone' && is_template !== true && !MACHINERY.test(asString(issue_type) ?? '');
}

function describe(record: Fields): Omit<Entry, 'id' | 'kind' | 'scope'> {
  const text = (key: string): string => asString(record[key])?.trim() ?? '';
  if (record._type === 'memory') return { type: 'fact', title: text('key'), content: text('value') };
  const section = (heading: string, body: unknown): string => (asString(body) ? `## ${heading}\n\n${body}` : '');
  const reason = text('close_reason');
  // Closed does not mean done, so the reason leads. With none given, beads writes the word alone.
  const parts = [
    reason && reason !== 'Closed' ? `Closed: ${reason}` : '',
    text('description'),
    section('Design', text('design')),
    section('Acceptance criteria', text('acceptance_criteria')),
    section('Notes', text('notes')),
    ...asArray(record.comments).map((comment) => section('Comment', asFields(comment).text)),
  ];
  const isDecision = record.issue_type === 'decision';
  const supersededBy = findSuccessors(record).map((id) => ({ to: makeId('beads', id) }));
  return {
    type: isDecision ? 'decision' : 'issue',
    role: isDecision ? 'saved' : 'document',
    title: `${text('title')} (${[text('id'), text('status')].filter(Boolean).join(', ')})`,
    content: parts.filter(Boolean).join('\n\n') || text('title'),
    tags: asArray(record.labels).flatMap((label) => asString(label) ?? []),
    time: asTime(record.updated_at ?? record.created_at),
    succession: supersededBy.length > 0 ? { supersededBy } : undefined,
  };
}

// A link of either type leads from the old issue to the one that takes its place.
function findSuccessors({ superseded_by, duplicate_of, dependencies }: Fields): string[] {
  const links = asArray(dependencies)
    .map(asFields)
    .filter(({ type }) => type === 'supersedes' || type === 'duplicates');
  return [superseded_by, duplicate_of, ...links.map((link) => link.depends_on_id)].flatMap((id) => asString(id) ?? []);
}
