import { basename } from 'node:path';
import { idOf } from '../../readers/files.ts';
import { dateInName, readDate } from '../../readers/markdown/dates.ts';
import type { Document, Warn } from '../../readers/markdown/document.ts';
import { commonFields, storedId, storedTime } from '../../readers/markdown/fields.ts';
import type { Entry } from '../../readers/source.ts';
import { labelled } from './labels.ts';
import { successionOf } from './succession.ts';

// A status, a date or a link to a successor is looked for this far into a record, and into each of its lines.
const REACH_CHARACTERS = 200_000;
const LONGEST_LINE = 2000;

/** The entry of one decision record, or none if it is blank. `name` is its path in the repository. */
export async function recordOf(document: Document, name: string, warn: Warn): Promise<Entry[]> {
  const common = commonFields(document, name, warn);
  if (!common.content) return [];
  const lines = proseOf(document.body);
  return [
    {
      ...common,
      id: storedId(document, warn) ?? idOf('adr', name),
      kind: 'memory',
      type: 'decision',
      scope: 'project',
      title: common.title ?? titleOf(document, lines),
      time: (await storedTime(document, warn)) ?? (await dateOf(lines, warn)) ?? dateInName(basename(name)),
      succession: successionOf(document, lines),
    },
  ];
}

// The lines without code and comments, where templates keep their examples of `Superseded by`.
function proseOf(body: string): string[] {
  const [opening = '', ...commented] = body.slice(0, REACH_CHARACTERS).split('<!--');
  const visible = opening + commented.map((part) => part.replace(/^.*?-->/s, '')).join('');
  let fence: string | undefined;
  return visible.split('\n').flatMap((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, 100))?.[1];
    const isCode = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    return isCode ? [] : [line.slice(0, LONGEST_LINE).replaceAll('\u00a0', ' ').trimEnd()];
  });
}

const titleOf = ({ heading }: Document, lines: string[]): string | undefined =>
  heading ??
  lines
    .find((line) => line.startsWith('# '))
    ?.slice(2)
    .trim();

async function dateOf(lines: string[], warn: Warn): Promise<number | undefined> {
  for (const label of [/(?:last )?updated/, /(?:decision )?date|decided|created/]) {
    const [written] = labelled(lines, label);
    if (written && /\d/.test(written)) return readDate(written.replace(/[*_`]/g, ''), warn);
  }
  return undefined;
}
