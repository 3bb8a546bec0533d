import { normalizeTag } from '../../src/text/spelling.ts';
import { insert, runSql } from './sqlite.ts';

export const HAPPY_PROJECT = '0b9f6c1e-52a4-4d07-9a3b-7c1d2e3f4a5b';

/** The id that `stockHappyMemory` gives the memory at this index. */
export const happyId = (index) => `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;

const SCHEMA = `PRAGMA journal_mode=WAL;
  CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT);
  CREATE TABLE memories (id TEXT PRIMARY KEY, project_id TEXT, type TEXT, title TEXT, content TEXT,
    importance INTEGER, confidence INTEGER, updated_at TEXT, deleted_at TEXT);
  CREATE TABLE tags (id TEXT PRIMARY KEY, project_id TEXT, name TEXT, normalized_name TEXT);
  CREATE TABLE memory_tags (project_id TEXT, memory_id TEXT, tag_id TEXT, PRIMARY KEY (memory_id, tag_id));\n`;

/** The SQL for one memory: its `tags`, and any columns of `memories`. */
export function happyMemorySql({ tags = [], ...columns }, index) {
  const defaults = {
    type: 'fact',
    title: 'A memory',
    importance: 3,
    confidence: 3,
    updated_at: '2026-03-04T05:06:07Z',
  };
  const row = { id: happyId(index), project_id: HAPPY_PROJECT, ...defaults, ...columns };
  const { id, project_id } = row;
  const tagRows = tags.map((name) => {
    const tag = { id: `${project_id}:${normalizeTag(name)}`, project_id, name, normalized_name: normalizeTag(name) };
    const link = insert('memory_tags', { project_id, memory_id: id, tag_id: tag.id });
    return insert('tags', tag).replace('INSERT', 'INSERT OR IGNORE') + link;
  });
  return insert('memories', row) + tagRows.join('');
}

/** Initialises happy-memory in the box's repository with these memories, and gives the database's path. */
export function stockHappyMemory(box, memories) {
  box.git(['config', 'happy-memory.project-id', HAPPY_PROJECT]);
  const rows = insert('projects', { id: HAPPY_PROJECT, name: 'shop' }) + memories.map(happyMemorySql).join('');
  return runSql(box.path('.happy-memory/memory.db'), `${SCHEMA}BEGIN;\n${rows}COMMIT;`);
}
