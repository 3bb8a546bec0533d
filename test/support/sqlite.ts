import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { opensUris } from '../../src/readers/sqlite/backends.ts';

export const hasBuiltin = opensUris(process.versions.node);
export const hasProgram = spawnSync('sqlite3', ['-version']).status === 0;

/** Options for a test that needs one back end or the other. */
export const NEEDS_SQLITE = { skip: !hasBuiltin && !hasProgram && 'needs Node 22.15 or the sqlite3 program' };

// Like the sqlite3 program: it runs what it is sent, and says when it reaches the mark.
const MARK = "SELECT 'ready';\n";
const SHELL = `
  const database = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
  let chunks = [];
  process.stdin.setEncoding('utf8').on('data', (text) => {
    chunks.push(text);
    if (!chunks.slice(-2).join('').endsWith(${JSON.stringify(MARK)})) return;
    database.exec(chunks.join(''));
    chunks = [];
    console.log('ready');
  }).on('end', () => database.close());`;

function shellFor(path) {
  mkdirSync(dirname(path), { recursive: true });
  return hasBuiltin
    ? [process.execPath, ['--no-warnings', '-e', SHELL, path]]
    : ['sqlite3', ['-init', process.platform === 'win32' ? 'NUL' : '/dev/null', '-batch', '-bail', path]];
}

function sqlValue(value) {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return `'${text.replaceAll("'", "''")}'`;
}

/** The SQL that inserts one row. An object or a list is stored as JSON. */
export const insert = (table, row) =>
  `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.values(row).map(sqlValue).join()});\n`;

/** Runs SQL in another process, which then closes the database. */
export function runSql(path, sql) {
  execFileSync(...shellFor(path), { input: `${sql}\n${MARK}`, stdio: 'pipe' });
  return path;
}

/** Another process that holds the database open, as its owner would, until `close`, `crash` or the test's end. */
export function startWriter(context, path) {
  const child = spawn(...shellFor(path), { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  context.after(() => child.kill());
  return {
    run: (sql) =>
      new Promise((resolve, reject) => {
        const listen = (text) => String(text).includes('ready') && child.stdout.off('data', listen) && resolve(path);
        child.stdout.on('data', listen);
        ended.then(() => reject(new Error('The writer ended')));
        child.stdin.write(`${sql}\n${MARK}`);
      }),
    close: () => child.stdin.end() && ended,
    crash: () => child.kill('SIGKILL') && ended,
  };
}

/** Each file beside a database, with its time and bytes. */
export function filesBeside(path) {
  const folder = dirname(path);
  const stateOf = (file) => [statSync(file).mtimeMs, readFileSync(file).toString('base64')];
  return Object.fromEntries(readdirSync(folder).map((name) => [name, stateOf(join(folder, name))]));
}
