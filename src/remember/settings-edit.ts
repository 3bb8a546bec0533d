// Changes `exclude_ids` in the text of a settings file, and leaves every other character as it is.
import { isMap, isScalar, isSeq, type Node, parseDocument } from 'yaml';

const spell = (id: string): string => (/^[a-z][\w.]*-[\w.~#-]+$/i.test(id) ? id : JSON.stringify(id));

/** The text with these ids added, and those that `isDropped` taken out. */
export function editExcludedIds(text: string, added: string[], isDropped: (id: string) => boolean): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const splice = (from: number, to: number, inserted: string): string =>
    text.slice(0, from) + inserted + text.slice(to);
  // A file that is JSON stays JSON.
  const asList = (ids: string[]): string => (isFlow ? JSON.stringify(ids) : `[${ids.map(spell).join(', ')}]`);
  const { contents } = parseDocument(text);
  const isFlow = isMap(contents) && !!contents.flow;
  const pairs = isMap(contents) ? contents.items : [];
  const pair = pairs.find(({ key }) => /^exclude[-_ ]ids$/i.test(String(key)));
  const [top = 0, end = text.length] = isMap(contents) ? contents.range : [];

  if (!pair) {
    if (added.length === 0) return text;
    if (isFlow) return splice(top + 1, top + 1, `"exclude_ids": ${asList(added)}${pairs.length ? ', ' : ''}`);
    const indent = /[ \t]*$/.exec(text.slice(0, top))?.[0];
    const gap = end === 0 || text[end - 1] === '\n' ? '' : newline;
    return splice(end, end, `${gap}${indent}exclude_ids: ${asList(added)}${newline}`);
  }
  const { key, value } = pair;
  const items = (isSeq(value) ? value.items : [value]).filter(
    (item) => isScalar(item) && item.value !== null,
  ) as Node[];
  const [from = 0, to = 0] = items.length > 0 || isSeq(value) ? (value?.range ?? []) : [];
  if (isSeq(value) && !value.flow) {
    const start = text.lastIndexOf('\n', from) + 1;
    const dash = text.slice(start, from + 2);
    const lineOf = ({ range }: Node): number => text.slice(start, range?.[0]).split('\n').length - 1;
    const dropped = items.filter((item) => isDropped(String(item))).map(lineOf);
    const lines = text.slice(start, to).trimEnd().split(/\r?\n/);
    const kept = [...lines.filter((_, at) => !dropped.includes(at)), ...added.map((id) => dash + spell(id))];
    return splice(start, start + text.slice(start, to).trimEnd().length, kept.join(newline));
  }
  const list = asList([...items.map(String).filter((id) => !isDropped(id)), ...added]);
  const afterColon = text.indexOf(':', key.range[1]) + 1;
  if (to > from) return splice(from, to, list);
  // The key has no value, or `null`.
  return splice(afterColon, isScalar(value) && value.source ? value.range[1] : afterColon, ` ${list}`);
}
