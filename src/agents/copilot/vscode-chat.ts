import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asInteger, asString, asTime, type Fields, isFields } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, type Tool, titleEvents } from '../../sessions/events.ts';
import type { Replay } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

type Container = Record<string | number, unknown>;

const [WHOLE, SET, APPEND, DELETE] = [0, 1, 2, 3];

/** A chat in VS Code: one object, which a `.json` file holds whole and a `.jsonl` file as a series of changes. */
export class VscodeChatReplay implements Replay {
  private chat: Fields = {};
  /** The line of the log that added each request. */
  private readonly lines = new WeakMap<object, number>();

  apply(record: Fields, line: number): boolean {
    const { kind, k: keys } = record;
    if (kind === WHOLE || 'requests' in record) this.chat = { ...(kind === WHOLE ? asFields(record.v) : record) };
    else if ((kind === SET || kind === APPEND || kind === DELETE) && Array.isArray(keys))
      applyChange(this.chat, keys, record);
    else return false;
    if (asArray(keys).length <= 2) {
      for (const request of asArray(this.chat.requests).filter(isFields))
        this.lines.set(request, this.lines.get(request) ?? line);
    }
    return true;
  }

  *steps(): Generator<Step & { line?: number }> {
    yield { events: Array.isArray(this.chat.requests) ? titleEvents(this.chat.customTitle) : [{ type: 'unknown' }] };
    const created = asTime(this.chat.creationDate);
    for (const request of asArray(this.chat.requests).filter(isFields)) {
      // An undone request stays in the file until the next one is sent.
      const undone = request.shouldBeRemovedOnSend;
      if (request.isHidden === true || (undone && !asFields(undone).afterUndoStop)) continue;
      const [time, line] = [asTime(request.timestamp) ?? created, this.lines.get(request)];
      // A compaction's position must lie after the turns that it sums up.
      for (const event of requestEvents(request)) yield { events: [event], time, line };
    }
  }
}

// Only own properties are followed and `__proto__` is never set, so a change stays inside the chat.
function applyChange(chat: Fields, keys: unknown[], { kind, v: value, i: length }: Fields): void {
  let parent: unknown = chat;
  const path = keys.filter((key) => typeof key === 'string' || typeof key === 'number');
  const key = path.pop();
  if (key === undefined || path.length < keys.length - 1) return;
  for (const step of path) parent = canHoldKey(parent, step) && Object.hasOwn(parent, step) ? parent[step] : undefined;
  if (!canHoldKey(parent, key)) return;
  if (kind !== APPEND) {
    parent[key] = kind === SET ? value : undefined;
    return;
  }
  const list = Array.isArray(parent[key]) ? parent[key] : [];
  if (typeof length === 'number') list.splice(length);
  for (const item of asArray(value)) list.push(item);
  parent[key] = list;
}

function canHoldKey(parent: unknown, key: string | number): parent is Container {
  if (Array.isArray(parent))
    return typeof key === 'number' && Number.isInteger(key) && key >= 0 && key <= parent.length;
  return isFields(parent) && typeof key === 'string' && key !== '__proto__';
}

// What one request of a chat in VS Code says: the prompt, and the parts of the response in order.

