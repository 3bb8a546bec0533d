import { elementText, withoutElement } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, extractTexts } from '../../readers/jsonl/fields.ts';

const ADDED_ELEMENTS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
const MACHINE_OPENINGS = [
  '<local-command-',
  '<task-notification>',
  '<teammate-message',
  '<session-start-hook>',
  '<user-prompt-submit-hook>',
  '<system-reminder>',
  '<tick>',
  '<goal>',
  '<bash-stdout>',
  '<bash-stderr>',
  '[Request interrupted by user',
  'Stop hook feedback:',
  'Caveat: The messages below were generated',
];

/** What a person typed in a `user` message, without all that Claude Code put there. */
export function extractTypedInput(content: unknown): { type: 'user' | 'command'; text: string } {
  const text = extractTexts(content).map(typedPart).filter(Boolean).join('\n\n');
  if (text.startsWith('<bash-input>')) return { type: 'command', text: elementText(text, 'bash-input') ?? '' };
  return { type: 'user', text };
}

/** Whether a message with no typed words still comes from the person: a bare slash command, or pictures alone. */
export const isWordlessPrompt = (content: unknown): boolean =>
  asArray(content).some((block) => asFields(block).type === 'image') ||
  extractTexts(content).some((text) => isSlashCommand(withoutAdditions(text).trim()));

const isSlashCommand = (text: string): boolean => /^<command-(?:name|message)>/.test(text);

/** A text without the reminders and editor context that Claude Code adds to messages and tool results. */
export const withoutAdditions = (text: string): string =>
  text.includes('</') ? ADDED_ELEMENTS.reduce(withoutElement, text) : text;

function typedPart(block: string): string {
  const text = withoutAdditions(block).trim();
  if (MACHINE_OPENINGS.some((opening) => text.startsWith(opening))) return '';
  if (!isSlashCommand(text)) return text;
  const isRecall = elementText(text, 'command-name')?.endsWith('memory-recall');
  return isRecall ? '' : (elementText(text, 'command-args') ?? '');
}
