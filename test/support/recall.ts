import assert from 'node:assert/strict';

export const POSIX = { skip: process.platform === 'win32' && 'needs POSIX files and programs' };
export const SETTINGS = '~/.config/memory-recall/config.yaml';
export const GLOBAL_NOTES = '~/.local/share/memory-recall/memory';

/** A note's text, with `fields` as its frontmatter. */
export function note(text, fields = {}) {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${lines.join('')}---\n${text}\n`;
}

/** Files for `scratch` from `{id: text}` or `{id: [text, fields]}`. */
export const notes = (byId) =>
  Object.fromEntries(
    Object.entries(byId).map(([id, value]) => {
      const [text, fields] = [value].flat();
      return [`.memory/${id}.md`, note(text, { id, ...fields })];
    }),
  );

export const ids = (memories) => memories.map(({ id }) => id);
export const sortedContents = (memories) => memories.map(({ content }) => content).sort();
export const choose = (id, classification = 'direct') => ({ id, classification, reason: 'It answers the objective' });

/** A request that explores these searches, of which a string is a query. */
export const request = (searches, more = {}) => ({
  objective: 'Choose a retry policy',
  explore: searches.map((search) => (typeof search === 'string' ? { query: search } : search)),
  ...more,
});

/** The `data` of `explore`, `validate` or `select`. */
export const step = (box, name, body, ...flags) => box.recall(name, JSON.stringify(body), ...flags);

/** The options that make a library call read a scratch box. */
export const within = (box, env = {}) => ({ project: box.project, env: { ...box.env, ...env } });

/** What a call that must succeed prints with `--text`. */
export function textOf(box, ...args) {
  const { status, stdout, stderr } = box.call('recall', ['--text', ...args]);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Checks that a call failed with one error of this code and no stack trace, and gives that error. */
export function assertFails({ status, stdout, stderr, error }, code, message = /./) {
  assert.deepEqual({ status, stdout, code: error?.code }, { status: 1, stdout: '', code }, stderr);
  assert.deepEqual(JSON.parse(stderr), { ok: false, error: { code, message: error.message, details: error.details } });
  assert.match(error.message, message);
  assert.doesNotMatch(stderr, /\bat .*:\d+:\d+/);
  return error;
}

/** Puts a file that is no database where opencode keeps its own. */
export const corruptOpencode = (box) =>
  box.write({ '~/.local/share/opencode/opencode.db': 'no database '.repeat(500) });
