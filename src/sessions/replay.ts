// Some hosts log changes to a session, so no message is final until the last record is read.
import { readJsonFile } from '../readers/json-file.ts';
import { asFields, type Fields } from '../readers/jsonl/fields.ts';
import type { Format } from '../readers/jsonl/format.ts';
import { readJsonl } from '../readers/jsonl/read.ts';
import type { Batch } from '../sources/source.ts';
import type { Step } from './events.ts';
import { FormatCheck, readCheckedSession } from './format-check.ts';
import type { SessionFacts } from './session.ts';

/** Rebuilds one session from a log of changes, or from the one document that older versions of its host wrote. */
export interface Replay {
  /** Applies a record, and says whether it was understood. The line of a whole document is 0. */
  apply(record: Fields, line: number): boolean;
  steps(): Iterable<Step & { line?: number }>;
}

/** The JSONL format of a log of changes. It is always read from its start. */
export const replayedLog =
  (facts: SessionFacts, start: () => Replay): Format =>
  (path) => {
    const replay = start();
    const check = new FormatCheck();
    let hasKnownRecord = false;
    return {
      add(record, line) {
        if (replay.apply(record, line)) hasKnownRecord = true;
        else check.add(undefined);
      },
      take(isLast) {
        if (!isLast) return { entries: [] };
        return readCheckedSession(path, facts, hasKnownRecord ? [...replay.steps()] : [], check);
      },
    };
  };

/** Reads a session from a `.jsonl` log of changes or from a `.json` document. */
export async function* readReplayed(path: string, facts: SessionFacts, start: () => Replay): AsyncGenerator<Batch> {
  const format = replayedLog(facts, start);
  if (path.endsWith('.jsonl')) return yield* readJsonl(path, format);
  const [reader, document] = [format(path), readJsonFile(path)];
  if (document !== undefined) reader.add(asFields(document), 0);
  yield reader.take(true);
}
