import { isMap, parseDocument, visit } from 'yaml';
import type { Warn } from './warn.ts';

export type FrontmatterFields = Record<string, unknown>;

export const KEY_LINE = /^([\p{L}_][\p{L}\p{N}_.-]{0,40}(?: [\p{L}\p{N}_-]{1,20}){0,2})[ \t]{0,8}:(?!\/\/)/u;

// YAML would drop the end of `title: Fix #12`, and all of `tags: #queue`, as a comment.
const HASH_IN_TEXT = /^(?:title|name|description|tags?):(?! *["'[|>]).* #\S/im;
// Pasted text brings no-break spaces, which YAML does not take for space.
const FALSE_SPACE = /^ *-?\u00a0|^\w+:\u00a0/m;
const MOST_ALIASES = 20;
const MOST_BRACKETS = 200;

/** The fields of a block of YAML, or nothing if it is not a valid mapping that means what it seems to. */
export function parseYamlFields(block: string): FrontmatterFields | undefined {
  if (HASH_IN_TEXT.test(block) || FALSE_SPACE.test(block)) return undefined;
  if (block.split(/[[{]|[-?] (?=[-?] )/).length > MOST_BRACKETS) return undefined;
  try {
    // The failsafe schema keeps `id: 007` and `title: 1.10` as they are written.
    const options = { schema: 'failsafe', prettyErrors: false, uniqueKeys: false, logLevel: 'silent' } as const;
    const document = parseDocument(block, { ...options, customTags: ['null'] });
    if (document.errors.length > 0 || document.warnings.length > 0 || !isMap(document.contents)) return undefined;
    let aliases = 0;
    visit(document, { Alias: () => (++aliases > MOST_ALIASES ? visit.BREAK : undefined) });
    if (aliases > MOST_ALIASES) return undefined;
    const fields: FrontmatterFields = document.toJS({ maxAliasCount: MOST_ALIASES });
    // This throws if an alias holds itself.
    if (aliases > 0) JSON.stringify(fields);
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
  } catch {
    return undefined;
  }
}

/** Reads each key by itself, so that one fault costs no other key. A value that is not YAML is taken as typed. */
export function recoverFields(lines: string[], warn: Warn): FrontmatterFields {
  const entries: { key: string; lines: string[] }[] = [];
  for (const line of lines) {
    const key = KEY_LINE.exec(line);
    if (key) entries.push({ key: (key[1] as string).toLowerCase(), lines: [line.slice(key[0].length).trim()] });
    else if (/^[\s\]}-]/.test(line)) entries.at(-1)?.lines.push(line.replace(/^[\t\u00a0]+/, '  '));
  }
  if (lines.some((line) => /[:[,-] ?\*\w+ ?(?:[,\]]|$)/.test(line))) {
    warn('frontmatter', 'the YAML aliases in the frontmatter were not expanded. Write their values out.');
  }
  return Object.fromEntries(entries.map((entry) => [entry.key, recoverValue(entry.key, entry.lines)]));
}

function recoverValue(key: string, lines: string[]): unknown {
  const fields = parseYamlFields(`${key}: ${lines.join('\n')}`);
  if (fields && key in fields) return fields[key];
  const [first, ...rest] = lines.map((line) => line.trim());
  if (!first && rest.every((line) => line.startsWith('-'))) return rest.map((line) => line.slice(1).trim());
  return [first, ...rest].join(' ').trim();
}
