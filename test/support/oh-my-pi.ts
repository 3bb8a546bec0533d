import { readFileSync } from 'node:fs';
import { toFolderName } from '../../src/agents/pi/source.ts';
import { piSession } from './pi.ts';
import { jsonl } from './scratch.ts';

/** Writes a session as pi does, with a title before its header. Gives its path. */
export function ohMyPiSession(
  box,
  entries,
  { title = '', folder = `~/.omp/agent/sessions/${toFolderName(box.project)}`, ...options } = {},
) {
  const path = piSession(box, entries, { folder, ...options });
  box.write({ [path]: jsonl([{ type: 'title', title, pad: ' ' }]) + readFileSync(path, 'utf8') });
  return path;
}
