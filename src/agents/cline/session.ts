// Cline's current format: the messages as the model saw them.
import { makeId } from '../../readers/files.ts';
import { withoutElement } from '../../readers/jsonl/elements.ts';
import {
  asArray,
  asFields,
  asString,
  asTime,
  extractProse,
  extractTexts,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, type Tool, type ToolResult, titleEvents } from '../../sessions/events.ts';
import { isUnknownContent, readCheckedSession, unknownFormatWarning } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { describeTool } from '../../sessions/tools.ts';
import type { Batch } from '../../sources/source.ts';

/** The JSON values of a session's files. */
type SessionFiles = Record<'manifest' | 'messages' | 'compaction', unknown>;

const INJECTED = /^(?:\[SYSTEM\]|\[cline-legacy-resume-warning|Warning: this is a legacy conversation)/;
const WRAPPING = /^<user_(?:input|command)\b[^>]{0,200}>|<\/user_(?:input|command)>$/g;
const EXIT_CODE = /^Command exited with code (-?\d+)/;
const REFUSAL = 'NOT a tool or system failure';

/** The turns of one session. */
export function readMessages(files: SessionFiles, facts: SessionFacts, path: string): Batch {
  const { agent = 'lead', messages } = asFields(files.messages);
  if (files.messages === undefined || agent !== 'lead') return { entries: [] };
  if (!Array.isArray(messages)) return { entries: [], warnings: [unknownFormatWarning(path)] };
  const { title, migratedFromLegacyTask, legacyTask } = asFields(asFields(files.manifest).metadata);
  // A migrated session opens with copies that have no time. Those turns are read from the task that they came from.
  const own = messages.map(asFields).filter(({ ts }) => ts || !(migratedFromLegacyTask || legacyTask));
  const steps = withSummaries(own, files.compaction).map((message, at): Step => {
    const id = (part: string): string => makeId('cline', asString(message.id) ?? `${facts.id}:${at}`, part);
    return { events: messageEvents(message, id), time: asTime(message.ts ?? asFields(message.metadata).generatedAt) };
  });
  return readCheckedSession(path, facts, [...steps, { events: titleEvents(title) }]);
}

// The compaction file holds the shortened conversation, of which only the summary is new.
function withSummaries(messages: Fields[], compaction: unknown): Fields[] {
  const all = [...messages];
  for (const message of asArray(asFields(compaction).messages).map(asFields)) {
    const { kind, generatedAt } = asFields(message.metadata);
    const after = all.findIndex(({ ts }) => Number(ts) > Number(generatedAt));
    if (kind === 'compaction_summary') all.splice(after < 0 ? all.length : after, 0, message);
  }
  return all;
}

function messageEvents({ role, content, metadata }: Fields, id: (part: string) => string): SessionEvent[] {
  const { kind, summary, userRunSpan, displayRole } = asFields(metadata);
  if (kind === 'compaction_summary') {
    const text = asString(summary) ?? extractProse(content);
    return [{ type: 'summary', id: makeId('cline', 'summary', text), text }];
  }
  if (isUnknownContent(content)) return [{ type: 'unknown' }];
  const blocks = asArray(content).map(asFields);
  if (role === 'assistant') {
    const calls = blocks.filter(({ type }) => type === 'tool_use').flatMap((block) => callEvents(block, id));
    return [{ type: 'reply', id: id('reply'), text: extractProse(content) }, ...calls];
  }
  const results = blocks.filter(({ type }) => type === 'tool_result').flatMap(resultEvents);
  if (role !== 'user' && results.length === 0) return [{ type: 'unknown' }];
  const typed = extractTexts(content)
    .map((text) => withoutElement(text, 'mode_notice').trim().replace(WRAPPING, ''))
    .filter((text) => !INJECTED.test(text));
  const isPrompt = role === 'user' && typed.length > 0 && userRunSpan !== 0 && displayRole !== 'system';
  return isPrompt ? [...results, { type: 'prompt', id: id('prompt'), text: typed.join('\n\n') }] : results;
}

// One call can run several commands, and gets a list of results. So a call is named by its id and a place in that list.
function callEvents({ id: call, name, input }: Fields, id: (part: string) => string): SessionEvent[] {
  if (name === 'submit_and_exit')
    return [{ type: 'reply', id: id(`${call}`), text: extractProse(asFields(input).summary) }];
  const tools =
    name === 'run_commands' ? listCommands(input) : [describeTool(name === 'spawn_agent' ? 'agent' : name, input)];
  return tools.flatMap((tool, at) =>
    tool ? { type: 'call', id: id(`${call}:${at}`), call: `${call}:${at}`, tool } : [],
  );
}

// Cline accepts one command or a list, bare or in an object, each a text or a program with its arguments.
const listCommands = (input: unknown): Tool[] =>
  [asFields(input).commands ?? input].flat().map((each) => {
    const { command, cmd, args } = asFields(each);
    const words = [each, command, cmd, ...asArray(args)].flatMap((word) => asString(word) ?? []);
    return { kind: 'shell', command: words.join(' ') };
  });

const resultEvents = ({ tool_use_id, content, is_error }: Fields): SessionEvent[] =>
  [content].flat().map((each, at) => ({ type: 'result', call: `${tool_use_id}:${at}`, ...readResult(each, is_error) }));

function readResult(value: unknown, isError: unknown): Omit<ToolResult, 'type' | 'call'> {
  const { result, text: report, error, success } = asFields(typeof value === 'string' ? parseFields(value) : value);
  const said = asString(result ?? report) ?? asString(error) ?? (success === undefined ? asString(value) : '') ?? '';
  const text = said.replace(/^\[Command exited with code -?\d+\]\s*(?:\[stderr\]\n)?/, '');
  if (success !== false && !isError) return { text, exitCode: success ? 0 : undefined };
  const code = EXIT_CODE.exec(asString(error) ?? '')?.[1];
  return { text, exitCode: code ? Number(code) : undefined, outcome: text.includes(REFUSAL) ? 'refused' : 'failed' };
}
