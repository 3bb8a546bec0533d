import { isUtf8 } from 'node:buffer';
import { Option } from 'commander';
import { type FormatFlags, printSuccess } from '../cli/output.ts';
import { collectCommaSeparated, collectRepeated, createProgram, runProgram } from '../cli/program.ts';
import { invalid } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { NOTE_TYPES } from '../contract/memory.ts';
import { describeWhen } from '../sources/notes/when.ts';
import { decodeText, isUnicode, NOT_UNICODE } from '../text/decode.ts';
import { oneLine, plural } from '../text/display.ts';
import { forget, unforget } from './forget.ts';
import { type Import, importSessions, listImports, removeImport } from './import.ts';
import type { RememberInput } from './input.ts';
import { noteTooLargeError, type Remembered, remember } from './remember.ts';

interface Flags extends FormatFlags, Omit<RememberInput, 'text' | 'tags' | 'paths' | 'when'> {
  whenCommand?: string[];
  whenPath?: string[];
  whenError?: string[];
  always?: boolean;
  tag?: string[];
  path?: string[];
  project?: string;
  forget?: string[];
  unforget?: string[];
  import?: string;
  own?: boolean;
  imports?: boolean;
  removeImport?: string;
}

const EXAMPLES = `
Examples:
  remember "Jobs go through Postgres, so that they commit with the order" --type decision --tag queue
  remember "Deploys need two approvals" --supersedes deploy-approvals --path deploy/
  remember "Open pull requests as drafts." --type preference --private --when-command "gh pr create"
  remember --import sessions.jsonl --own
  remember --forget claude-code-x6zqdyhntd
  remember --global --type preference < style.md`;

export async function main(argv: string[]): Promise<void> {
  const program = createProgram('remember', 'Saves one note that recall will find, as a Markdown file in .memory/.')
    .argument('[text]', 'what to remember; read from stdin if it is left out or is -')
    .option('--title <title>', 'a one-line title (default: the opening words)')
    .option('--type <type>', `${NOTE_TYPES.join(', ')} (default: fact)`)
    .option('--tag <tag>', 'a tag; repeat it, or separate tags with commas', collectCommaSeparated)
    .option('--importance <1-5>', 'how much it matters', Number)
    .option('--confidence <1-5>', 'how sure it is', Number)
    .option(
      '--path <path>',
      'a file or folder that it is about, from the top of the repository; repeatable',
      collectRepeated,
    )
    .option('--supersedes <id>', 'a memory that it replaces; repeatable', collectCommaSeparated)
    .option('--when-command <words>', 'make it a rule, given before this command; repeatable', collectRepeated)
    .option('--when-path <pattern>', 'make it a rule, given at an edit under this path; repeatable', collectRepeated)
    .option(
      '--when-error <words>',
      'make it a rule, given after a failure with these words; repeatable',
      collectRepeated,
    )
    .addOption(
      new Option('--always', 'make it a rule, given when a session starts').conflicts([
        'whenCommand',
        'whenPath',
        'whenError',
      ]),
    )
    .option('--evidence <id>', 'a memory that it was learned from; repeatable', collectCommaSeparated)
    .option('--private', 'save it for this project and you alone, outside the repository')
    .option('--global', 'save it for every project, outside the repository')
    .option('--force', 'save it even if it looks like a credential')
    .option('--forget <id...>', 'save nothing, and hide these memories and their copies for good')
    .option('--unforget <id...>', 'save nothing, and bring back these forgotten memories')
    .option('--import <file>', 'save no note, and add the sessions that recall export wrote to this project')
    .option('--own', 'with --import: they are yours, so they count as your habits and can be the latest')
    .option('--imports', "list this project's imports")
    .option('--remove-import <name>', 'delete one of them')
    .option('--project <dir>', 'the project (default: the one around the working directory)')
    .addHelpText('after', EXAMPLES)
    .action(run);
  await runProgram(program, argv);
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  if (flags.forget ?? flags.unforget) return runForget(argument, flags);
  if ((flags.import ?? flags.own ?? flags.imports ?? flags.removeImport) !== undefined)
    return runImport(argument, flags);
  const {
    json,
    text: asText,
    project,
    tag: tags,
    path: paths,
    always,
    whenCommand,
    whenPath,
    whenError,
    ...fields
  } = flags;
  const steps = (whenCommand ?? whenPath ?? whenError) && { commands: whenCommand, paths: whenPath, errors: whenError };
  const given = argument === undefined || argument === '-' ? await readStdin() : argument;
  const text = typeof given === 'string' ? given : decodePiped(given);
  const remembered = await remember({ ...fields, text, tags, paths, when: always ? 'always' : steps }, { project });
  if (typeof given !== 'string' && !isUnicode(given)) {
    const warning = { code: 'encoding', message: `Check the text that was piped in: ${NOT_UNICODE}` };
    remembered.warnings = [...(remembered.warnings ?? []), warning];
  }
  printSuccess(remembered, { json, text: asText }, describe);
}

