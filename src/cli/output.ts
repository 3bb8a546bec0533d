import { errorBody, systemCodeOf } from '../contract/errors.ts';
import { explainCommands } from '../project/own-commands.ts';
import { inert, oneLine } from '../text/display.ts';

export interface FormatFlags {
  json?: boolean;
  text?: boolean;
}

/** Readable text on a terminal and JSON in a pipe, unless a flag says which. */
export const wantsText = ({ json, text }: FormatFlags): boolean => !json && (text || process.stdout.isTTY === true);

/** Writes a line. */
export function print(line: string, name: 'stdout' | 'stderr' = 'stdout'): void {
  process[name].off('error', noteFailure).on('error', noteFailure).write(`${line}\n`);
}

/** Writes a command's answer. A person at a terminal is also told how to run what it advises; a model knows that. */
export function printAnswer(text: string, flags: FormatFlags, name: 'stdout' | 'stderr' = 'stdout'): void {
  print(process[name].isTTY && wantsText(flags) ? text + explainCommands(text) : text, name);
}

/** Ends the process once its output is written. Node would first wait for V8's compiler, and for work that a hook gave up. */
export function exitWhenWritten(): void {
  // A failure to write is reported on a later tick.
  process.stdout.write('', () => setImmediate(process.exit));
}

// A reader that has gone away, as `head` does, is no failure.
function noteFailure(error: unknown): void {
  if (!['EPIPE', 'EOF', 'ECONNRESET'].includes(systemCodeOf(error) ?? '')) process.exitCode = 1;
}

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
  printAnswer(successText(data, flags, asText), flags);
}

export function printFailure(error: unknown, flags: FormatFlags): void {
  const body = errorBody(error);
  const text = wantsText(flags) ? `${body.code}: ${oneLine(body.message)}` : toJson({ ok: false, error: body });
  printAnswer(text, flags, 'stderr');
  process.exitCode = 1;
}

const QUIET_MS = 1000;
const REDRAW_MS = 100;

interface ProgressLine {
  update(done: number, total: number): void;
  clear(): void;
}

/** One line on stderr that shows indexing once it has taken a second. Nothing unless stderr is a terminal. */
export function progressLine(terminal: Pick<NodeJS.WriteStream, 'isTTY' | 'write'> = process.stderr): ProgressLine {
  let next = Date.now() + QUIET_MS;
  let isShown = false;
  return {
    update(done, total) {
      if (Date.now() < next || !terminal.isTTY) return;
      next = Date.now() + REDRAW_MS;
      isShown = true;
      const state = total
        ? `Indexing ${done + 1} of ${total} files and sessions`
        : 'Waiting for another call to finish indexing';
      terminal.write(`\r${state}...\x1b[K`);
    },
    clear() {
      if (isShown) terminal.write('\r\x1b[K');
    },
  };
}
