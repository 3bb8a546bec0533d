import { makeId } from '../../readers/files.ts';
import { asArray, asString, asTime } from '../../readers/jsonl/fields.ts';
import type { Format } from '../../readers/jsonl/read.ts';
import type { Entry } from '../../sources/source.ts';

/** The format of dsh-memo's `notes.jsonl`. As in dsh-memo, case and outer spaces make no new note. */
export const notesFormat: Format = () => {
  const seen = new Set<string>();
  const entries: Entry[] = [];
  return {
    add(record, line) {
      const content = asString(record.text) ?? '';
      const key = content.trim().toLowerCase();
      if (!key || seen.has(key)) return;
      seen.add(key);
      const tags = asArray(record.tags).flatMap((tag) => asString(tag)?.trim() || []);
      const time = asTime(record.time);
      entries.push({
        id: makeId('dsh', 'note', key),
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
