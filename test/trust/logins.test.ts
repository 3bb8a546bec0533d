import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { everyStore } from '../support/all-stores.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const LOGINS = [
  '~/.gemini/antigravity-cli/antigravity-oauth-token',
  '~/.gemini/antigravity-cli/mcp_config.json',
  '~/.gemini/config/mcp_config.json',
  '~/.gemini/oauth_creds.json',
  '~/.kiro/settings/mcp.json',
  '~/.aws/sso/cache/kiro-auth-token.json',
  '~/.local/share/kiro-cli/data.sqlite3',
  '~/.config/Kiro/User/globalStorage/state.vscdb',
  '~/.kimi-code/credentials/kimi-code.json',
  '~/.kimi-code/config.toml',
  '~/.kimi-code/mcp.json',
  '~/.kimi-code/server.token',
  '~/.config/goose/secrets.yaml',
  '~/.config/goose/config.yaml',
  '~/.omp/agent/agent.db',
  '~/.omp/agent/models.yml',
  '~/.omp/agent/secrets.yml',
  '.omp/secrets.yml',
];

// A database that is no database would be an error, so SQLite needs no watching.
const WATCHER = `
  const fs = require('node:fs');
  const opened = [];
  for (const name of ['openSync', 'readFileSync']) {
    const real = fs[name];
    fs[name] = (path, ...rest) => (opened.push(String(path)), real(path, ...rest));
  }
  require('node:module').syncBuiltinESMExports();
  process.on('exit', () => fs.writeFileSync(__filename + '.log', opened.join('\\n')));`;

test("no file that holds an agent's login or keys is opened", NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) => `The queue in a ${kind} of ${source}`);
  box.write({ '../watch.cjs': WATCHER, ...Object.fromEntries(LOGINS.map((name) => [name, 'secret'])) });
  const { data } = box.run('recall', ['search', 'queue', '--all-projects'], { node: ['-r', box.path('../watch.cjs')] });
  const opened = readFileSync(box.path('../watch.cjs.log'), 'utf8').split('\n');
  assert.ok(opened.some((path) => path.endsWith('wire.jsonl')));
  assert.deepEqual([data.errors, LOGINS.filter((name) => opened.includes(box.path(name)))], [[], []]);
});
