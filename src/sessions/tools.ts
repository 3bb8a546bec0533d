// One table of every agent's tools serves all adapters: agents borrow each other's names, and Entire stores any agent's log.
import { AGENTS } from '../agents/all.ts';
import { asArray, asFields, asString, type Fields, parseFields } from '../readers/jsonl/fields.ts';
import { isRecallWorker } from './earlier-recalls.ts';
import type { Question, Tool, ToolCall, ToolResult } from './events.ts';

const KIND_BY_NAME = new Map(
  AGENTS.flatMap(({ tools }) => Object.entries(tools)).flatMap(([kind, names]) => names.map((name) => [name, kind])),
);

/** The tools whose calls say something about a session, in lower case. */
export const KNOWN_TOOLS = [...KIND_BY_NAME.keys()];

/** What a call does, or nothing if it only reads. `input` is an object, its JSON text, or a bare patch. */
export function describeTool(name: unknown, input: unknown): Tool | undefined {
  const kind = typeof name === 'string' ? KIND_BY_NAME.get(name.toLowerCase()) : undefined;
  if (!kind) return undefined;
  const fields = typeof input === 'string' ? (parseFields(input) ?? { input }) : asFields(input);
  if (kind === 'shell')
    return { kind, command: asString(fields.command) ?? '', directory: asString(fields.workdir ?? fields.cwd) };
  if (kind === 'edit') return { kind, paths: editedPaths(fields) };
  if (kind === 'plan') return { kind, text: asString(fields.plan) ?? '' };
  if (kind === 'question') return { kind, questions: extractQuestions(fields) };
  return isRecallWorker(fields) ? undefined : { kind: 'subagent' };
}

/** The event of a call, or none if its tool only reads. */
export const callEvents = (id: string, call: unknown, tool: Tool | undefined): ToolCall[] =>
  tool ? [{ type: 'call', id, call: asString(call), tool }] : [];

/** A result whose text may close with a line that gives the exit code. `ending` matches that line, and captures the code. */
export function resultEndingIn(ending: RegExp, call: unknown, text: string, hasFailed: boolean): ToolResult {
  const [line = '', code] = ending.exec(text.slice(-100)) ?? [];
  return {
    type: 'result',
    call: asString(call),
    text: text.slice(0, text.length - line.length),
    exitCode: code ? Number(code) : undefined,
    outcome: hasFailed ? 'failed' : undefined,
  };
}

function editedPaths(input: Fields): string[] {
  if (input.command === 'view') return [];
  const path = asString(
    input.file_path ??
      input.filePath ??
      input.notebook_path ??
      input.path ??
      input.relativeWorkspacePath ??
      input.target_file,
  );
  return path ? [path] : pathsInPatch(asString(input.patchText ?? input.patch ?? input.input) ?? '');
}

/** The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes. */
export const pathsInPatch = (patch: string): string[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].map(([, path = '']) => path.trim());

const extractQuestions = (input: Fields): Question[] =>
  asArray(input.questions ?? [input])
    .map(asFields)
    .flatMap(({ id, question }) => (typeof question === 'string' ? [{ id, text: question }] : []));
