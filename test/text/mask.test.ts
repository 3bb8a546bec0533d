import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mask } from '../../src/text/mask.ts';

const RANDOM = 'q7Lm2Xw9Rt4Zb8Nc1Vd6Hs3Jk5Pf0GaYe2Ui';
const pem = (edge) => `-----${edge} RSA PRIVATE ${'KEY'}-----`;

// `@@` marks the place of the secret.
const SECRETS = [
  ...['sk-', 'sk-ant-api03-', 'sk_live_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'AIza', 'npm_', 'hf_'].map(
    (prefix) => ['use @@, then retry', prefix + RANDOM],
  ),
  ['id @@.', `AKIA${'Q7LM2XW9RT4ZB8NC'}`],
  ['cookie=@@;', ['eyJhbGciOiJub25l', 'eyJzdWIiOiIxIn0', RANDOM].join('.')],
  ['key:\n@@\nthen deploy', `${pem('BEGIN')}\n${RANDOM}\nAb==\n${pem('END')}`],
  ['@@\nand the paste ended', `${pem('BEGIN')}\n${RANDOM}\n${RANDOM}`],
  ['postgres://app:@@@db.example:5433/shop', 'p@ss/w0rd'],
  ['redis://:@@@cache.example', 'swordfish'],
  ['https://@@@git.example/shop.git', RANDOM],
  ['curl -H "Authorization: Bearer @@" api.example', RANDOM],
  ['Authorization: Basic @@', 'YXBwOnN3b3JkZmlzaA=='],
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
  ['//registry.example/:_authToken=@@', '0b9f3c52-7d1e-4a86-9c40-5e2f8a7b6d13'],
];

const HARMLESS = [
  'token: string',
  'secretKeyName: "shop-tls-2026"',
  'password: string;',
  'password = os.environ["DB_PASSWORD"]',
  'const token = await fetchToken();',
  'apiKey: process.env.API_KEY,',
  'connect(password=password, token=token2fa.value)',
  'max_tokens=100 MAX_TOKENS=4096 token_count: 123456 tokenizer: gpt2-large',
  'PASSWORD=$DB_PASSWORD TOKEN=<your token> secret: ***',
  'password_file: /run/secrets/db and private_key: ~/.ssh/id_ed25519',
  'The password is stored in the vault. The token was revoked.',
  'Password: must have twelve characters',
  'author: dev42x and auth: oauth2',
  'commit 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b, session 0b9f3c52-7d1e-4a86-9c40-5e2f8a7b6d13',
  'postgres://db.example:5433/shop git@git.example:shop.git http://localhost:3000/@vite/client',
  'postgres://app:$PASSWORD@db.example',
  'sk-learn-model-selection-guide and task-1234567890123456789012345',
  'Bearer authentication/authorization, Bearer YOUR_ACCESS_TOKEN_HERE',
  `a file that starts with ${pem('BEGIN')} is a key`,
  'src/auth/token.ts:42 and PWD=/srv/shop',
  "credentials: 'include'",
];

for (const [context, secret] of SECRETS) {
  test(`masks only the secret in ${JSON.stringify(context)} (${secret.slice(0, 4)})`, () => {
    assert.equal(mask(context.replace('@@', secret)), context.replace('@@', '[redacted]'));
  });
}

for (const text of HARMLESS) test(`leaves alone: ${text}`, () => assert.equal(mask(text), text));

test('text made to slow a regular expression does not', { timeout: 120_000 }, () => {
  for (const unit of ['eyJ-', 'eyJa', 'sk-', 'token=', 'token_', '://a:', 'Bearer ', pem('BEGIN'), 'mysql ', 'pwd="']) {
    assert.equal(typeof mask(unit.repeat(1_000_000 / unit.length)), 'string');
  }
});
