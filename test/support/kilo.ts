import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { stockOpencode } from './opencode.ts';

export const KILO_DB = '~/.local/share/kilo/kilo.db';

/** The memory folder of a project whose own name needs no escaping. */
export const kiloFolder = (directory, root = '~/.local/share/kilo/memory') =>
  `${root}/${basename(directory)}-${createHash('sha1').update(directory).digest('hex').slice(0, 12)}`;

/** A digest file, as `{name: text}` to spread into `files`. */
export const kiloDigest = (session, topic, summary, time = '2026-03-04T05:06:07.089Z') => ({
  [`sessions/${time.replaceAll(':', '-')}_${session}_id_0123456789.md`]: `# Session ${session}\n\nVersion: 1\nUpdated: ${time}\nTopic: ${topic}\n\n## Summary\n${summary}\n`,
});

/** Writes `files` into a project's memory folder, with memory turned on, and `sessions` into the history. */
export function stockKilo(box, { files = {}, sessions, directory = box.project, root } = {}) {
  const folder = kiloFolder(directory, root);
  const all = {
    'state.json': JSON.stringify({ version: 1, enabled: true }),
    'manifest.json': JSON.stringify({ kind: 'kilo-memory', version: 1, canonical: directory }),
    ...files,
  };
  for (const [name, text] of Object.entries(all)) box.write({ [`${folder}/${name}`]: text });
  if (sessions) stockOpencode(box, sessions, { path: KILO_DB });
  return box.path(folder);
}
