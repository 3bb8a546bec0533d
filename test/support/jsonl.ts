import { readJsonl } from '../../src/readers/jsonl/read.ts';

/** A format in which each record's `text` is a turn, and its `title` the session's title. */
export const echoFormat = {
  start: () => ({}),
  entriesOf: (record, line) => [typeof record.text === 'string' ? { content: record.text, line } : undefined],
  titleOf: (record) => (record.title ? { text: record.title, rank: 1 } : undefined),
};

/** Reads a file as the index does: on top of an `earlier` result, and through a cursor that was stored as JSON. */
export async function readAll(path, format = echoFormat, earlier = undefined) {
  const result = { entries: [], ...structuredClone(earlier), batches: [] };
  for await (const batch of readJsonl(path, format, earlier?.cursor)) {
    const { entries, cursor, ...facts } = batch;
    result.batches.push(batch);
    result.entries = result.entries.concat(entries);
    result.cursor = cursor && JSON.parse(JSON.stringify(cursor));
    for (const [name, value] of Object.entries(facts)) if (value !== undefined) result[name] = value;
  }
  return result;
}

export const contents = ({ entries }) => entries.map(({ content }) => content);

/** Each entry as `type: content`. */
export const turns = ({ entries }) => entries.map(({ type, content }) => `${type}: ${content}`);
