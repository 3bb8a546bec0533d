// A stored session's paths are those of the machine on which it ran. This ties them to the repository here.
import { join, posix } from 'node:path';
import { findExclusion } from '../../exclusions/exclusions.ts';
import { asArray, asFields, asString, type Fields } from '../../readers/jsonl/fields.ts';
import { type Anchor, pathInRepository } from '../../sessions/edited-paths.ts';
import type { Scan } from '../source.ts';
import { pickFromRecords } from './records.ts';

const [MOST_FILES, MOST_LEVELS] = [3, 8];

const pickDirectory = ({ cwd, payload, data, info }: Fields): string | undefined =>
  asString(cwd ?? asFields(payload).cwd ?? asFields(asFields(data).context).cwd ?? asFields(info).directory);

/**
 * Where a session began, and the way there from the top of the repository. The checkpoint lists the changed files from
 * the top, so the top is the folder under which the transcript names one of them. If none is named, it began at the top.
 */
export function findAnchor(transcript: Buffer[], metadata: Fields): Anchor | undefined {
  const directory = pickFromRecords(transcript, pickDirectory);
  if (!directory) return undefined;
  const files = asArray(metadata.files_touched)
    .flatMap((file) => asString(file) ?? [])
    .slice(0, MOST_FILES);
  const names = directory.split(/[/\\]/);
  const spell = (path: string): string => (directory.includes('\\') ? path.replaceAll('/', '\\\\') : path);
  for (let depth = names.length; depth > Math.max(1, names.length - MOST_LEVELS); depth--) {
    const paths = files.map((file) => spell([...names.slice(0, depth), file].join('/')));
    if (paths.some((path) => transcript.some((bytes) => bytes.includes(path))))
      return { directory, fromRoot: names.slice(depth).join('/') };
  }
  return { directory, fromRoot: '' };
}

/** The folder here that stands for a turn's working directory. One outside the repository, or excluded, stays as it is. */
export function translateDirectory(directory: string, anchor: Anchor, { project, settings }: Scan): string {
  const inside = pathInRepository('file', directory, anchor);
  if (inside === undefined || findExclusion(settings, directory)) return directory;
  return join(project.mainRoot, posix.dirname(inside));
}
