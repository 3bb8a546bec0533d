import { idOf } from '../../readers/files.ts';
import { listOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import type { Format } from '../../readers/jsonl/format.ts';
import type { Entry } from '../../readers/source.ts';

/** The format of dsh-memo's `notes.jsonl`. As in dsh-memo, case and outer spaces make no new note. */
export const notesFormat: Format = () => {
  const seen = new Set<string>();
  const entries: Entry[] = [];
  return {
    add(record, line) {
      const content = stringOf(record.text) ?? '';
      const key = content.trim().toLowerCase();
      if (!key || seen.has(key)) return;
      seen.add(key);
      const tags = listOf(record.tags).flatMap((tag) => stringOf(tag)?.trim() || []);
      const time = timeOf(record.time);
      entries.push({
        id: idOf('dsh', 'note', key),
        kind: 'memory',
        type: 'fact',
        scope: 'global',
        content,
        tags,
        time,
        line,
      });
    },
    take: () => ({ entries: entries.splice(0) }),
  };
};
