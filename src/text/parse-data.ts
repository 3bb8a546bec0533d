import { messageOf } from '../contract/errors.ts';

const MOST_ALIASES = 50;
// The YAML parser's work grows faster than the text, and the JSON parser's does not.
const MOST_YAML_MARKS = 12_000;
const YAML_MARK = /[\n[\]{},*&!"']|[-?:][ \t]/;

/**
 * The value of a JSON or YAML text as people and models paste it. YAML that would take seconds is refused.
 * It throws an `Error` whose one-line message says where the text is broken.
 */
export async function parseData(pasted: string): Promise<unknown> {
  const text = removePasteMarks(pasted);
  try {
    // The YAML parser reads JSON too, but loading it would add about a quarter to every call that a worker makes.
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return parseYaml(text);
  }
}

// Takes away a Markdown fence and `//` lines, and makes indentation and the gap after a key plain spaces.
// Every line keeps its number, for the parser's errors. A JSON string holds no line feed, so none is changed.
const removePasteMarks = (text: string): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .replace(/^(?:```\w*[ \t]*$|\/\/.*)/, '')
        .replace(/^[ \t\u00a0]+/, (indent) => indent.replaceAll('\t', '  ').replaceAll('\u00a0', ' '))
        .replace(/^( *(?:-[ \u00a0])?[\w-]+:| *-)\u00a0/, (start) => start.replaceAll('\u00a0', ' ')),
    )
    .join('\n');

async function parseYaml(text: string): Promise<unknown> {
  if (text.split(YAML_MARK, MOST_YAML_MARKS + 1).length > MOST_YAML_MARKS) {
    throw new Error(`only valid JSON may hold more than ${MOST_YAML_MARKS} lines and punctuation marks`);
  }
  const { parse } = await import('yaml');
  try {
    return parse(text, { maxAliasCount: MOST_ALIASES, logLevel: 'error' });
  } catch (error) {
    throw new Error(messageOf(error).replace(/:?\n.*/s, ''));
  }
}
