// Edits to a JSON file of the user's, which keep its comments and layout. The text is spliced by hand:
// jsonc-parser's own `modify` reformats the neighbours of an edit and drops their comments, so it cannot be undone.
import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  createScanner,
  type Edit,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { ChangeOf, ListItem } from '../change.ts';
import { type Draft, unusableFileError } from '../draft.ts';
import type { Addition, TraceOf } from '../receipt.ts';
import { openShared, restoreShared } from './text.ts';

/** Adds to a JSON file the items that it lacks. */
export function applyJson(
  draft: Draft,
  change: ChangeOf<'json'>,
  earlier?: TraceOf<'json'>,
): TraceOf<'json'> | undefined {
  const { path, purpose, items, seed = '{}\n' } = change;
  if (earlier && isCurrent(draft, change, earlier)) return earlier;
  if (earlier) revertJson(draft, earlier);
  let { text, blank } = openShared(draft, path, seed);
  const additions: Addition[] = [];
  for (const wanted of items) {
    const root = parse(text, path);
    if (holds(root, wanted)) continue;
    const { keys, item } = wanted;
    const { node: container, depth } = findDeepest(root, keys);
    requireType(container, depth === keys.length ? 'array' : 'object', keys.slice(0, depth), path);
    additions.push({ keys, item, depth, gap: spaceBeforeClosing(text, container) });
    text = appendMember(
      text,
      container,
      depth === keys.length ? item : nest(keys.slice(depth + 1), [item]),
      keys[depth],
    );
  }
  if (additions.length === 0) return undefined;
  draft.write(path, text);
  return { kind: 'json', path, purpose, additions, seed, blank };
}

/** Takes the added items out again, with the lists and objects that were made for them and are now empty. */
export function revertJson(draft: Draft, trace: TraceOf<'json'>): void {
  let text = draft.readText(trace.path);
  if (!text?.trim()) return;
  for (const addition of trace.additions.toReversed()) {
    const root = parse(text, trace.path);
    let member = find(root, addition);
    for (let depth = addition.keys.length; member?.parent && depth > addition.depth; depth--) {
      if (!holdsOnly(text, member.parent, member)) break;
      // The list or object goes too, with the key that it is the value of.
      member = member.parent.parent;
    }
    if (member?.parent) text = removeMember(text, member.parent, member, addition.gap);
  }
  restoreShared(draft, trace, text, trace.seed);
}

/** Sets the setting that `keys` lead to. */
export function setValue(draft: Draft, path: string, keys: string[], value: number | string): void {
  const { text } = openShared(draft, path, '{}\n');
  const { node, depth } = findDeepest(parse(text, path), keys);
  if (depth < keys.length) {
    requireType(node, 'object', keys.slice(0, depth), path);
    draft.write(path, appendMember(text, node, nest(keys.slice(depth + 1), value), keys[depth]));
  } else {
    draft.write(path, text.slice(0, node.offset) + JSON.stringify(value) + text.slice(nodeEnd(node)));
  }
}

/** The items of the list that `keys` lead to, if there is one. */
export function listItems(draft: Draft, path: string, keys: string[]): unknown[] {
  return membersOf(parse(openShared(draft, path, '{}').text, path), keys).map(getNodeValue);
}

const nest = (keys: string[], value: unknown): unknown => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

function requireType(node: Node, type: 'array' | 'object', keys: string[], path: string): void {
  if (node.type !== type) throw unusableFileError(path, `${keys.join('.')} is not an ${type}`);
}

// Leaving a current file alone keeps the items in their places among any that the user has added since.
function isCurrent(draft: Draft, { path, items }: ChangeOf<'json'>, { additions }: TraceOf<'json'>): boolean {
  const root = parse(openShared(draft, path, '{}').text, path);
  const isWanted = ({ item }: Addition): boolean => items.some((wanted) => isSameValue(wanted.item, item));
  return additions.every(isWanted) && items.every((wanted) => holds(root, wanted));
}

function parse(text: string, path: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw unusableFileError(path, `it is not valid JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
  if (root?.type !== 'object') throw unusableFileError(path, 'it is not a JSON object');
  return root;
}

// The value that the keys lead to for as far as they are there, and how many are. Of a repeated key the last counts, as in JSON.parse.
function findDeepest(node: Node, keys: string[], depth = 0): { node: Node; depth: number } {
  const properties = node.type === 'object' && depth < keys.length ? node.children : undefined;
  const value = properties?.findLast(({ children }) => children?.[0]?.value === keys[depth])?.children?.[1];
  return value ? findDeepest(value, keys, depth + 1) : { node, depth };
}

function membersOf(root: Node, keys: string[]): Node[] {
  const { node, depth } = findDeepest(root, keys);
  return (depth === keys.length && node.type === 'array' && node.children) || [];
}

const find = (root: Node, { keys, item }: ListItem): Node | undefined =>
  membersOf(root, keys).find((member) => isSameValue(getNodeValue(member), item));

const hookCall = (item: unknown): string | undefined => /\S+\.mjs\S* \w+ --hook/.exec(JSON.stringify(item))?.[0];

// A hook that the user has edited, say to give it a time limit, stands for the installer's. Both would run.
function holds(root: Node, wanted: ListItem): boolean {
  const call = hookCall(wanted.item);
  if (!call) return find(root, wanted) !== undefined;
  return membersOf(root, wanted.keys).some((member) => JSON.stringify(getNodeValue(member)).includes(call));
}

// No other member, and no comment.
function holdsOnly(text: string, container: Node, member: Node): boolean {
  const before = text.slice(container.offset + 1, member.offset);
  const after = text.slice(member.offset + member.length, container.offset + container.length - 1);
  return /^[\s,]*$/.test(before + after);
}

// An agent that rewrites its settings may put the keys in another order. The clone gives the parser's objects a prototype.
export const isSameValue = (one: unknown, other: unknown): boolean =>
  isDeepStrictEqual(structuredClone(one), structuredClone(other));

const nodeEnd = (node: Node): number => node.offset + node.length;

/** The white space before the closing bracket of a list or object. */
function spaceBeforeClosing(text: string, container: Node): string {
  const inside = text.slice(container.offset, nodeEnd(container) - 1);
  return inside.slice(inside.trimEnd().length);
}

/** Adds a last member to a list or, with a `key`, to an object, in the layout of its neighbours. */
function appendMember(text: string, container: Node, value: unknown, key?: string): string {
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
function removeMember(text: string, container: Node, member: Node, gap: string): string {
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
