import { readFileSync } from 'node:fs';
import { RecallError } from '../../contract/errors.ts';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const SECTION = /^\[([^\]]*)\]/;
const PROJECT_ID = /^project-id\s*=([^#;]*)/i;

// git ignores the case of sections and keys, and allows quotes, comments and a key on its section's line.
function parseConfigValues(config: string): string[] {
  const values: string[] = [];
  let section = '';
  for (const line of config.split('\n').map((text) => text.trim())) {
    section = SECTION.exec(line)?.[1]?.toLowerCase() ?? section;
    const value = section === 'happy-memory' ? PROJECT_ID.exec(line.replace(SECTION, '').trim())?.[1] : undefined;
    if (value !== undefined) values.push(value.trim().replaceAll('"', ''));
  }
  return values;
}

/** The id that happy-memory wrote into a repository's git configuration, if it did. Includes are not followed. */
export function readProjectId(configPath: string): string | undefined {
  const [id, ...others] = parseConfigValues(readFileSync(configPath, 'utf8'));
  if (id === undefined || (UUID.test(id) && others.length === 0)) return id;
  const fault = others.length > 0 ? 'is given more than once' : 'is not a lower-case UUID';
  const message =
    `happy-memory.project-id ${fault} in ${configPath}. Set it to this project's id from the projects table, ` +
    'with `git config --replace-all happy-memory.project-id ID`.';
  throw new RecallError('STORE_ERROR', message, { path: configPath });
}
