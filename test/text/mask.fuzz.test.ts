import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { mask } from '../../src/text/mask.ts';
import { check } from '../support/property.ts';

const fragment = fc.constantFrom(
  'password',
  'token',
  '=',
  ': ',
  '"',
  '://',
  '@',
  ' ',
  '\n',
  'Bearer ',
  'eyJ',
  'x9y8z7',
);
const noise = fc.array(fc.oneof(fragment, fc.string())).map((parts) => parts.join(''));
const token = fc
  .tuple(fc.constantFrom('ghp_', 'sk-', 'xoxb-', 'AIza'), fc.stringMatching(/^[A-Za-z0-9]{36}$/))
  .map((parts) => parts.join(''));

test('a token is masked whatever stands around it', () => {
  check(
    fc.property(noise, token, noise, (before, secret, after) => !mask(`${before} ${secret} ${after}`).includes(secret)),
    500,
  );
});

test('all that is not masked stays, in order', () => {
  check(
    fc.property(noise, (text) => {
      let at = 0;
      for (const kept of mask(text).split('[redacted]')) {
        at = text.indexOf(kept, at);
        assert.ok(at >= 0);
        at += kept.length;
      }
    }),
    500,
  );
});
