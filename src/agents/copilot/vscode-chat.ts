import { asArray, asFields, asTime, type Fields, isFields } from '../../readers/jsonl/fields.ts';
import { type Step, titleEvents } from '../../sessions/events.ts';
import type { Replay } from '../../sessions/log.ts';
import { requestEvents } from './vscode-request.ts';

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
  for (const key of keys.slice(0, -1))
    parent = canHoldKey(parent, key) && Object.hasOwn(parent, key as string) ? parent[key as string] : undefined;
  const key = keys.at(-1) as string | number;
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

function canHoldKey(parent: unknown, key: unknown): parent is Container {
  if (Array.isArray(parent)) return Number.isInteger(key) && (key as number) >= 0 && (key as number) <= parent.length;
  return isFields(parent) && typeof key === 'string' && key !== '__proto__';
}