const [DENIED, SKIPPED] = [0, 5];
const FENCE = /^\s*`{3,}\w*\s*$/;
/** Parts that can stand in the middle of a sentence without ending it. */
const INVISIBLE = new Set<unknown>(['codeblockUri', 'undoStop']);

function requestEvents(request: Fields): SessionEvent[] {
  const { message, confirmation, isSystemInitiated, result } = request;
  const typed = asString(asFields(message).text ?? message) ?? '';
  const key = asString(request.requestId) ?? `${request.timestamp} ${typed}`;
  const id = (part: string | number): string => makeId('copilot', key, part);
  // A button such as "Continue" sends a request of its own, which carries on the same exchange.
  const events: SessionEvent[] =
    confirmation || isSystemInitiated ? [] : [{ type: 'prompt', id: id('prompt'), text: typed }];
  const summary = asString(asFields(asFields(asFields(result).metadata).summary).text);
  if (summary) events.push({ type: 'summary', id: id('summary'), text: summary });

  const parts = asArray(request.response).map(asFields);
  // A call can be listed again once it has got further.
  const lastOfCall = new Map(parts.map((part) => [part.toolCallId, part]));
  let prose = '';
  for (const [at, part] of [...parts, asFields({ kind: 'end' })].entries()) {
    const text = extractPartText(part, parts[at + 1], parts[at - 1]);
    if (text !== undefined) {
      prose += text;
      continue;
    }
    if (prose.trim()) events.push({ type: 'reply', id: id(`before ${at}`), text: prose });
    prose = '';
    const isSuperseded = part.toolCallId && lastOfCall.get(part.toolCallId) !== part;
    if (!isSuperseded) events.push(...actionEvents(part, id(at)));
  }
  return events;
}

// A sentence is split around each file or symbol that it names. An edit is drawn as an empty block of code.
function extractPartText(
  { kind, value, inlineReference, name }: Fields,
  next?: Fields,
  previous?: Fields,
): string | undefined {
  if (INVISIBLE.has(kind)) return '';
  if (kind === 'inlineReference') {
    const reference = asFields(inlineReference);
    return (
      asString(name ?? reference.name) ??
      asString(asFields(reference.uri ?? reference).path)?.replace(/^.*\//s, '') ??
      ''
    );
  }
  if (kind !== undefined || typeof value !== 'string') return undefined;
  const isAroundEdit = [next, previous].some((part) => INVISIBLE.has(part?.kind) || isEdit(part?.kind));
  return isAroundEdit && FENCE.test(value) ? '' : value;
}

const isEdit = (kind: unknown): boolean => kind === 'textEditGroup' || kind === 'notebookEditGroup';

function actionEvents(part: Fields, id: string): SessionEvent[] {
  const call = (tool: Tool): SessionEvent => ({ type: 'call', id, call: id, tool });
  const result = (text: unknown): SessionEvent => ({ type: 'result', call: id, text: asString(text) ?? '' });
  if (isEdit(part.kind)) {
    const { fsPath, path } = asFields(part.uri);
    return [call({ kind: 'edit', paths: [asString(fsPath ?? path)?.replace(/^\/(?=[A-Za-z]:)/, '') ?? []].flat() })];
  }
  if (part.kind === 'questionCarousel') return [call({ kind: 'question', questions: [] }), result(formatAnswers(part))];
  if (part.kind !== 'toolInvocationSerialized' || part.subAgentInvocationId) return [];
  const details = asFields(part.toolSpecificData);
  const subagent = details.kind === 'subagent' && describeTool('subagent', details);
  if (subagent) return [call(subagent), result(details.result)];
  if (details.kind !== 'terminal') return [];
  const { userEdited, toolEdited, original = details.command } = asFields(details.commandLine);
  const { type = part.isConfirmed === false ? DENIED : undefined } = asFields(part.isConfirmed);
  return [
    call({ kind: 'shell', command: asString(userEdited ?? toolEdited ?? original) ?? '' }),
    {
      type: 'result',
      call: id,
      text: asString(asFields(details.terminalCommandOutput).text)?.replaceAll('\r\n', '\n') ?? '',
      exitCode: asInteger(asFields(details.terminalCommandState).exitCode),
      outcome: type === DENIED || type === SKIPPED ? 'refused' : undefined,
    },
  ];
}

function formatAnswers({ questions, data, autoReply }: Fields): string {
  if (autoReply === true) return '';
  const lines = asArray(questions)
    .map(asFields)
    .flatMap(({ id, title, message }) => {
      const answer = asFields(data)[asString(id) ?? ''];
      const { selectedValue, selectedValues, freeformValue } = asFields(
        isFields(answer) ? answer : { selectedValue: answer },
      );
      const chosen = [selectedValue, selectedValues, freeformValue].flat().flatMap((each) => asString(each) ?? []);
      const question = asString(asFields(message).value ?? message) ?? asString(title) ?? '';
      return chosen.length > 0 ? `${question}\n${chosen.join(', ')}` : [];
    });
  return lines.join('\n\n');
}
