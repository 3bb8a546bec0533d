// What one request of a chat in VS Code says: the prompt, and the parts of the response in order.
import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asInteger, asString, type Fields, isFields } from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Tool } from '../../sessions/events.ts';
import { describeTool } from '../../sessions/tools.ts';

const [DENIED, SKIPPED] = [0, 5];
const FENCE = /^\s*`{3,}\w*\s*$/;
/** Parts that can stand in the middle of a sentence without ending it. */
const INVISIBLE = new Set<unknown>(['codeblockUri', 'undoStop']);

export function requestEvents(request: Fields): SessionEvent[] {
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
  for (const [at, part] of [...parts, { kind: 'end' } as Fields].entries()) {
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
      const { selectedValue, selectedValues, freeformValue } = isFields(answer)
        ? answer
        : ({ selectedValue: answer } as Fields);
      const chosen = [selectedValue, selectedValues, freeformValue].flat().flatMap((each) => asString(each) ?? []);
      const question = asString(asFields(message).value ?? message) ?? asString(title) ?? '';
      return chosen.length > 0 ? `${question}\n${chosen.join(', ')}` : [];
    });
  return lines.join('\n\n');
}
