import { basename, dirname } from 'node:path';
import { makeId } from '../../readers/files.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Entry } from '../../sources/source.ts';

const sessionInName = (path: string): string => basename(path, '.md').replace(/^[^_]*_|_id_[0-9a-f]{10}$/g, '');

/** A session's digest: the first line under `## Summary`. A file without one gives nothing. */
export function readDigest(text: string, { path, stats }: MarkdownFile): Entry[] {
  const lines = text.split('\n').map((line) => line.trim());
  const heading = lines.indexOf('## Summary');
  const at = heading < 0 ? -1 : lines.findIndex((line, index) => index > heading && line !== '');
  const content = lines[at];
  if (!content) return [];
  const field = (label: string): string | undefined =>
    lines
      .find((line) => line.startsWith(label))
      ?.slice(label.length)
      .trim();
  const session = field('# Session ') ?? sessionInName(path);
  return [
    {
      id: makeId('kilo', dirname(path), session),
      kind: 'digest',
      type: 'summary',
      scope: 'session',
      session,
      title: field('Topic: '),
      content,
      time: Date.parse(field('Updated: ') ?? '') || Math.floor(stats.mtimeMs),
      line: at + 1,
      spansLines: true,
    },
  ];
}
