import { search } from '../../src/library.ts';
import { note, within } from './recall.ts';
import { scratch } from './scratch.ts';

/** A project whose notes are `{id: text}` or `{id: [fields, text]}`, and the way to search it. */
export function projectOf(notes) {
  const files = Object.entries(notes).map(([id, given], at) => {
    const [fields, body] = typeof given === 'string' ? [{}, given] : given;
    return [`.memory/${at}.md`, note(body, { id, ...fields })];
  });
  const box = scratch(Object.fromEntries(files));
  const ask = (query, keys = {}) => search({ query, ...keys }, within(box));
  const ids = async (query, keys) => (await ask(query, keys)).results.map(({ id }) => id);
  return { box, ask, ids };
}
