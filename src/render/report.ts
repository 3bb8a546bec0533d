import { REPORT_CLOSING, REPORT_OPENING } from '../contract/marks.ts';
import type { Report } from '../protocol/types.ts';
import { oneLine } from '../text/display.ts';
import { EVIDENCE_LINE, memoryLines, paragraphs, problemLines, sourcesLine } from './memory.ts';
import { formatRanks, searchLine } from './round.ts';

const VERDICTS = {
  found: EVIDENCE_LINE,
  empty: 'No stored memory bears on the objective.',
  failed: 'Recall failed, so memory may exist that was not searched. This is not "nothing found".',
};

/** The report as the worker hands it back. */
export function reportText(report: Report): string {
  const { status, coverage, objective, searches, memories } = report;
  return paragraphs(
    [
      `${REPORT_OPENING} ${status}, coverage ${coverage}`,
      `Objective: ${oneLine(objective)}`,
      ...searches.map((search) => `Search ${searchLine(search)}`),
      sourcesLine(report),
      ...problemLines(report),
    ],
    [VERDICTS[status]],
    ...memories.map((memory, at) => [
      `## ${at + 1}. ${oneLine(memory.id)} (${memory.classification}; ${formatRanks(memory.matches)})`,
      `Reason: ${oneLine(memory.reason)}`,
      ...(memory.passage ? [`Passage: ${memory.content.length} of ${memory.passage.of} characters`] : []),
      ...memoryLines(memory),
    ]),
    [REPORT_CLOSING],
  );
}
