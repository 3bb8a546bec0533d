import { readJsonl } from '../../src/readers/jsonl/read.ts';
import { CannotResume } from '../../src/sources/source.ts';

/** A format in which each record's `text` is a turn, and its `title` the session's title. */
export function echoFormat() {
  const entries = [];
  let last = [];
  const titles = [];
  return {
    add(record, line) {
      entries.push(...last);
      last = typeof record.text === 'string' ? [{ content: record.text, line }] : [];
      if (record.title) titles.push(record.title);
      return {};
    },
    take: (isLast) => ({ entries: entries.splice(0), title: titles.at(-1), provisional: isLast ? last : [] }),
  };
}

/** Reads a file as the index does: on top of an `earlier` result, and through a cursor that was stored as JSON. */
export async function readAll(path, format = echoFormat, earlier = undefined) {
  const result = { final: [], ...structuredClone(earlier), batches: [] };
  try {
    for await (const batch of readJsonl(path, format, earlier?.cursor)) {
      const { entries, provisional = [], cursor, ...facts } = batch;
      result.batches.push(batch);
      result.final = result.final.concat(entries);
      result.entries = result.final.concat(provisional);
      result.cursor = cursor && JSON.parse(JSON.stringify(cursor));
      for (const [name, value] of Object.entries(facts)) if (value !== undefined) result[name] = value;
    }
  } catch (error) {
    if (error instanceof CannotResume) return readAll(path, format);
    throw error;
  }
  return result;
}

export const contents = ({ entries }) => entries.map(({ content }) => content);

/** Each entry as `type: content`. */
export const turns = ({ entries }) => entries.map(({ type, content }) => `${type}: ${content}`);
