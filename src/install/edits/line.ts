import { type ChangeOf, MARK, type TraceOf } from '../change.ts';
import type { Draft } from '../draft.ts';
import { detectLineEnd, openShared, restoreShared } from './shared-file.ts';

const COMMENT = `<!-- ${MARK} -->`;
const MARKED_LINE = new RegExp(`^.*${COMMENT}.*(?:\r?\n)?`, 'm');

/** Ends a Markdown file with one marked line, unless it has one. */
export function applyLine(
  draft: Draft,
  change: ChangeOf<'line'>,
  earlier?: TraceOf<'line'>,
): TraceOf<'line'> | undefined {
  const { path, purpose } = change;
  const line = `${change.line} ${COMMENT}`;
  if (earlier && draft.readText(path)?.includes(line)) return earlier;
  if (earlier) revertLine(draft, earlier);
  const { text, blank } = openShared(draft, path);
  if (text.includes(COMMENT)) return undefined;
  const added = (text === '' || text.endsWith('\n') ? '' : detectLineEnd(text)) + line + detectLineEnd(text);
  draft.write(path, text + added);
  return { kind: 'line', path, purpose, added, blank };
}

/** Takes the marked line out, wherever it now stands. */
export function revertLine(draft: Draft, trace: TraceOf<'line'>): void {
  const text = draft.readText(trace.path);
  if (!text?.includes(COMMENT)) return;
  restoreShared(
    draft,
    trace,
    text.endsWith(trace.added) ? text.slice(0, -trace.added.length) : text.replace(MARKED_LINE, ''),
  );
}
