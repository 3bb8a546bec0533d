// Cline's current format: the messages as the model saw them.
import { idOf } from '../../readers/files.ts';
import { withoutElement } from '../../readers/jsonl/elements.ts';
import {
  type Fields,
  fieldsOf,
  listOf,
  parseFields,
  proseOf,
  stringOf,
  textsOf,
  timeOf,
} from '../../readers/jsonl/fields.ts';
import type { Batch } from '../../readers/source.ts';
import { type SessionEvent, type Step, type Tool, type ToolResult, titleEvents } from '../../sessions/events.ts';
import { unknownFormatWarning } from '../../sessions/log.ts';
import { readSession, type SessionFacts } from '../../sessions/session.ts';
import { describeTool } from '../../sessions/tools.ts';

/** The JSON values of a session's files. */
export type SessionFiles = Record<'manifest' | 'messages' | 'compaction', unknown>;

const INJECTED = /^(?:\[SYSTEM\]|\[cline-legacy-resume-warning|Warning: this is a legacy conversation)/;
const WRAPPING = /^<user_(?:input|command)\b[^>]{0,200}>|<\/user_(?:input|command)>$/g;
const EXIT_CODE = /^Command exited with code (-?\d+)/;
const REFUSAL = 'NOT a tool or system failure';

/** The turns of one session. */
export function readMessages(files: SessionFiles, facts: SessionFacts, path: string): Batch {
  const { agent = 'lead', messages } = fieldsOf(files.messages);
  if (files.messages === undefined || agent !== 'lead') return { entries: [] };
  if (!Array.isArray(messages)) return { entries: [], warnings: [unknownFormatWarning(path)] };
  const { title, migratedFromLegacyTask, legacyTask } = fieldsOf(fieldsOf(files.manifest).metadata);
  // A migrated session opens with copies that have no time. Those turns are read from the task that they came from.
  const own = messages.map(fieldsOf).filter(({ ts }) => ts || !(migratedFromLegacyTask || legacyTask));
  const steps = withSummaries(own, files.compaction).map((message, at): Step => {
    const id = (part: string): string => idOf('cline', stringOf(message.id) ?? `${facts.id}:${at}`, part);
    return { events: messageEvents(message, id), time: timeOf(message.ts ?? fieldsOf(message.metadata).generatedAt) };
  });
  return readSession(facts, [...steps, { events: titleEvents(title) }]);
}

// The compaction file holds the shortened conversation, of which only the summary is new.
function withSummaries(messages: Fields[], compaction: unknown): Fields[] {
  const all = [...messages];
  for (const message of listOf(fieldsOf(compaction).messages).map(fieldsOf)) {
    const { kind, generatedAt } = fieldsOf(message.metadata);
    const after = all.findIndex(({ ts }) => Number(ts) > Number(generatedAt));
    if (kind === 'compaction_summary') all.splice(after < 0 ? all.length : after, 0, message);
  }
  return all;
}

function messageEvents({ role, content, metadata }: Fields, id: (part: string) => string): SessionEvent[] {
  const { kind, summary, userRunSpan, displayRole } = fieldsOf(metadata);
  if (kind === 'compaction_summary') {
    const text = stringOf(summary) ?? proseOf(content);
    return [{ type: 'summary', id: idOf('cline', 'summary', text), text }];
  }
  const blocks = listOf(content).map(fieldsOf);
  if (role === 'assistant') {
    const calls = blocks.filter(({ type }) => type === 'tool_use').flatMap((block) => callEvents(block, id));
    return [{ type: 'reply', id: id('reply'), text: proseOf(content) }, ...calls];
  }
  const results = blocks.filter(({ type }) => type === 'tool_result').flatMap(resultEvents);
  const typed = textsOf(content)
    .map((text) => withoutElement(text, 'mode_notice').trim().replace(WRAPPING, ''))
    .filter((text) => !INJECTED.test(text));
  const isPrompt = role === 'user' && typed.length > 0 && userRunSpan !== 0 && displayRole !== 'system';
  return isPrompt ? [...results, { type: 'prompt', id: id('prompt'), text: typed.join('\n\n') }] : results;
}

// One call can run several commands, and gets a list of results. So a call is named by its id and a place in that list.
function callEvents({ id: call, name, input }: Fields, id: (part: string) => string): SessionEvent[] {
  if (name === 'submit_and_exit') return [{ type: 'reply', id: id(`${call}`), text: proseOf(fieldsOf(input).summary) }];
  const tools =
    name === 'run_commands' ? listCommands(input) : [describeTool(name === 'spawn_agent' ? 'agent' : name, input)];
  return tools.flatMap((tool, at) =>
    tool ? { type: 'call', id: id(`${call}:${at}`), call: `${call}:${at}`, tool } : [],
  );
}

// Cline accepts one command or a list, bare or in an object, each a text or a program with its arguments.
const listCommands = (input: unknown): Tool[] =>
  [fieldsOf(input).commands ?? input].flat().map((each) => {
    const { command, cmd, args } = fieldsOf(each);
    const words = [each, command, cmd, ...listOf(args)].flatMap((word) => stringOf(word) ?? []);
    return { kind: 'shell', command: words.join(' ') };
  });

const resultEvents = ({ tool_use_id, content, is_error }: Fields): SessionEvent[] =>
  [content].flat().map((each, at) => ({ type: 'result', call: `${tool_use_id}:${at}`, ...readResult(each, is_error) }));

function readResult(value: unknown, isError: unknown): Omit<ToolResult, 'type' | 'call'> {
  const { result, text: report, error, success } = fieldsOf(typeof value === 'string' ? parseFields(value) : value);
  const said = stringOf(result ?? report) ?? stringOf(error) ?? (success === undefined ? stringOf(value) : '') ?? '';
  const text = said.replace(/^\[Command exited with code -?\d+\]\s*(?:\[stderr\]\n)?/, '');
  if (success !== false && !isError) return { text, exitCode: success ? 0 : undefined };
  const code = EXIT_CODE.exec(stringOf(error) ?? '')?.[1];
  return { text, exitCode: code ? Number(code) : undefined, outcome: text.includes(REFUSAL) ? 'refused' : 'failed' };
}
