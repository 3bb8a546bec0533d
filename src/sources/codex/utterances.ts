import { type Fields, fieldsOf, stringOf, textsOf } from '../../readers/jsonl/fields.ts';
import { commandOf, LOADS_SKILL, workdirOf } from './command.ts';
import { isInjected, isMarkup, replyOf, requestOf } from './speech.ts';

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
  if (item.type !== 'message') return commands(item);
  const texts = textsOf(item.content);
  if (item.role === 'assistant') return replies(texts);
  return item.role === 'user' ? requests(texts.filter((text) => !isMarkup(text))) : [];
}

/** What an `event_msg` holds: the stream that the person saw. */
export function eventUtterances(event: Fields): Utterance[] {
  if (event.type === 'user_message') return requests(textsOf(event.message));
  if (event.type === 'agent_message') return replies(textsOf(event.message));
  if (event.type !== 'item_completed') return [];
  const item = fieldsOf(event.item);
  const texts = textsOf(item.content);
  // A prompt of pictures alone has no text, and still counts as a turn in a rollback.
  if (item.type === 'UserMessage') return requests(texts.length > 0 ? texts : ['']);
  return item.type === 'AgentMessage' ? replies(texts) : commands(item);
}

function requests(parts: string[]): Utterance[] {
  const typed = parts.filter((part) => !isInjected(part));
  return typed.length > 0 ? [{ type: 'user', text: requestOf(typed.join('\n\n')) }] : [];
}

const replies = (parts: string[]): Utterance[] => parts.map((part) => ({ type: 'assistant', text: replyOf(part) }));

function commands(item: Fields): Utterance[] {
  const text = commandOf(item);
  if (!text || text.startsWith('apply_patch') || LOADS_SKILL.test(text)) return [];
  return [{ type: 'command', text, call: stringOf(item.call_id) ?? stringOf(item.id), directory: workdirOf(item) }];
}