async function runForget(argument: string | undefined, flags: Flags): Promise<void> {
  const { json, text, project, forget: hidden, unforget: restored, ...others } = flags;
  if (argument !== undefined || Object.keys(others).length > 0 || (hidden && restored)) {
    throw invalid('Give --forget or --unforget only ids. Save a note in a call of its own.');
  }
  const ids = (hidden ?? restored ?? []).flatMap((each) => each.split(',')).filter(Boolean);
  const data = await (hidden ? forget : unforget)({ ids }, { project });
  printSuccess(data, { json, text }, ({ path, warnings = [] }) =>
    [
      hidden
        ? `Forgot ${ids.join(', ')}. It is listed in ${path}, and --unforget brings it back.`
        : `Brought back ${ids.join(', ')}.`,
      ...warnings.map(({ message }) => `Warning: ${message}`),
    ]
      .map(oneLine)
      .join('\n'),
  );
}

async function runImport(argument: string | undefined, flags: Flags): Promise<void> {
  const { json, text, project, own, ...asked } = flags;
  if (argument !== undefined || Object.keys(asked).length !== 1 || (own && asked.import === undefined)) {
    throw invalid(
      'Give one of --import FILE (with or without --own), --imports and --remove-import NAME, and no note.',
    );
  }
  if (asked.import !== undefined) {
    const added = await importSessions({ file: asked.import, own }, { project });
    printSuccess(added, flags, () => `${added.duplicate ? 'Already imported' : 'Imported'} as ${importLine(added)}`);
  } else if (asked.removeImport !== undefined) {
    printSuccess(await removeImport(asked.removeImport, { project }), flags, ({ name }) => `Removed ${oneLine(name)}.`);
  } else {
    const describeAll = ({ imports }: { imports: Import[] }): string =>
      imports.map(importLine).join('\n') || 'This project has no imports.';
    printSuccess(await listImports({ project }), flags, describeAll);
  }
}

const importLine = ({ name, project, sessions, turns, own }: Import): string =>
  oneLine(
    `${name}: ${plural(turns, 'turn')} of ${plural(sessions, 'session')} from the project ${project}, ` +
      (own ? 'counted as yours.' : 'not counted as yours (--own would).'),
  );

// UTF-8 is saved exactly as it came, even its byte order mark.
const decodePiped = (bytes: Buffer): string => (isUtf8(bytes) ? bytes.toString('utf8') : decodeText(bytes));

async function readStdin(): Promise<Buffer> {
  if (process.stdin.isTTY) {
    throw invalid('There is nothing to remember. Give the text in quotes, or pipe it in.');
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.markdownBytes) throw noteTooLargeError();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const describe = ({ memory, duplicate, warnings = [] }: Remembered): string =>
  [
    `${duplicate ? 'Already remembered' : 'Remembered'} as ${memory.id}, in ${memory.origin.path}`,
    ...(memory.when ? [`It is given ${describeWhen(memory.when)}.`] : []),
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ]
    .map(oneLine)
    .join('\n');
