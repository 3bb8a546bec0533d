import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { apply, revert } from '../../src/install/edits/apply.ts';
import { check } from '../support/property.ts';

// Gives the text after a change, and after the user's own edit and the change's reversal.
function roundTrip(text, change, edit = (edited) => edited) {
  let current = text;
  const draft = { readText: () => current, write: (_path, next) => (current = next), notes: new Set() };
  const trace = apply(draft, { path: 'file', purpose: '', ...change }, []);
  const changed = current;
  current = edit(current);
  if (trace) revert(draft, JSON.parse(JSON.stringify(trace)));
  return { changed, reverted: current };
}

const RULES = {
  kind: 'json',
  items: [
    { keys: ['permissions', 'allow'], item: 'one' },
    { keys: ['permissions', 'allow'], item: 'two' },
    { keys: ['hooks', 'Start'], item: { command: 'three' } },
  ],
};

const space = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // a, ] \n', ' /* b, } */ ', '\n\n');
const container = (open, close, members) =>
  fc.tuple(members, fc.array(space, { minLength: 8, maxLength: 8 }), fc.boolean()).map(([parts, gaps, trailing]) => {
    const padded = parts.map((part, at) => gaps[at * 2] + part + gaps[at * 2 + 1]);
    return `${open}${padded.join(',')}${trailing && parts.length ? ',' : ''}${gaps[7]}${close}`;
  });
const object = (fields) =>
  container(
    '{',
    '}',
    fc
      .shuffledSubarray(Object.keys(fields))
      .chain((keys) => fc.tuple(...keys.map((key) => fields[key].map((value) => `"${key}": ${value}`)))),
  );
const list = container('[', ']', fc.shuffledSubarray(['"mine"', '"one"', '{"a": 1}']));
const settings = object({
  model: fc.constant('"big"'),
  permissions: object({ allow: list, deny: list }),
  hooks: object({ Start: list }),
});

test('JSON in any layout takes the items, keeps its comments, and is restored byte for byte', () => {
  const comments = (text) => text.match(/\/\/ a|\/\* b/g)?.length;
  check(
    fc.property(fc.constantFrom('', '\uFEFF'), settings, space, (mark, body, end) => {
      const text = mark + body + end;
      const { changed, reverted } = roundTrip(text, RULES);
      const errors = [];
      const { permissions, hooks } = parseJsonc(changed.slice(mark.length), errors, { allowTrailingComma: true });
      assert.deepEqual(errors, []);
      assert.deepEqual([permissions.allow.at(-1), hooks.Start.at(-1).command], ['two', 'three']);
      assert.equal(comments(changed), comments(text));
      assert.equal(reverted, text);
    }),
    1000,
  );
});

test('plain JSON stays plain, in its own indentation', () => {
  const { changed } = roundTrip('{\n    "permissions": {}\n}\n', RULES);
  assert.equal(changed, `${JSON.stringify(JSON.parse(changed), null, 4)}\n`);
});

test('a comment that the user put beside an added item outlives it', () => {
  const { reverted } = roundTrip('{}', RULES, (text) => text.replace('"one",', '"one", // why'));
  assert.match(reverted, /\/\/ why\n/);
  assert.deepEqual(parseJsonc(reverted), { permissions: { allow: [] } });
});

for (const text of [
  undefined,
  '\n',
  '# only a comment',
  '---\n',
  'redact: false',
  'a:\r\n  - b\r\n',
  '{ redact: false }',
  '{}',
  'personal: no # why\n',
  'personal:\n',
  'personal: true\n',
]) {
  test(`personal is switched on in ${JSON.stringify(text)}, and back`, () => {
    const { changed, reverted } = roundTrip(text, { kind: 'personal' });
    assert.equal(parseYaml(changed).personal, true);
    assert.equal(reverted, text);
  });
}

test('settings added after personal stay on their own lines', () => {
  const { reverted } = roundTrip('redact: false', { kind: 'personal' }, (text) => `${text}paths: [a]\n`);
  assert.deepEqual(parseYaml(reverted), { redact: false, paths: ['a'] });
});
