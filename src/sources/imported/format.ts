// The file that carries sessions to another machine. People store it, so docs/export.md documents it and it has a version.

import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { invalid, isSystemError, messageOf, RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { TURN_TYPES } from '../../contract/memory.ts';
import { ROLES, type Role } from '../../contract/roles.ts';
import { parseFields } from '../../readers/jsonl/fields.ts';
import { decodeText, isUnicode } from '../../text/decode.ts';

const FORMAT = 'memory-recall-export';
const VERSION = 1;

/** How every export begins. */
export const EXPORT_OPENING = `{"format":"${FORMAT}",`;

// A turn with the role of a note would be ranked as one.
const TURN_ROLES = (Object.keys(ROLES) as Role[]).filter((role) => !['saved', 'document', 'commit'].includes(role));

const name = z.string().check(z.minLength(1), z.maxLength(4096));
const matching = (pattern: RegExp): z.ZodMiniString<string> => z.string().check(z.regex(pattern));
const count = z.int().check(z.positive());
const time = z.string().check(z.refine((text) => /^[+-]?\d{4,6}-\d\d-/.test(text) && !Number.isNaN(Date.parse(text))));
const flag = z.optional(z.boolean());

const headerSchema = z.object({
  version: z.literal(VERSION),
  project: name,
  exported_at: time,
  sessions: count,
  // An import is stored with these two. In a file that is being imported they count for nothing.
  imported_at: z.optional(time),
  own: flag,
});

const sessionSchema = z.object({
  // A session of that id would answer whoever asks for the latest one.
  session: name.check(z.refine((id) => id.toLowerCase() !== 'latest')),
  agent: matching(/^[a-z][a-z\d-]{0,39}$/),
  title: z.optional(z.string()),
  headless: flag,
  only_prompts: flag,
  by_others: flag,
  turns: count,
});

const commitSchema = z.object({
  hash: z.optional(matching(/^[\da-f]{4,64}$/)),
  subject: z.string(),
  pull_request: z.optional(z.object({ number: z.number(), remote: z.optional(z.string()) })),
});

const turnSchema = z.object({
  id: matching(/^\w[\w.~-]{0,99}$/),
  type: z.enum([...TURN_TYPES, 'summary']),
  role: z.enum(TURN_ROLES),
  time: z.optional(time),
  branch: z.optional(name),
  title: z.optional(z.string()),
  content: z.string(),
  continues: flag,
  files: z.optional(z.array(z.string())),
  commits: z.optional(z.array(commitSchema)),
  exit_code: z.optional(z.number()),
  refused_plan: z.optional(name),
  approved_plan: z.optional(name),
});

export type Turn = z.infer<typeof turnSchema>;
export type CarriedSession = Omit<z.infer<typeof sessionSchema>, 'turns'> & { turns: Turn[] };
export type Export = Omit<z.infer<typeof headerSchema>, 'version' | 'sessions'> & { sessions: CarriedSession[] };

// Plain ASCII survives a shell that re-encodes what it redirects, and a terminal obeys none of it.
const toLine = (record: object): string =>
  `${JSON.stringify(record).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;

export function formatExport({ sessions, ...header }: Export): string {
  const lines = [
    { format: FORMAT, version: VERSION, ...header, sessions: sessions.length },
    ...sessions.flatMap(({ turns, ...session }) => [{ ...session, turns: turns.length }, ...turns]),
  ].map(toLine);
  requireSize(lines.reduce((size, line) => size + line.length, 0));
  return lines.join('');
}

function requireSize(bytes: number): void {
  if (bytes <= LIMITS.jsonBytes) return;
  const message = `An export may hold ${LIMITS.jsonBytes / 2 ** 20} MB at most. Export it in parts, with --since and --until.`;
  throw new RecallError('LIMIT_EXCEEDED', message, { bytes, limit: LIMITS.jsonBytes });
}

/** Reads and checks a whole export. */
export function readExport(path: string): Export {
  const lines = readText(path).split(/\r\n?|\n/);
  const damaged = (cause: string): RecallError => invalid(`${path} ${cause}. Copy it again, or export it anew.`);
  const numbers = [...lines.keys()].filter((at) => lines[at]?.trim()).reverse();
  function take<T>(schema: z.ZodMiniType<T>): T {
    const at = numbers.pop();
    const fields = parseFields(lines[at ?? -1] ?? '');
    if (at === undefined || (!fields && numbers.length === 0)) throw damaged('is cut short');
    const { data, error } = z.safeParse(schema, fields);
    if (!error) return data;
    const cause = fields ? `has no valid "${error.issues[0]?.path.join('.')}"` : 'is not a JSON object';
    throw damaged(`is damaged: line ${at + 1} ${cause}`);
  }
  function takeMany<T>(count: number, takeOne: () => T): T[] {
    const taken: T[] = [];
    while (taken.length < count) taken.push(takeOne());
    return taken;
  }

  const first = lines[numbers.at(-1) ?? 0] ?? '';
  if (!first.includes(`"${FORMAT}"`))
    throw invalid(`${path} is not an export. Make one with: recall export --out FILE`);
  const version = Number(parseFields(first)?.version);
  if (version > VERSION) {
    throw invalid(`${path} has format version ${version}, which is newer than ${VERSION}. Upgrade memory-recall.`);
  }
  const { version: _, ...header } = take(headerSchema);
  const sessions = takeMany(header.sessions, () => {
    const session = take(sessionSchema);
    return { ...session, turns: takeMany(session.turns, () => take(turnSchema)) };
  });
  if (numbers.length > 0) throw damaged('is damaged: it has more lines than it announces');
  return { ...header, sessions };
}

function readText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw invalid(`${path} is not a file. Name the file that recall export wrote.`);
    requireSize(stats.size);
    const bytes = readFileSync(path);
    if (isUnicode(bytes)) return decodeText(bytes);
    throw invalid(`${path} is damaged, or is not an export: it is neither UTF-8 nor UTF-16 with a byte order mark.`);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new RecallError('STORE_ERROR', `Cannot read ${path} (${messageOf(error)}). Check the path.`, { path });
  }
}
