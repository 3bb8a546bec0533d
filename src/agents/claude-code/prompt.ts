import { elementText } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, extractTexts } from '../../readers/jsonl/fields.ts';
import { typedWords } from '../../sessions/typed-words.ts';

/** How a message from a teammate, a subagent or another session begins. A line may introduce it. */
export const FROM_AGENT =
  /^(?:[^\n]{0,100}:\s{1,4})?<(?:teammate|agent|cross-session)-message[ >]|^Another Claude session sent a message:\n/;

// What Claude Code says on the person's side in plain words, or in an element that a person might have pasted.
const NOTICES = [
  /<(?:local-command-|bash-std|task-notification>|tick>|goal>|system-reminder>(?![\s\S]*<\/system-reminder>))/,
  /\[(?:Request interrupted by user|Cross-session )/,
  /(?:\w+ hook (?:feedback|blocking error)|(?:\w+ o|O)peration (?:stopped|blocked) by hook):/,
  /Caveat: The messages below were generated/,
  /(?:Tool loaded\.|Unknown (?:skill|slash command): \S+)$/,
];
const NOTICE = new RegExp(`^(?:${NOTICES.map(({ source }) => source).join('|')})`);

/** What a person typed in a `user` message, without all that Claude Code put there. */
export function extractTypedInput(content: unknown): { type: 'user' | 'command'; text: string } {
  const blocks = extractTexts(content).map(withoutOpeningReminders);
  const command = blocks.find((block) => block.startsWith('<bash-input>'));
  if (command) return { type: 'command', text: elementText(command, 'bash-input') ?? '' };
  return { type: 'user', text: blocks.map(typedPart).filter(Boolean).join('\n\n') };
}

/** Whether a message with no typed words still comes from the person: a bare slash command, or pictures alone. */
export const isWordlessPrompt = (content: unknown): boolean =>
  asArray(content).some((block) => asFields(block).type === 'image') ||
  extractTexts(content).map(withoutOpeningReminders).some(isSlashCommand);

const isSlashCommand = (text: string): boolean => /^<command-(?:name|message)>/.test(text);

const withoutOpeningReminders = (block: string): string =>
  block.replace(/^(?:\s*<system-reminder>[\s\S]*?<\/system-reminder>)+/, '').trim();

function typedPart(text: string): string {
  if (NOTICE.test(text) || FROM_AGENT.test(text)) return '';
  if (!isSlashCommand(text)) return typedWords(text);
  const isRecall = elementText(text, 'command-name')?.endsWith('memory-recall');
  return isRecall ? '' : (elementText(text, 'command-args') ?? '');
}
