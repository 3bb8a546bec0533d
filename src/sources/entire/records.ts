import { type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { splitLines } from '../../readers/jsonl/lines.ts';
import { type LineCounts, skipLine } from '../../readers/jsonl/tally.ts';

/** The records of a transcript, each with its line. Whatever its name says, a blob can be one JSON document. */
export function* readRecords(blobs: Buffer[], tally?: LineCounts): Generator<[record: Fields, line: number]> {
  let line = 0;
  for (const bytes of blobs) {
    const document = /^\s*\{\r?\n/.test(bytes.toString('latin1', 0, 100)) && parseFields(bytes.toString());
    if (document) yield [document, ++line];
    for (const [text] of document ? [] : splitLines([{ bytes }])) {
      const record = parseFields(text ?? '');
      line++;
      if (record) yield [record, line];
      else if (tally) skipLine(tally, text, line);
    }
  }
}

/** The first answer that `pick` gives for a record. */
export function pickFromRecords<T>(blobs: Buffer[], pick: (record: Fields) => T | undefined): T | undefined {
  for (const [record] of readRecords(blobs)) {
    const picked = pick(record);
    if (picked !== undefined) return picked;
  }
  return undefined;
}
