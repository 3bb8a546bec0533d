import { stockOpencode } from './opencode.ts';

export const MIMO_DB = '~/.local/share/mimocode/mimocode.db';
export const MIMO_MEMORY = '~/.local/share/mimocode/memory';
export const MIMO_PROJECT = '5d1c7a90-3e2b-4f68-8a41-9b0c6d7e2f13';

const ADDITIONS = `ALTER TABLE message ADD COLUMN agent_id TEXT DEFAULT 'main';
  CREATE TABLE external_import (source TEXT, source_key TEXT, session_id TEXT, source_path TEXT,
    time_imported INTEGER, message_ids TEXT);\n`;

/** Gives the box's repository an id, and writes its `memory`, other `files` under the memory folder, and `sessions`. */
export function stockMimo(box, { memory, files = {}, sessions } = {}) {
  box.write({ '.git/mimocode-project-id': `${MIMO_PROJECT}\n` });
  const all = { ...(memory && { [`projects/${MIMO_PROJECT}/MEMORY.md`]: memory }), ...files };
  for (const [name, text] of Object.entries(all)) box.write({ [`${MIMO_MEMORY}/${name}`]: text });
  if (sessions) stockOpencode(box, sessions, { path: MIMO_DB, schema: ADDITIONS });
  return box.path(MIMO_DB);
}
