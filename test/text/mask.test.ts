import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mask } from '../../src/text/mask.ts';
import { BASE62, secretMaker } from '../support/secrets.ts';

const { draw, keys } = secretMaker(1);
const RANDOM = draw(BASE62, 36);
const pem = (edge) => `-----${edge} RSA PRIVATE ${'KEY'}-----`;

// `@@` marks the place of the secret.
const SECRETS = [
  ...['sk-', 'sk-ant-api03-', 'sk_live_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'AIza', 'npm_', 'hf_'].map(
    (prefix) => ['use @@, then retry', prefix + RANDOM],
  ),
  ['id @@.', `AKIA${draw(BASE62, 16).toUpperCase()}`],
  ['cookie=@@;', ['eyJhbGciOiJub25l', 'eyJzdWIiOiIxIn0', RANDOM].join('.')],
  ['key:\n@@\nthen deploy', `${pem('BEGIN')}\n${RANDOM}\nAb==\n${pem('END')}`],
  ['@@\nand the paste ended', `${pem('BEGIN')}\n${RANDOM}\n${RANDOM}`],
  ['postgres://app:@@@db.example:5433/shop', 'p@ss/w0rd'],
  ['redis://:@@@cache.example', 'swordfish'],
  ['https://@@@git.example/shop.git', RANDOM],
  ['curl -H "Authorization: Bearer @@" api.example', RANDOM],
  ['Authorization: Basic @@', btoa('app:swordfish')],
  ['curl -u app:@@ api.example', 'swordfish'],
  ['mysql -u app -p@@ shop', 'swordfish'],
  ['export DB_PASSWORD=@@ && make', 'swordfish'],
  ['PASSWORD_ADMIN=@@', 'hunter22'],
  ['DB_PASS=@@', 'Tr0ub&dor(3)'],
  ['AWS_SECRET_ACCESS_KEY=@@', `/${RANDOM}+x`],
  ['SECRET_KEY_BASE=@@', 'a1'.repeat(200)],
  ['password: @@\nuser: app', 'swordfish'],
  ['password: @@ for staging', 'hunter22'],
  ['password = "@@"', 'open the pod bay'],
  ['{"apiKey": "@@", "port": 80}', RANDOM],
  ['{\\"client_secret\\":\\"@@\\"}', RANDOM],
  ['api.example/v1?token=@@&page=2', RANDOM],
  ['deploy --token @@ --yes', RANDOM],
  ['the staging password is @@.', 'hunter22'],
  ['**Password:** @@', 'hunter22'],
  ['//registry.example/:_authToken=@@', keys.uuid()],
];

const HARMLESS = [`a file that starts with ${pem('BEGIN')} is a key`, `GH_TOKEN=ghp_${'x'.repeat(36)}`];

for (const [context, secret] of SECRETS) {
  test(`masks only the secret in ${JSON.stringify(context)} (${secret.slice(0, 4)})`, () => {
    assert.equal(mask(context.replace('@@', secret)), context.replace('@@', '[redacted]'));
  });
}

for (const text of HARMLESS) test(`leaves alone: ${text}`, () => assert.equal(mask(text), text));

test('text made to slow a regular expression does not', { timeout: 120_000 }, () => {
  const shapes = ['eyJ-', 'eyJa', 'sk-', '://a:', pem('BEGIN')];
  const names = ['token=', 'token_', 'Bearer ', 'pwd="', 'key for a ', 'mysql -p ', 'Cookie: a=b; ', 'x is the '];
  const places = ['{value:a1b2c3', 'ab-', 'x@a.bc / ', ':1234:a:b:', '://a/aaaaaaaaaaaaaaaaaaaa', '\n'];
  for (const unit of [...shapes, ...names, ...places]) {
    assert.equal(typeof mask(unit.repeat(300_000 / unit.length), { isTyped: true }), 'string');
  }
});
