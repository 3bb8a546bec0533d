// History and documents can be narrowed to one passage. Notes always stay whole.
import type { Warning } from '../contract/memory.ts';
import type { Span } from '../text/fill.ts';
import { bestPassage, findPassage } from '../text/passage.ts';
import { clip, createSpotFinder, type Sought, sliceWhole } from '../text/snippet.ts';
import { REPLY_BYTES } from './fit.ts';
import { protocolError } from './request.ts';
import type { Report, SelectedMemory } from './types.ts';

/** History is never narrowed below this many characters to make room for notes. */
const SHORTEST_PASSAGE = 400;
const STEP = 0.85;

const PASSAGE_SHORTENED: Warning = {
  code: 'passage_shortened',
  message: `A passage that the worker chose was shortened to fit ${REPLY_BYTES} bytes. "recall get" gives a memory whole.`,
};
const LONG_REPORT: Warning = {
  code: 'long_report',
  message: `This report is over ${REPLY_BYTES} bytes, as saved memories stay whole. If its last line is missing, the host cut it.`,
};

function narrowToSpan(memory: SelectedMemory, { start, end }: Span): SelectedMemory {
  const { content, passage } = memory;
  if (end - start >= content.trimEnd().length) return memory;
  const before = passage?.start ?? 0;
  const place = { start: before + start, end: before + end, of: passage?.of ?? content.length };
  return { ...memory, content: sliceWhole(content, start, end), passage: place };
}

/** A document or a decision record is long and covers much. A note was saved to be read whole. */
export const isNote = ({ kind, source }: SelectedMemory): boolean =>
  kind === 'memory' && source !== 'docs' && source !== 'adr';

/** A pick, narrowed to the sentences that the worker quoted. */
export function narrowToQuotation(memory: SelectedMemory, quotation: string | undefined): SelectedMemory {
  if (!quotation?.trim() || isNote(memory)) return memory;
  const span = findPassage(memory.content, quotation);
  if (span) return narrowToSpan(memory, span);
  const advice =
    'Copy its first and last words from that memory as "first words ... last words", or leave passage out.';
  throw protocolError(`The passage "${clip(quotation, 80)}" is not in ${memory.id}. ${advice}`, { id: memory.id });
}

/**
 * A report within `REPLY_BYTES`: its longest history is narrowed to what matches best. What the worker `quoted`
 * is narrowed last, and with a warning. A report that stays too long says so.
 */
export function fitReport(
  report: Report,
  searches: Sought[],
  quoted: Set<string>,
  sizeOf: (report: Report) => number,
): Report {
  const findSpots = createSpotFinder(searches);
  const shrink = (whole: Report, canNarrow: (memory: SelectedMemory) => boolean, least: number): Report => {
    let fitted = whole;
    let size = Math.max(0, ...whole.memories.filter(canNarrow).map(({ content }) => content.length));
    while (sizeOf(fitted) >= REPLY_BYTES && size > least) {
      size = Math.max(least, Math.floor(size * STEP));
      const memories = whole.memories.map((memory) =>
        canNarrow(memory) ? narrowToSpan(memory, bestPassage(memory.content, findSpots(memory.content), size)) : memory,
      );
      fitted = { ...whole, memories };
    }
    return fitted;
  };
  const sparing = shrink(report, (memory) => isHistory(memory) && !quoted.has(memory.id), SHORTEST_PASSAGE);
  if (sizeOf(sparing) < REPLY_BYTES) return sparing;
  const least = report.memories.every(isHistory) ? 1 : SHORTEST_PASSAGE;
  const warned = shrink(withWarning(sparing, PASSAGE_SHORTENED), isHistory, least);
  const cutsChoice = report.memories.some(
    ({ id, content }, at) => quoted.has(id) && content !== warned.memories[at]?.content,
  );
  const fitted = cutsChoice ? warned : { ...warned, warnings: report.warnings };
  return sizeOf(fitted) < REPLY_BYTES ? fitted : withWarning(fitted, LONG_REPORT);
}

const isHistory = ({ kind }: SelectedMemory): boolean => kind !== 'memory';
const withWarning = (report: Report, warning: Warning): Report => ({
  ...report,
  warnings: [...report.warnings, warning],
});
