import { messageOf } from '../contract/errors.ts';

const MOST_ALIASES = 50;
// The YAML parser's work grows faster than the text, and the JSON parser's does not.
const MOST_YAML_MARKS = 12_000;
const YAML_MARK = /[\n[\]{},*&!"']|\r(?!\n)|[-?:][ \t]/;

/** The value of a JSON or YAML text as people and models paste it. YAML that would take seconds is refused. */
export async function parseData(written: string): Promise<unknown> {
  try {
    return JSON.parse(written);
  } catch {
    const text = tidied(written);
    if (text.split(YAML_MARK, MOST_YAML_MARKS + 1).length <= MOST_YAML_MARKS) return parseTidy(text);
    throw new Error(`only valid JSON may hold more than ${MOST_YAML_MARKS} lines and punctuation marks`);
  }
}

// Takes away a Markdown fence and `//` lines, and makes indentation and the gap after a key plain spaces.
// Every line keeps its number, for the parser's errors.
const tidied = (text: string): string =>
  text
    .replace(/^(?:```\w*[ \t]*$|\/\/.*)/gm, '')
    .replace(/^[ \t\u00a0]+/gm, (indent) => indent.replaceAll('\t', '  ').replaceAll('\u00a0', ' '))
    .replace(/^( *(?:-[ \u00a0])?[\w-]+:| *-)\u00a0/gm, (start) => start.replaceAll('\u00a0', ' '));

// Throws an `Error` whose one-line message says where the text is broken.
async function parseTidy(text: string): Promise<unknown> {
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
