/** A JSON object of unknown shape. Its accessors never throw, and cost far less than a schema on every line. */
export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = {};
const LATEST_TIME = 8.64e15;
// As milliseconds this is early 1973, so a smaller number counts seconds.
const LARGEST_SECONDS = 1e11;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asFields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);

export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A string that is not empty. */
export const asString = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;

export const asInteger = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isInteger(value) ? value : undefined;

/** Epoch milliseconds, from an ISO date or an epoch number. */
export function asTime(value: unknown): number | undefined {
  if (typeof value === 'string') return /^\d{9,16}$/.test(value) ? asTime(Number(value)) : parseIsoTime(value);
  if (typeof value !== 'number' || !(value > 0 && value <= LATEST_TIME)) return undefined;
  return Math.round(value < LARGEST_SECONDS ? value * 1000 : value);
}

const parseIsoTime = (text: string): number | undefined => (text[4] === '-' && Date.parse(text)) || undefined;

/** The object that a JSON text holds, if it holds one. */
export function parseFields(text: string): Fields | undefined {
  const json = text.trim();
  // A thrown syntax error is slow, and most damage shows at the ends.
  const value = json.startsWith('{') && json.endsWith('}') ? parseJson(json) : undefined;
  return isFields(value) ? value : undefined;
}

/** The value of a JSON text, or nothing if it is broken. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** The prose of a message's content, which is a string or a list of typed blocks. */
export function extractTexts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  const texts: string[] = [];
  for (const block of asArray(content)) {
    const { type, text } = asFields(block);
    const isProse = type === 'text' || type === 'Text' || type === 'input_text' || type === 'output_text';
    if (isProse && typeof text === 'string') texts.push(text);
  }
  return texts;
}

/** The prose of a message's content as one text. */
export const extractProse = (content: unknown): string => extractTexts(content).join('\n\n');
