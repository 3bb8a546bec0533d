import { errorBody } from '../contract/errors.ts';
import { inert, oneLine } from '../text/display.ts';
import { isTerminal, print } from './streams.ts';

export interface FormatFlags {
  json?: boolean;
  text?: boolean;
}

/** Readable text on a terminal and JSON in a pipe, unless a flag says which. */
export const wantsText = ({ json, text }: FormatFlags): boolean => !json && (text || isTerminal('stdout'));

/** The format flags of a command line that may not parse. */
export function findFormatFlags(argv: string[]): FormatFlags {
  const options = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  return { json: options.includes('--json'), text: options.includes('--text') };
}

// JSON may hold these raw, but a terminal would obey them. Escaped, they parse to the same text.
const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, (char) =>
    char === '\u007f' ? '\\u007f' : inert(char),
  );

export const successText = <T>(data: T, flags: FormatFlags, asText: (data: T) => string): string =>
  wantsText(flags) ? asText(data) : toJson({ ok: true, data });

export function printSuccess<T>(data: T, flags: FormatFlags, asText: (data: T) => string): void {
  print(successText(data, flags, asText));
}

export function printFailure(error: unknown, flags: FormatFlags): void {
  const body = errorBody(error);
  print(wantsText(flags) ? `${body.code}: ${oneLine(body.message)}` : toJson({ ok: false, error: body }), 'stderr');
  process.exitCode = 1;
}
