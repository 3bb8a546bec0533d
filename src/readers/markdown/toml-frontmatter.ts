import { parse } from 'smol-toml';
import type { Warn } from './warn.ts';
import type { FrontmatterFields } from './yaml-fields.ts';

const BLOCK = /^\s*\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*(?:\n|$)/;
const KEY_LINE = /^([\w-]+)[ \t]*=(.*)/;
// Hugo and Zola keep a page's own keys in these tables.
const TABLES = ['taxonomies', 'extra', 'params'];

/** The TOML frontmatter between `+++` lines at the top of a text, with its values as text, like those of YAML. */
export function readTomlFrontmatter(top: string, warn: Warn): { fields: FrontmatterFields; end: number } | undefined {
  const [whole, block = ''] = BLOCK.exec(top) ?? [];
  if (whole === undefined) {
    const isUnclosed = /^\s*\+\+\+[ \t]*\n[\w-]+ *=/.test(top);
    if (isUnclosed) warn('frontmatter', 'no `+++` closes the frontmatter, so it was read as text. Add that line.');
    return undefined;
  }
  const values = parseToml(block) ?? recoverValues(block);
  const pairs = [...TABLES.map((name) => values[name]), values].flatMap((table) =>
    typeof table === 'object' && table ? Object.entries(table) : [],
  );
  if (pairs.length === 0 && block.trim()) return undefined;
  const fields = Object.fromEntries(pairs.map(([key, value]) => [key.toLowerCase(), asText(value)]));
  return { fields, end: whole.length };
}

function parseToml(block: string): FrontmatterFields | undefined {
  try {
    return parse(block);
  } catch {
    return undefined;
  }
}

// Reads each line by itself, so that one fault costs no other key. A value that is not TOML is taken as typed.
function recoverValues(block: string): FrontmatterFields {
  const pairs = block.split('\n').flatMap((line) => {
    const [, key, typed = ''] = KEY_LINE.exec(line.replaceAll('\u00a0', ' ').trim()) ?? [];
    return key ? [[key, parseToml(`value =${typed}`)?.value ?? typed.trim().replace(/^["'“](.*)["'”]$/, '$1')]] : [];
  });
  return Object.fromEntries(pairs);
}

function asText(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(asText);
  return typeof value === 'object' ? value : String(value);
}
