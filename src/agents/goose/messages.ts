import { addToGroup } from '../../contract/groups.ts';
import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asInteger,
  asString,
  asTime,
  extractProse,
  type Fields,
  parseJson,
} from '../../readers/jsonl/fields.ts';
import { asText, type SqlRow } from '../../readers/sqlite/sql.ts';
import { brokenRowWarnings } from '../../sessions/database.ts';
import { BARE_PROMPT, refusalEvents, type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { readCheckedSession } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { callEvents, describeTool, resultEndingIn } from '../../sessions/tools.ts';
import type { Batch } from '../../sources/source.ts';

interface Message {
  /** The id of its part that has this text. A fork copies messages with their names and times. */
  id(text: string): string;
  role: unknown;
  time: number | undefined;
  /** Missing if its JSON is broken. */
  blocks: Fields[] | undefined;
  text: string;
  /** Goose wrote it for the model. */
  isHidden: boolean;
}

const EXIT_CODE = /\n*Command exited with code (-?\d+)$/;
const SLASH_COMMAND = /^\/[\w-]+$/;

/** One session, from its rows of `messages` in order. */
export function readMessages(path: string, facts: SessionFacts, title: unknown, rows: SqlRow[]): Batch {
  const messages = rows.map(toMessage);
  const batch = readCheckedSession(path, facts, [...toSteps(messages), { events: titleEvents(title) }]);
  const broken = messages.filter(({ blocks }) => !blocks).length;
  return { ...batch, warnings: [...(batch.warnings ?? []), ...brokenRowWarnings(broken, facts.id, path)] };
}

function toMessage([, name, role, created, content, metadata]: SqlRow): Message {
  const blocks = parseJson(asText(content));
  const { userVisible, turnContext } = asFields(parseJson(asText(metadata)));
  return {
    id: (text) => makeId('goose', asText(name), String(created), asText(role), text),
    role,
    time: asTime(created),
    blocks: Array.isArray(blocks) ? blocks.map(asFields) : undefined,
    text: extractProse(blocks),
    isHidden: userVisible === false || Boolean(turnContext),
  };
}

/** After a compaction's summary, Goose has the model say that it is one. */
const followsSummary = (message: Message | undefined): boolean =>
  message?.role === 'assistant' && message.isHidden && message.text.includes('summary');

function* toSteps(messages: Message[]): Generator<Step> {
  // A result can sort before its call, and some models give many calls one name.
  const results = new Map<unknown, Fields[]>();
  for (const { type, id, toolResult } of messages.flatMap(({ blocks = [] }) => blocks)) {
    if (type === 'toolResponse') addToGroup(results, id, asFields(toolResult));
  }
  let lastPrompt: string | undefined;
  for (const [at, { id, role, time, text, isHidden, blocks = [] }] of messages.entries()) {
    const before = messages[at - 1];
    if (isHidden) {
      if (followsSummary(messages[at + 1])) yield { events: [{ type: 'summary', id: id(text), text }], time };
    } else if (role === 'assistant') {
      // Goose itself answers a slash command.
      const isAnswer = before?.role === 'user' && SLASH_COMMAND.test(before.text);
      const calls = blocks.flatMap((block) => toolEvents(block, results, id(`call ${asString(block.id)}`)));
      yield { events: [{ type: 'reply', id: id(text), text: isAnswer ? '' : text }, ...calls], time };
    } else if (role !== 'user') yield { events: [{ type: 'unknown' }], time };
    // An automatic compaction says the last prompt again.
    else if (text && !(followsSummary(before) && text === lastPrompt)) {
      lastPrompt = text;
      yield { events: [SLASH_COMMAND.test(text) ? BARE_PROMPT : { type: 'prompt', id: id(text), text }], time };
    }
  }
}

function toolEvents({ type, id: call, toolCall }: Fields, results: Map<unknown, Fields[]>, id: string): SessionEvent[] {
  if (type !== 'toolRequest') return [];
  const { name, arguments: input } = asFields(asFields(toolCall).value);
  const tool = describeTool(name, input);
  const result = results.get(call)?.shift();
  // A subagent that runs in the background gives only a receipt.
  if (!tool || asFields(input).async === true) return [];
  return [...callEvents(id, call, tool), ...(result ? resultEvents(call, result) : [])];
}

function resultEvents(call: unknown, { status, value, error }: Fields): SessionEvent[] {
  const { content = asArray(value), structuredContent, isError } = asFields(value);
  const text = asString(error) ?? extractProse(content);
  if (text.startsWith('The user has declined to run this tool')) return refusalEvents(asString(call), undefined, '');
  const result = resultEndingIn(EXIT_CODE, call, text, isError === true || status === 'error');
  return [{ ...result, exitCode: asInteger(asFields(structuredContent).exit_code) ?? result.exitCode }];
}
