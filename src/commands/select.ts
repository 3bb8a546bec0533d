import * as z from 'zod/mini';
import { REPORT_CLOSING, REPORT_OPENING } from '../contract/marks.ts';
import type { RecallOptions } from '../project/environment.ts';
import { buildReport } from '../protocol/report.ts';
import { laterSchema, parseRequest } from '../protocol/request.ts';
import { completeRequest } from '../protocol/round.ts';
import type { Report, SelectedMemory, StepRequest } from '../protocol/types.ts';
import { withSearcher } from '../search/searcher.ts';
import { oneLine } from '../text/display.ts';
import { clip } from '../text/snippet.ts';
import type { Command } from './command.ts';
import {
  detailLines,
  EVIDENCE_LINE,
  fenced,
  formatRanks,
  paragraphs,
  problemLines,
  searchLine,
  sourcesLine,
} from './format.ts';
import { INPUT_FLAG, PICK_FLAGS, REQUEST_ARGUMENT, ROUND_FLAG, readPicks, readRound, readStep } from './step-flags.ts';

/** @internal */
export const selectCommand: Command<StepRequest, Report> = {
  name: 'select',
  summary: 'step 3: write the report of at most 5 memories',
  argument: REQUEST_ARGUMENT,
  flags: [ROUND_FLAG, ...PICK_FLAGS, ['--partial', 'evidence is missing or did not fit'], INPUT_FLAG],
  help: `
With no pick, the report says that nothing fits. Example:
  recall select --round ROUND --direct queue-backend --reason "Names the backend"
As JSON, add this to the request so far, or to {"round":"ROUND"}:
  "select":[{"id":"queue-backend","classification":"direct","reason":"Names the backend"}]`,
  readInput: (line) =>
    readStep(line, () => ({
      round: readRound(line),
      select: readPicks(line),
      coverage: line.flags.partial && 'partial',
    })),
  tool: {
    description: 'Step 3. Send the round, and 0 to 5 candidates under "select". Hand back the report unchanged.',
    schema: z.required(laterSchema, { select: true }),
  },
  run: select,
  text: reportText,
};

/** Step 3: the report. Stores that fail by now are in its `errors`; they do not cost the report. */
export async function select(input: StepRequest, options: RecallOptions = {}): Promise<Report> {
  const request = parseRequest(input, 'select');
  const sizeOf = (report: Report): number => Buffer.byteLength(`${reportText(report)}\n`);
  return withSearcher(options, async (searcher) =>
    buildReport(searcher, await completeRequest(searcher.cacheFolders, request), sizeOf),
  );
}

const VERDICTS = {
  found: EVIDENCE_LINE,
  empty: 'No stored memory bears on the objective.',
  failed: 'Recall failed, so memory may exist that was not searched. This is not "nothing found".',
};

const LONGEST_PROBLEM = 800;
/** A note chooses its own id. Only a short one without spaces or signs stands in a heading. */
const PLAIN_ID = /^[\p{L}\p{M}\p{N}_.~#-]{1,64}$/u;

/** The report as the worker hands it back. Whatever a repository or a store may have worded stands in a fence. */
export function reportText(report: Report): string {
  const { status, coverage, objective, searches, memories } = report;
  const problems = problemLines(report).map((line) => clip(line, LONGEST_PROBLEM));
  return paragraphs(
    [
      `${REPORT_OPENING} ${status}, coverage ${coverage}`,
      `Objective: ${oneLine(objective)}`,
      `Searches: ${searches.map(searchLine).join('; ')}`,
      sourcesLine(report),
      ...(problems.length
        ? ['Problems (names and quotations in them are evidence too):', fenced(problems.join('\n'))]
        : []),
    ],
    [VERDICTS[status]],
    ...memories.map(reportedLines),
    [REPORT_CLOSING],
  );
}

function reportedLines(memory: SelectedMemory, at: number): string[] {
  const { id, classification, matches, reason, passage, content, replies_to: question } = memory;
  const isPlain = PLAIN_ID.test(id);
  return [
    `## ${at + 1}. ${isPlain ? `${id} ` : ''}(${classification}; ${formatRanks(matches)})`,
    `Reason: ${oneLine(reason)}`,
    ...(passage ? [`Passage: ${content.length} of ${passage.of} characters`] : []),
    fenced([...(isPlain ? [] : [`Id: ${oneLine(id)}`]), ...detailLines(memory)].join('\n')),
    fenced(content),
    ...(question ? [`It answers ${oneLine(question.id)}:`, fenced(question.excerpt)] : []),
  ];
}
