// Agents, wrappers, editors and hooks put blocks of their own around a prompt. This tells those by their form.
import { withoutHookText } from './earlier-recalls.ts';
import { extractFailures } from './failure.ts';

/** An element of a prompt, written `<name>…</name>`, `<name/>` or `[NAME]…[/NAME]`. */
interface Block {
  name: string;
  attributes: string;
  content: string;
  start: number;
  end: number;
}

const OPENING_TAG = /<([a-z][\w:-]{0,60})(\s[^<>]{0,2000}?)?(\/?)>|\[([A-Z][A-Za-z_ -]{2,40})\]|^```/gm;
/** Each tag costs a search for its end, so only this many are looked at. */
const MOST_TAGS = 200;

/** The words with which programs name what they tell a model, as in `system_instruction` or `ide_selection`. */
const NAMES_CONTEXT =
  /(?:^|[_: -])(?:system|context|instructions?|reminder|notification|environment|ide|editor|hook|attachments?|skill)(?:$|[_: -])/i;
/** The names of an element into which a program puts the prompt itself. */
const NAMES_PROMPT = /^(?:user[_-](?:query|input|message|request|prompt)|channel)$/i;
const ADDRESSES_MODEL = /\b(?:You are|The user)\b/;
const HOLDS_HTML = /\b(?:class|className|style|v-\w+)=|<(?:div|span|p|a|li|ul|button|input|img|h\d|template)[\s>]/;
// Editors and desktop apps head their context in Markdown, and put the prompt under a last heading.
const REQUEST_HEADING = /^#[\s\S]*?\n## My request(?: for \w+)?:/;
const REFERENCED_FILES = /--- Content from referenced files ---.*/s;

/** What the person typed or pasted of a prompt. */
export function typedWords(prompt: string): string {
  const text = withoutAddedBlocks(withoutHookText(prompt).replace(REFERENCED_FILES, '')).trim();
  return text.replace(REQUEST_HEADING, '').trim();
}

function withoutAddedBlocks(text: string): string {
  const blocks = findBlocks(text);
  const between = [...blocks, { start: text.length }].map(({ start }, at) => text.slice(blocks[at - 1]?.end, start));
  const words = between.join(' ');
  const [first, last] = [between.findIndex((each) => each.trim()), between.findLastIndex((each) => each.trim())];
  const kept = blocks.map((block, at) => {
    const [before = '', after = ''] = between.slice(at, at + 2);
    const isAround = at < first || at >= last;
    const written = text.slice(block.start, block.end);
    if (isInSentence(block, before, after)) return before + written;
    if (isAround && NAMES_PROMPT.test(block.name)) return before + block.content;
    const isAdded = isContext(block) || (isAround && looksAdded(block, words));
    return isAdded ? before : before + written;
  });
  return kept.join('') + between.at(-1);
}

// The outermost elements that are closed, apart from those in fenced code.
function findBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const tags = new RegExp(OPENING_TAG);
  for (let tag = tags.exec(text), count = 0; tag && count < MOST_TAGS; tag = tags.exec(text), count++) {
    const [, element, attributes = '', isEmpty, bracketed] = tag;
    const name = element ?? bracketed;
    const closing = isEmpty ? '' : element ? `</${name}>` : name ? `[/${name}]` : '\n```';
    const end = text.indexOf(closing, tags.lastIndex);
    if (end < 0) continue;
    const content = text.slice(tags.lastIndex, end);
    tags.lastIndex = end + closing.length;
    if (name) blocks.push({ name, attributes, content, start: tag.index, end: tags.lastIndex });
  }
  return blocks;
}

// Words stand on both sides of it on its line, or run on from one side and it says too little to stand alone.
function isInSentence(block: Block, before: string, after: string): boolean {
  const { content } = block;
  const left = before.slice(before.lastIndexOf('\n') + 1);
  const [right = ''] = after.split('\n', 1);
  if (content.includes('\n')) return left.endsWith('`');
  if (left.trim() && right.trim()) return true;
  const runsOn = /^\s+\S|^[,.?]/.test(right) || (left.trim() !== '' && left.endsWith(' '));
  const standsAlone = /[.!]$/.test(content) || (isContext(block) && /[./]| \S+ /.test(content.slice(0, 200)));
  return runsOn && !standsAlone;
}

// Its name says that a program wrote it, or it is a file that was attached. Names such as `context:bean` are code.
const isContext = ({ name, attributes }: Block): boolean =>
  (NAMES_CONTEXT.test(name) && !name.startsWith('context:')) ||
  (name === 'file' && /\b(?:name|path)=/.test(attributes));

// Programs give their blocks names of several words, or speak to the model. What a person pastes is HTML or a
// failure, or they say something about it.
function looksAdded({ name, attributes, content }: Block, words: string): boolean {
  if (!/[_-]/.test(name) && !ADDRESSES_MODEL.test(content)) return false;
  const isSpokenOf = [name, name.replace(/[_-]/g, ' ')].some((each) => words.includes(each));
  const isPasted = name.includes('paste') || HOLDS_HTML.test(attributes + content) || holdsFailure(content);
  return !isSpokenOf && !isPasted;
}

export const holdsFailure = (text: string): boolean =>
  extractFailures({ text, hasFailed: false, onlyLooks: false }).length > 0;
