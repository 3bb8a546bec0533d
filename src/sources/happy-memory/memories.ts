import type { Database } from '../../readers/sqlite/database.ts';
import { readSchema, requireTables } from '../../readers/sqlite/schema.ts';
import { asList, asNumber, asText, literal, type SqlRow } from '../../readers/sqlite/sql.ts';
import type { Batch, Entry } from '../source.ts';

const TABLES = ['memories', 'memory_tags', 'tags'];

const liveMemoriesQuery = (projectId: string): string => `
  SELECT json_array(m.id, m.type, CAST(m.title AS TEXT), CAST(m.content AS TEXT), m.importance, m.confidence,
    m.updated_at, json((SELECT json_group_array(json_array(t.normalized_name, t.name))
      FROM memory_tags j JOIN tags t ON t.id = j.tag_id WHERE j.memory_id = m.id)))
  FROM memories m WHERE m.project_id = ${literal(projectId)} AND m.deleted_at IS NULL`;

const asGrade = (value: unknown): number | undefined => [1, 2, 3, 4, 5].find((grade) => grade === asNumber(value));

// As happy-memory shows them: the first spelling used, in the order of the normalised names.
const orderTags = (pairs: unknown): string[] =>
  asList(pairs)
    .map((pair) => asList(pair).map(asText))
    .sort(([a = ''], [b = '']) => (a < b ? -1 : 1))
    .flatMap(([, name]) => name || []);

function toEntry([id, type, title, content, importance, confidence, updated, tags]: SqlRow): Entry {
  return {
    id: asText(id),
    kind: 'memory',
    type: asText(type),
    scope: 'project',
    title: asText(title),
    content: asText(content),
    tags: orderTags(tags),
    importance: asGrade(importance),
    confidence: asGrade(confidence),
    time: Date.parse(asText(updated)) || undefined,
    uncut: true,
  };
}

/** One project's memories that are not deleted. */
export async function readMemories(database: Database, projectId: string): Promise<Batch> {
  const { tables, blank } = await readSchema(database, ['projects', ...TABLES]);
  // The first version of the schema has projects only.
  if (blank || (tables.projects && !TABLES.some((name) => tables[name]))) return { entries: [] };
  requireTables(database, tables, TABLES);
  const [rows = []] = await database.query(liveMemoriesQuery(projectId));
  const entries = rows.map(toEntry).filter(({ id, content }) => id && content);
  return { entries: entries.sort((a, b) => (a.id < b.id ? -1 : 1)) };
}
