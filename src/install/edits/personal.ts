import { type Document, isMap, isNode, parseDocument } from 'yaml';
import type { ChangeOf } from '../change.ts';
import { type Draft, unusableFileError } from '../draft.ts';
import type { TraceOf } from '../receipt.ts';
import { detectLineEnd, openShared, restoreShared } from './text.ts';

const SETTING = 'personal: true';

type Personal = TraceOf<'personal'>;

/** Sets `personal: true` in the user's settings. The text is spliced, as printing the document would reformat it. */
export function applyPersonal(
  draft: Draft,
  { path, purpose }: ChangeOf<'personal'>,
  earlier?: Personal,
): Personal | undefined {
  const { text, blank } = openShared(draft, path);
  const document = parse(text, path);
  if (document.get('personal') === true) return earlier;
  const range = valueRange(document);
  const [start, end, added] = range
    ? [...range, range[0] === range[1] ? ' true ' : 'true']
    : planInsertion(text, document);
  const edited = text.slice(0, start) + added + text.slice(end);
  if (!isOn(edited)) throw unusableFileError(path, `its layout leaves no place for "${SETTING}", so add that by hand`);
  draft.write(path, edited);
  return { kind: 'personal', path, purpose, added, blank, replaced: range && text.slice(start, end) };
}

/** Puts the setting back as it was, unless the user has changed it since. */
export function revertPersonal(draft: Draft, trace: Personal): void {
  const text = draft.readText(trace.path) ?? '';
  const document = parse(text, trace.path);
  const range = valueRange(document);
  if (!range || document.get('personal') !== true) return;
  const { added, replaced } = trace;
  const start = range[0] - added.indexOf('true');
  const rest = text.slice(start + added.length);
  // A line break that was added before the setting stays if more lines now follow.
  if (text.startsWith(added, start) && !(/^\r?\n/.test(added) && rest)) {
    restoreShared(draft, trace, text.slice(0, start) + (replaced ?? '') + rest);
    return;
  }
  document.delete('personal');
  draft.write(trace.path, document.toString());
}

function parse(text: string, path: string): Document {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw unusableFileError(path, `it is not valid YAML (${error.code} on line ${error.linePos?.[0].line})`);
  if (document.toJS() !== null && !isMap(document.contents)) throw unusableFileError(path, 'it is not a YAML mapping');
  return document;
}

function isOn(text: string): boolean {
  const document = parseDocument(text);
  return document.errors.length === 0 && document.get('personal') === true;
}

function valueRange(document: Document): [number, number] | undefined {
  const value = document.get('personal', true);
  return isNode(value) && value.range ? [value.range[0], value.range[1]] : undefined;
}

// First inside braces; otherwise on a last line.
function planInsertion(text: string, { contents }: Document): [number, number, string] {
  if (isMap(contents) && contents.flow && contents.range) {
    return [contents.range[0] + 1, contents.range[0] + 1, `${SETTING}, `];
  }
  const opening = text === '' || text.endsWith('\n') ? '' : detectLineEnd(text);
  return [text.length, text.length, opening + SETTING + detectLineEnd(text)];
}
