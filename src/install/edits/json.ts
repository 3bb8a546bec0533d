import { isDeepStrictEqual } from 'node:util';
import {
  getNodeValue,
  type Node,
  type ParseError,
  parse as parseLeniently,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { Addition, ChangeOf, ListItem, TraceOf } from '../change.ts';
import { type Draft, unusableFileError } from '../draft.ts';
import { appendMember, removeMember, spaceBeforeClosing } from './json-splice.ts';
import { openShared, restoreShared } from './shared-file.ts';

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
    if (find(root, wanted)) continue;
    const { keys, item } = wanted;
    const trail = findNodesAlongPath(root, keys);
    const depth = trail.length - 1;
    const container = trail[depth] as Node;
    const expected = depth === keys.length ? 'array' : 'object';
    if (container.type !== expected)
      throw unusableFileError(path, `${keys.slice(0, depth).join('.')} is not an ${expected}`);
    const nested = keys.slice(depth + 1).reduceRight<unknown>((inner, key) => ({ [key]: inner }), [item]);
    additions.push({ keys, item, depth, gap: spaceBeforeClosing(text, container) });
    text = appendMember(text, container, depth === keys.length ? item : nested, keys[depth]);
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
    if (!member) continue;
    for (const container of findNodesAlongPath(root, addition.keys)
      .slice(addition.depth + 1)
      .reverse()) {
      if (!holdsOnly(text, container, member)) break;
      member = container.parent as Node;
    }
    text = removeMember(text, member, addition.gap);
  }
  restoreShared(draft, trace, text, trace.seed);
}

/** The value of a top-level setting, if it is a number. */
export function readNumber(draft: Draft, path: string, key: string): number | undefined {
  const value: unknown = parseLeniently(draft.read(path)?.toString() ?? '')?.[key];
  return typeof value === 'number' ? value : undefined;
}

/** Sets a top-level setting to `least`, unless it is that high already. */
export function raiseNumber(draft: Draft, path: string, key: string, least: number): void {
  const { text } = openShared(draft, path, '{}\n');
  const root = parse(text, path);
  const [, old] = findNodesAlongPath(root, [key]);
  if (!old) draft.write(path, appendMember(text, root, least, key));
  else if (old.type !== 'number' || old.value < least) {
    draft.write(path, text.slice(0, old.offset) + least + text.slice(old.offset + old.length));
  }
}

// Leaving a current file alone keeps the items in their places among any that the user has added since.
function isCurrent(draft: Draft, { path, items }: ChangeOf<'json'>, { additions }: TraceOf<'json'>): boolean {
  const root = parse(openShared(draft, path, '{}').text, path);
  const isWanted = ({ item }: Addition): boolean => items.some((wanted) => isSameValue(wanted.item, item));
  return additions.every(isWanted) && items.every((wanted) => find(root, wanted));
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

// The root, then the value of each key for as long as there is one. Of a repeated key the last counts, as in JSON.parse.
function findNodesAlongPath(node: Node, [key, ...rest]: string[]): Node[] {
  const properties = node.type === 'object' && key !== undefined ? node.children : undefined;
  const value = properties?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  return value ? [node, ...findNodesAlongPath(value, rest)] : [node];
}

function find(root: Node, { keys, item }: ListItem): Node | undefined {
  const list = findNodesAlongPath(root, keys)[keys.length];
  return list?.type === 'array' ? list.children?.find((child) => isSameValue(getNodeValue(child), item)) : undefined;
}

// No other member, and no comment.
function holdsOnly(text: string, container: Node, member: Node): boolean {
  const before = text.slice(container.offset + 1, member.offset);
  const after = text.slice(member.offset + member.length, container.offset + container.length - 1);
  return /^[\s,]*$/.test(before + after);
}

// An agent that rewrites its settings may put the keys in another order. The clone gives the parser's objects a prototype.
const isSameValue = (one: unknown, other: unknown): boolean =>
  isDeepStrictEqual(structuredClone(one), structuredClone(other));
