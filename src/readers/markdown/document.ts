import { PIECE_CHARACTERS } from '../../contract/limits.ts';
import { countLines, withLineFeeds } from '../../text/lines.ts';
import { LONGEST_FRONTMATTER, readFrontmatter, readTomlFrontmatter } from './frontmatter.ts';
import type { Warn } from './unit.ts';

/** A Markdown file, taken apart. */
export interface Document {
  /** The frontmatter, with its keys in lower case. Numbers, dates and booleans stay the text that was written. */
  fields: Record<string, unknown>;
  /** The trimmed span after the frontmatter. */
  body: string;
  /** The line on which `body` starts, from 1. */
  line: number;
  /** The whole file, with LF line ends. */
  text: string;
  /** The heading that opens the body. */
  heading: string | undefined;
}

const OPENING_HEADING = /^#{1,6}[ \t\u00a0]+(\S.*)|^(\S.*)\n(?:={2,}|-{3,})[ \t]*(?:\n|$)/;
const LONGEST_HEADING = 1000;

/** Separates frontmatter from body. It never fails: what cannot be told apart stays in the body, with a warning. */
export function parseDocument(stored: string, warn: Warn): Document {
  const text = withLineFeeds(stored);
  const toml = readTomlFrontmatter(text.slice(0, LONGEST_FRONTMATTER), warn);
  if (toml) return parseTomlDocument(text, toml.fields, toml.end);
  const { fields, end } = readFrontmatter(text, warn);
  if (fields.verbatim === 'true') {
    // Carriage returns belong to the body, unless the frontmatter shows that the whole file was given them.
    const exact = stored.startsWith(text.slice(0, end)) ? stored : text;
    const body = exact.slice(end, exact.endsWith('\n') ? -1 : undefined);
    return { fields, body, line: countLines(text, 0, end) + 1, text: exact, heading: findOpeningHeading(body.trim()) };
  }
  return buildDocument(text, fields, end);
}

// Stored notes cite the ids that these files have when their TOML is taken for text. So `id` is only an alias, and a
// text that is cut into pieces keeps its frontmatter in the first of them, which leaves every cut in its place.
function parseTomlDocument(text: string, { id, ...others }: Document['fields'], end: number): Document {
  const fields = id === undefined ? others : { ...others, tomlid: id };
  const document = buildDocument(text, fields, end);
  return text.trim().length > PIECE_CHARACTERS
    ? { ...buildDocument(text, fields, 0), heading: document.heading }
    : document;
}

function buildDocument(text: string, fields: Document['fields'], end: number): Document {
  const rest = text.slice(end).trimStart();
  const body = rest.trimEnd();
  return {
    fields,
    body,
    line: countLines(text, 0, text.length - rest.length) + 1,
    text,
    heading: findOpeningHeading(body),
  };
}

function findOpeningHeading(body: string): string | undefined {
  const match = OPENING_HEADING.exec(body.slice(0, LONGEST_HEADING));
  return (match?.[1] ?? match?.[2])?.replace(/[ \t]#+[ \t]*$/, '').trim();
}
