import { idOf } from '../../readers/files.ts';
import { type Fields, listOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import type { Format, Marks } from '../../readers/jsonl/format.ts';
import type { Entry } from '../../readers/source.ts';
import { shortHash } from '../../text/hash.ts';

interface State extends Marks {
  /** The hashes of the notes so far. As in dsh-memo, case and outer spaces make no new note. */
  seen: Record<string, 1>;
}

function entriesOf(record: Fields, line: number, state: State): Entry[] {
  const content = stringOf(record.text) ?? '';
  const key = content.trim().toLowerCase();
  const hash = shortHash(key);
  if (!key || state.seen[hash]) return [];
  state.seen[hash] = 1;
  const tags = listOf(record.tags).flatMap((tag) => stringOf(tag)?.trim() || []);
  const time = timeOf(record.time);
  return [{ id: idOf('dsh', 'note', key), kind: 'memory', type: 'fact', scope: 'global', content, tags, time, line }];
}

/** The format of dsh-memo's `notes.jsonl`. */
export const notesFormat = (): Format<State> => ({ start: () => ({ seen: {} }), entriesOf });
