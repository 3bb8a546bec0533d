// History can be narrowed to one passage. Saved memories always stay whole.
import type { Span } from '../text/fill.ts';
import { bestPassage, findPassage } from '../text/passage.ts';
import { clip, createSpotFinder, type Sought, sliceWhole } from '../text/snippet.ts';
import { protocolError } from './request.ts';
import type { Report, SelectedMemory } from './types.ts';

/** Every host passes a command's output of this many bytes on whole. */
export const REPORT_BYTES = 9000;
/** History is never narrowed below this many characters to make room for notes. */
const SHORTEST_PASSAGE = 400;
const STEP = 0.85;

function narrowToSpan(memory: SelectedMemory, { start, end }: Span): SelectedMemory {
  const { content, passage } = memory;
  if (end - start >= content.trimEnd().length) return memory;
  const before = passage?.start ?? 0;
  const place = { start: before + start, end: before + end, of: passage?.of ?? content.length };
  return { ...memory, content: sliceWhole(content, start, end), passage: place };
}

/** A pick, narrowed to the sentences that the worker quoted. */
export function narrowToQuotation(memory: SelectedMemory, quotation: string | undefined): SelectedMemory {
  if (!quotation?.trim() || memory.kind === 'memory') return memory;
  const span = findPassage(memory.content, quotation);
  if (span) return narrowToSpan(memory, span);
  const advice = 'Copy its first and last words from that memory as "first words … last words", or leave passage out.';
  throw protocolError(`The passage "${clip(quotation, 80)}" is not in ${memory.id}. ${advice}`, { id: memory.id });
}

/** A report within `REPORT_BYTES`: its longest history is narrowed to what matches best. Else it says that it is long. */
export function fitReport(report: Report, searches: Sought[], sizeOf: (report: Report) => number): Report {
  const isHistory = ({ kind }: SelectedMemory): boolean => kind !== 'memory';
  const findSpots = createSpotFinder(searches);
  const narrowAll = (size: number): SelectedMemory[] =>
    report.memories.map((memory) =>
      isHistory(memory) ? narrowToSpan(memory, bestPassage(memory.content, findSpots(memory.content), size)) : memory,
    );
  let fitted = report;
  let size = Math.max(0, ...report.memories.filter(isHistory).map(({ content }) => content.length));
  const least = report.memories.every(isHistory) ? 1 : SHORTEST_PASSAGE;
  while (sizeOf(fitted) >= REPORT_BYTES && size > least) {
    size = Math.max(least, Math.floor(size * STEP));
    fitted = { ...report, memories: narrowAll(size) };
  }
  if (sizeOf(fitted) < REPORT_BYTES) return fitted;
  const message = `This report is over ${REPORT_BYTES} bytes, as saved memories stay whole. If its last line is missing, the host cut it.`;
  return { ...fitted, warnings: [...fitted.warnings, { code: 'long_report', message }] };
}
