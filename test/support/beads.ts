import { jsonl } from './scratch.ts';

export const beadsIssue = (id, fields) => ({
  id,
  title: 'Work',
  status: 'open',
  issue_type: 'task',
  updated_at: '2026-01-05T10:00:00.5+01:00',
  ...fields,
});

/** Writes an export of beads. */
export const beadsExport = (box, issues, folder = '.beads') => box.write({ [`${folder}/issues.jsonl`]: jsonl(issues) });
