import { messageOf } from '../contract/errors.ts';

const MOST_ALIASES = 50;

/** The value of a JSON or YAML text. Throws an `Error` whose one-line message says where the text is broken. */
export async function parseData(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // YAML is a superset of JSON, and its errors have line numbers. It is loaded only when it is needed.
  }
  const { parse } = await import('yaml');
  try {
    return parse(text.replace(/\r\n?/g, '\n'), { maxAliasCount: MOST_ALIASES, logLevel: 'error' });
  } catch (error) {
    throw new Error(messageOf(error).replace(/:?\n.*/s, ''));
  }
}
