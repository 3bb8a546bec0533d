import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mask } from '../../src/text/mask.ts';
import { asksForSecret } from '../../src/text/secrets/asked.ts';
import { PASTED_IDS, pastedSecrets } from '../support/pasted-secrets.ts';
import { HARMLESS, KEY_PLACES, PASSWORD_PLACES, WORD_PLACES } from '../support/secret-places.ts';
import { secretMaker } from '../support/secrets.ts';

const { keys, passwords, word } = secretMaker(1);

for (const [name, places, kinds] of [
  ['a generated key', KEY_PLACES, keys],
  ['a made-up password', PASSWORD_PLACES, { ...keys, ...passwords }],
  ['a plain word', WORD_PLACES, { ...keys, ...passwords, word }],
]) {
  test(`masks the secret, and only it, wherever ${name} is given away`, () => {
    for (const place of places) {
      for (const make of Object.values(kinds)) {
        assert.equal(mask(place.split('§').join(make())), place.replace('§', '[redacted]'));
      }
    }
  });
}

test('leaves settings, code, prose, hashes and ids alone', () => {
  for (const line of HARMLESS) {
    for (const text of [keys.hex, keys.uuid].map((make) => line.replaceAll('§', make))) assert.equal(mask(text), text);
  }
});

test('a telling word anywhere before it on the line gives away 99 in 100 random keys', () => {
  const texts = Array.from({ length: 1000 }, () => `the token that they sent over reads ${keys.base64()}`);
  assert.ok(texts.filter((text) => mask(text) === text).length <= 10);
});

test('a random value is masked where a hash or an id would not be', () => {
  for (const place of ['sessionid=§', 'connect.sid=§; Path=/', 'db2 connect scott/§@orcl', '| Key |\n|---|\n| § |']) {
    assert.equal(mask(place.replace('§', keys.base62())), place.replace('§', '[redacted]'));
  }
});

test('outside a prompt, a random value with no prefix and no telling word is left alone', () => {
  const text = `the upload is called ${keys.base62()}`;
  assert.equal(mask(text), text);
});

const maskPrompt = ({ asked, before, secret, after }) =>
  mask(before + secret + after, { isTyped: true, isAsked: asksForSecret(asked) });

// A random string can read as words by chance, so each case is drawn ten times and may fail once.
function failingForms(cases, fails) {
  const failed = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap((seed) => pastedSecrets(seed, cases).filter(fails));
  return failed.map(({ form }) => form).filter((form, at, forms) => forms.indexOf(form) < at);
}

test('masks a secret that is pasted into a prompt with no name before it', () => {
  assert.deepEqual(
    failingForms(undefined, (pasted) => maskPrompt(pasted).includes(pasted.secret.slice(-8))),
    [],
  );
});

test('leaves the hashes, ids, ARNs, cache keys and ordinary answers of a prompt alone', () => {
  assert.deepEqual(
    failingForms(PASTED_IDS, (pasted) => maskPrompt(pasted).includes('[redacted]')),
    [],
  );
});
