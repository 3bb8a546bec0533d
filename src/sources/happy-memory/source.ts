import { dirname, join } from 'node:path';
import { RecallError } from '../../contract/errors.ts';
import { isInside, realPath } from '../../project/paths.ts';
import { readGitConfig } from '../../project/repository.ts';
import { asArray } from '../../readers/jsonl/fields.ts';
import { type Database, findDatabase, readSchema, requireTables } from '../../readers/sqlite/database.ts';
import { asNumber, asText, literal, type SqlRow } from '../../readers/sqlite/sql.ts';
import type { Batch, Entry, Scan, Source } from '../source.ts';

/** happy-memory's SQLite store, beside the git folder that all worktrees share. */
export const happyMemory: Source = { name: 'happy-memory', perProject: true, discover };

function discover(scan: Scan): void {
  const { repository, root } = scan.project;
  if (!repository) {
    scan.looked(join(root, '.happy-memory'), 'absent', 'happy-memory works only in a git repository');
    return;
  }
  const folder = dirname(repository.commonDir);
  const path = join(folder, '.happy-memory', 'memory.db');
  if (!isInside(folder, realPath(path))) {
    scan.looked(path, 'skipped', 'a symlink leads out of the repository');
    return;
  }
  try {
    const database = findDatabase(scan, path, 'happy-memory');
    if (database) addProject(scan, database, join(repository.commonDir, 'config'));
  } catch (error) {
    scan.fail(path, error);
  }
}

function addProject(scan: Scan, database: Database, config: string): void {
  const { path } = database;
  const id = readProjectId(config);
  if (!id) {
    scan.looked(path, 'skipped', `${config} has no happy-memory.project-id; \`happy-memory init\` sets it`);
    return;
  }
  scan.looked(path, 'found', `project ${id}`);
  scan.add({
    key: `${path}#${id}`,
    path,
    stamp: database.stamp,
    directory: scan.project.mainRoot,
    async *read() {
      yield readMemories(database, id);
    },
  });
}

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** The id that happy-memory wrote into a repository's git configuration, if it did.  */
function readProjectId(configPath: string): string | undefined {
  const given = readGitConfig(configPath).filter(({ key }) => key === 'happy-memory.project-id');
  const [id, ...others] = given.map(({ value }) => value);
  if (id === undefined || (UUID.test(id) && others.length === 0)) return id;
  const fault = others.length > 0 ? 'is given more than once' : 'is not a lower-case UUID';
  const message =
    `happy-memory.project-id ${fault} in ${configPath}. Set it to this project's id from the projects table, ` +
    'with `git config --replace-all happy-memory.project-id ID`.';
  throw new RecallError('STORE_ERROR', message, { path: configPath });
}

const TABLES = ['memories', 'memory_tags', 'tags'];

const liveMemoriesQuery = (projectId: string): string => `
  SELECT json_array(m.id, m.type, CAST(m.title AS TEXT), CAST(m.content AS TEXT), m.importance, m.confidence,
    m.updated_at, json((SELECT json_group_array(json_array(t.normalized_name, t.name))
      FROM memory_tags j JOIN tags t ON t.id = j.tag_id WHERE j.memory_id = m.id)))
  FROM memories m WHERE m.project_id = ${literal(projectId)} AND m.deleted_at IS NULL`;

const asGrade = (value: unknown): number | undefined => [1, 2, 3, 4, 5].find((grade) => grade === asNumber(value));

// As happy-memory shows them: the first spelling used, in the order of the normalised names.
const orderTags = (pairs: unknown): string[] =>
  asArray(pairs)
    .map((pair) => asArray(pair).map(asText))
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
async function readMemories(database: Database, projectId: string): Promise<Batch> {
  const { tables, blank } = await readSchema(database, ['projects', ...TABLES]);
  // The first version of the schema has projects only.
  if (blank || (tables.projects && !TABLES.some((name) => tables[name]))) return { entries: [] };
  requireTables(database, tables, TABLES);
  const [rows = []] = await database.query(liveMemoriesQuery(projectId));
  const entries = rows.map(toEntry).filter(({ id, content }) => id && content);
  return { entries: entries.sort((a, b) => (a.id < b.id ? -1 : 1)) };
}
