// Aider's history is Markdown in which the person's input, aider's notices and the model's replies take turns.

export interface HistoryBlock {
  /** `input` is what the person typed. */
  type: 'input' | 'notice' | 'reply';
  /** Without aider's prefix. */
  lines: string[];
  /** The number of its first line. */
  line: number;
}

const INPUT = /^####(?: |$)/;
const NOTICE = /^>(?: |$)/;

/**
 * The blocks of one session, whose first line has the number `firstLine`. The model may write a heading or a quotation
 * too, but only aider ends its lines with two spaces. Where an editor has trimmed those, the prefix alone decides.
 */
export function splitBlocks(lines: string[], firstLine: number): HistoryBlock[] {
  const isMarked = (text: string): boolean => text.endsWith('  ');
  const isTrimmed = !lines.some((text) => isMarked(text) && (INPUT.test(text) || NOTICE.test(text)));
  const blocks: HistoryBlock[] = [];
  let isInLongNotice = false;
  for (const [at, text] of lines.entries()) {
    const last = blocks.at(-1);
    const isOwn = isTrimmed || isMarked(text);
    // A reply always comes after a blank line.
    const followsAider = last !== undefined && last.type !== 'reply';
    if (isInLongNotice) isInLongNotice = !isOwn;
    else if (INPUT.test(text) && isOwn) add(blocks, 'input', text.slice('#### '.length).trimEnd(), firstLine + at);
    else if (NOTICE.test(text) && (isOwn || followsAider || text.startsWith('> Tokens: '))) {
      add(blocks, 'notice', text.slice('> '.length).trimEnd(), firstLine + at);
      // A notice of several lines has the prefix only on its first, and the two spaces only on its last.
      isInLongNotice = !isOwn;
    } else if (last?.type !== 'notice' || !text) add(blocks, 'reply', text, firstLine + at);
  }
  return blocks;
}

function add(blocks: HistoryBlock[], type: HistoryBlock['type'], text: string, line: number): void {
  const last = blocks.at(-1);
  if (last?.type === type) last.lines.push(text);
  else blocks.push({ type, lines: [text], line });
}

const FENCE = /^(?:`{3,}|<\/?(?:source|code|pre|codeblock|sourcecode)>)[\w+#-]*\s*$/;

/** The stretches of a reply that lie between its edits and its reasoning. `edited` has the files that aider changed. */
export function splitProse({ lines, line }: HistoryBlock, edited: Set<string>): { text: string; line: number }[] {
  const stretches: { text: string; line: number }[] = [];
  let start = 0;
  function keepUpTo(end: number): void {
    while (start < end && !lines[start]?.trim()) start++;
    if (start < end) stretches.push({ text: lines.slice(start, end).join('\n'), line: line + start });
  }
  for (let at = 0; at < lines.length; at++) {
    const omitted = findOmission(lines, at, edited);
    if (!omitted) continue;
    keepUpTo(omitted.start);
    at = omitted.inside;
    while (at < lines.length && !omitted.closing.test(lines[at] ?? '')) at++;
    if (!FENCE.test(lines[at] ?? '') && FENCE.test(lines[at + 1] ?? '')) at++;
    start = at + 1;
  }
  keepUpTo(lines.length);
  return stretches;
}

// What opens at this line: a search and replace, a unified diff, a whole file, or reasoning.
function findOmission(
  lines: string[],
  at: number,
  edited: Set<string>,
): { start: number; inside: number; closing: RegExp } | undefined {
  const [text = '', next = '', third = ''] = lines.slice(at, at + 3).map((each) => each.trimEnd());
  if (/^<{5,9} SEARCH/.test(text)) {
    // The file's name and the fence stand before it, in either order.
    const isLabel = (label = ''): boolean =>
      FENCE.test(label) || (!/\s/.test(label) && /[./]\w/.test(label)) || edited.has(label);
    let start = at;
    while (start > at - 2 && isLabel(lines[start - 1]?.trimEnd())) start--;
    return { start, inside: at, closing: /^>{5,9} REPLACE/ };
  }
  if (text === '```diff' && next.startsWith('--- ')) return { start: at, inside: at + 1, closing: FENCE };
  if (edited.has(text) && FENCE.test(next) && !third.startsWith('<<<<<')) {
    return { start: at, inside: at + 2, closing: FENCE };
  }
  return text.startsWith('<thinking-content-') ? { start: at, inside: at, closing: /<\/thinking-content-/ } : undefined;
}
