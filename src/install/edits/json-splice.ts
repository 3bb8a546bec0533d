// jsonc-parser's own `modify` reformats the neighbours of an edit and drops their comments, so it cannot be undone.
import { applyEdits, createScanner, type Edit, type Node } from 'jsonc-parser';

const nodeEnd = (node: Node): number => node.offset + node.length;

/** The white space before the closing bracket of a list or object. */
export function spaceBeforeClosing(text: string, container: Node): string {
  const inside = text.slice(container.offset, nodeEnd(container) - 1);
  return inside.slice(inside.trimEnd().length);
}

/** Adds a last member to a list or, with a `key`, to an object, in the layout of its neighbours. */
export function appendMember(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const gap = spaceBeforeClosing(text, container);
  const offset = nodeEnd(container) - 1 - gap.length;
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = (text.includes('\r\n') ? '\r\n' : '\n') + indentAt(text, container.offset);
  const member =
    last && !gap.includes('\n')
      ? ` ${label}${JSON.stringify(value)}`
      : `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', outer + step);

  if (!last) return applyEdits(text, [{ offset, length: gap.length, content: member + outer }]);
  if (commaAfter(text, last) !== undefined) return applyEdits(text, [{ offset, length: 0, content: `${member},` }]);
  return `${text.slice(0, nodeEnd(last))},${text.slice(nodeEnd(last), offset)}${member}${text.slice(offset)}`;
}

/** Takes a member out with its comma: the inverse of `appendMember`. An emptied container gets `gap` back. */
export function removeMember(text: string, member: Node, gap: string): string {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const rest = text.slice(nodeEnd(member), nodeEnd(container) - 1);
  const tight = text.slice(0, member.offset).trimEnd().length;
  const mayFollowComment = /\/\/.*$/.test(text.slice(container.offset, tight));
  if (!previous && !rest.trim() && (gap.includes('\n') || !mayFollowComment)) {
    return text.slice(0, tight) + gap + text.slice(nodeEnd(container) - 1);
  }
  // The line break before the member may end a comment, so it goes only if another follows.
  const keepsBreak = text.slice(tight, member.offset).includes('\n') && !/^,?[ \t]*\r?\n/.test(rest);
  const offset = keepsBreak ? member.offset : tight;
  const edits: Edit[] = [{ offset, length: nodeEnd(member) - offset, content: '' }];
  if (comma !== undefined) edits.push({ offset: comma, length: 1, content: '' });
  return applyEdits(text, edits);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(nodeEnd(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
