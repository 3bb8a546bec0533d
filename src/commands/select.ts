import * as z from 'zod/mini';
import { REPORT_CLOSING, REPORT_OPENING } from '../contract/marks.ts';
import type { RecallOptions } from '../project/environment.ts';
import { buildReport } from '../protocol/report.ts';
import { parseRequest, requestSchema } from '../protocol/request.ts';
import type { RecallRequest, Report } from '../protocol/types.ts';
import { withSearcher } from '../search/searcher.ts';
import { oneLine } from '../text/display.ts';
import type { Command } from './command.ts';
import {
  EVIDENCE_LINE,
  formatRanks,
  memoryLines,
  paragraphs,
  problemLines,
  searchLine,
  sourcesLine,
} from './format.ts';
import { readStepRequest, STEP_INPUT } from './request-input.ts';

/** @internal */
export const selectCommand: Command<RecallRequest, Report> = {
  ...STEP_INPUT,
  name: 'select',
  summary: 'step 3: write the report of at most 5 memories',
  readInput: readStepRequest,
  tool: {
    description: 'Step 3. Send the same request with 0 to 5 candidates under "select". Hand back the report unchanged.',
    schema: z.required(requestSchema, { select: true }),
  },
  run: select,
  text: reportText,
};

/** Step 3: the report. Stores that fail by now are in its `errors`; they do not cost the report. */
export async function select(input: RecallRequest, options: RecallOptions = {}): Promise<Report> {
  const request = parseRequest(input, 'select');
  const sizeOf = (report: Report): number => Buffer.byteLength(`${reportText(report)}\n`);
  return withSearcher(options, (searcher) => buildReport(searcher, request, sizeOf));
}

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
