import { asFields, asString, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import { extractCommand, extractWorkdir, LOADS_SKILL } from './command.ts';
import { isInjected, isMarkup, stripCitations, stripEditorContext } from './speech.ts';

/** Something said or run, as one of a rollout's two streams has it. */
export interface Utterance {
  type: 'user' | 'assistant' | 'command';
  text: string;
  /** The id of a command's tool call. */
  call?: string;
  directory?: string | undefined;
}

/** What a `response_item` holds: the stream that the model saw. */
export function itemUtterances(item: Fields): Utterance[] {
  if (item.type !== 'message') return commandUtterances(item);
  const texts = extractTexts(item.content);
  if (item.role === 'assistant') return assistantUtterances(texts);
  return item.role === 'user' ? userUtterances(texts.filter((text) => !isMarkup(text))) : [];
}

/** What an `event_msg` holds: the stream that the person saw. */
export function eventUtterances(event: Fields): Utterance[] {
  if (event.type === 'user_message') return userUtterances(extractTexts(event.message));
  if (event.type === 'agent_message') return assistantUtterances(extractTexts(event.message));
  if (event.type !== 'item_completed') return [];
  const item = asFields(event.item);
  const texts = extractTexts(item.content);
  // A prompt of pictures alone has no text, and still counts as a turn in a rollback.
  if (item.type === 'UserMessage') return userUtterances(texts.length > 0 ? texts : ['']);
  return item.type === 'AgentMessage' ? assistantUtterances(texts) : commandUtterances(item);
}

function userUtterances(parts: string[]): Utterance[] {
  const typed = parts.filter((part) => !isInjected(part));
  return typed.length > 0 ? [{ type: 'user', text: stripEditorContext(typed.join('\n\n')) }] : [];
}

const assistantUtterances = (parts: string[]): Utterance[] =>
  parts.map((part) => ({ type: 'assistant', text: stripCitations(part) }));

function commandUtterances(item: Fields): Utterance[] {
  const text = extractCommand(item);
  if (!text || text.startsWith('apply_patch') || LOADS_SKILL.test(text)) return [];
  return [
    { type: 'command', text, call: asString(item.call_id) ?? asString(item.id), directory: extractWorkdir(item) },
  ];
}
