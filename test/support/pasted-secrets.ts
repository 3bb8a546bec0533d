import { BASE62, secretMaker } from './secrets.ts';

// Secrets as people paste them, one a line. `«»` holds the secret, `¶` is a line break, and `¦` ends the agent's
// turn before. `{a32}` is 32 letters and digits, `{h32}` hex, `{l32}` lower case, `{U32}` upper case, `{b32}` base64,
// `{u32}` its form for URLs and `{d8}` digits. `{uuid}`, `{human}`, `{generated}` and `{word}` are what they say.
const PASTED = `
«{a32}»
«{a20}»
«{b43}=»
«{u43}»
«{l32}»
«{generated}»
here you go: «{a40}»
try this one «{a24}»
«{a32}»¶¶that one is for staging
ok use «{u40}» instead
the new one is «{b40}», the old one was revoked
«{h32}:{a24}»
«sbp_{h40}»
deploy it to supabase with «sbp_{h40}» and then run the migrations against the staging project
join the tailnet using «tskey-auth-{a12}-{a32}» and check that the node shows up in the admin console
I made «re_{a8}_{a24}» in the Resend dashboard, please wire up the welcome mail with it
run the load test against the preview with «dp.st.dev.{a40}» and tell me the p95 latency
the Mapbox account gave me «sk.{a60}.{u22}» for the tile uploads, can you finish the script
set up the bot, BotFather says «{d10}:AA{u33}» and it should post to the ops channel
Notion gave me «ntn_{d11}{a35}» for the integration that syncs the roadmap pages
please push the image to the registry with «acme_live_{a32}» once the build is green
use «pscale_pw_{u43}» when you connect to the branch database from the migration job
the Discord bot logs in with «{a26}.{a6}.{u38}» but never joins the voice channel
New Relic gave us «NRAK-{U27}» for querying the dashboards from the release script
flyctl prints «fo1_{u43}» and then the deploy hangs while it waits for the builder
https://eth-mainnet.g.alchemy.example/v2/«{u32}»
RPC_URL=https://mainnet.infura.example/v3/«{h32}»
curl https://api.telegram.example/bot«{d10}:AA{u33}»/getUpdates
post the alerts to https://hooks.zapier.example/hooks/catch/123456/«{a24}»/ when the job fails
the cron should ping https://hc-ping.example/«{uuid}» after each backup
fetch("https://v6.exchangerate-api.example/v6/«{h24}»/latest/USD")
trigger https://api.vercel.example/v1/integrations/deploy/prj_shop/«{a20}» after the content changes
https://maker.ifttt.example/trigger/door/with/key/«{u22}»
curl "https://weather.example/data?q=Oslo&appid=«{h32}»" gives 401
https://maps.example/route?appId=«{uuid}»&page=2
https://maps.example/route?key=«{h32}»
https://chat.example/hooks/«{l26}»
https://fn.azurewebsites.example/api/sync?code=«{u54}==»
{¶  "name": "STRIPE_WEBHOOK_SECRET",¶  "type": "encrypted",¶  "value": "«{a32}»"¶}
{¶  "value": "«{human}»",¶  "key": "DB_PASSWORD"¶}
- value: «{human}»¶  name: SMTP_PASSWORD
- key: API_TOKEN¶  scope: RUN_TIME¶  type: SECRET¶  value: «{h40}»
{"Name": "/prod/db/password", "Type": "SecureString", "Value": "«{generated}»"}
{¶  "ParameterKey": "MasterPassword",¶  "ParameterValue": "«{human}»"¶}
{¶  "Name": "prod/db",¶  "SecretString": "«{generated}»"¶}
password:¶  description: for the admin¶  default: «{human}»
"db_password": {¶  "sensitive": true,¶  "type": "string",¶  "value": "«{generated}»"¶}
kind: Secret¶data:¶  DATABASE_URL: «{b60}»
db.internal:6432:shop:app:«{human}»
localhost:5432:*:postgres:«{word}»
*:*:*:replicator:«{generated}»
my .pgpass has db.example:25060:defaultdb:doadmin:«{a16}» and psql still asks
dana@shop.example / «{human}»
log in as qa@shop.example / «{generated}» and open the orders page
test account: qa@shop.example:«{human}»
admin / «{human}»
qa@shop.example¶«{human}»
sign in with qa@shop.example and «{human}»
user admin, pw «{human}»
machine api.example login ci password «{word}»
Please paste the password.¦«{human}»
Please paste the password.¦«{word}»
What is the database password?¦it's «{human}»
I need your API key to go on. Can you send it?¦«{h32}»
Could you give me the token for the registry?¦sure: «{uuid}»
Enter the passphrase for the deploy key:¦«correct horse battery staple»
What is the sudo password on that host?¦«{generated}» but be careful with that machine
Please send the 2FA code or the PIN.¦«{d6}»
aws configure set aws_secret_access_key «{b40}»
AccountName=shop;AccountKey=«{b86}==»;EndpointSuffix=core.example
twilio.Client("AC0123", "«{a32}»")
ngrok config add-authtoken «{a27}_{a21}»
SENTRY_DSN=https://«{h32}»@o1.ingest.example/42
otpauth://totp/shop:dana?secret=«{U32}»&issuer=shop
vault operator unseal «{b44}»
here: «dapi{h32}»
«{h32}-us14»
«pul-{h40}»
«{word}42!»
«{a48}»
"«{u32}»"
«{U20}»
«{a4}-{a4}-{a4}-{a4}-{a4}»
«{l16}»
here: «{b24}»
new one → «{a32}»
Use this for the Cloudflare API calls when you purge the cache at the end of the deploy script, thanks a lot: «{u40}»
I generated «{a44}» on their dashboard this morning, so go ahead and finish the integration and run all of the tests again
wire up analytics using «phx_{a43}» and then confirm that the events show up in the dashboard for the checkout funnel
Perplexity gave us «pplx-{a48}» so please swap the search backend over to it and rerun the evaluation suite on the sample
connect to Airtable with «pat{a14}.{h64}» and copy the rows of the customers table into the local database for testing
send mail through Brevo using «xkeysib-{h64}-{a16}» and make sure that bounces are written to the log as warnings
run the collection with «PMAK-{h24}-{h34}» and report which of the requests fail against the staging environment today
Atlassian gave me «ATATT3x{u180}={U8}» so pull the open tickets of the board and group them by the component they name
use «r8_{a37}» for the image model and keep the outputs in the bucket that we made last week for the experiments
the Square sandbox takes «EAAA{u60}» so finish the checkout flow and add a test for a card that is declined by the bank
tavily is «tvly-dev-{a32}» and you can use it for the research agent, but keep the number of calls low for the moment
Azure made «{a3}8Q~{u34}» for the app registration, so finish the sign-in flow and then check the redirect in the browser
https://outlook.office.example/webhookb2/{uuid}@{uuid}/IncomingWebhook/«{h32}»/x
https://hook.eu1.make.example/«{l32}»
https://uptime.betterstack.example/api/v1/heartbeat/«{a24}»
https://api.pirateweather.example/forecast/«{a32}»/52.1,4.3
https://rpc.ankr.example/eth/«{h64}»
https://open.feishu.example/open-apis/bot/v2/hook/«{uuid}»
https://dl.cloudsmith.example/«{a16}»/acme/repo/npm/
{"value": "«{a24}»", "name": "X-Api-Key"}
{¶  "key": "client_secret",¶  "enabled": true,¶  "value": "«{u40}»"¶}
[{"name":"PORT","value":"8080"},{"name":"REDIS_PASSWORD","secret":true,"value":"«{word}»"}]
env:¶  - name: SESSION_SECRET¶    # rotated in March¶    value: "«{h32}»"
{¶  "type": "password",¶  "label": "Admin",¶  "value": "«{human}»"¶}
{ name: 'apiToken',¶  required: true,¶  value: '«{a20}»' }
{¶  "Key": "DbPassword",¶  "Val": "«{human}»"¶}
- secret: stripe¶  data: «{a32}»
{¶  "name": "MAIL_PASSWORD",¶  "options": { "masked": true },¶  "value": "«{human}»"¶}
echo "pg.internal:5433:analytics:report_ro:«{generated}»" >> ~/.pgpass
(dana@shop.example / «{human}»)
login: dana+test@shop.co.uk/«{human}»
dana@shop.example, «{generated}»
use dana@shop.example / «Sunny!Meadow» to get in
dana@shop.example - «{human}»
dana / «{word}42!»
test account: qa@shop.example / «{word}»
I can't connect without the DB password. Could you provide it?¦«{word}»
Which password should I use for the admin account?¦«{human}»
The command is waiting for your sudo password.¦«{human}»
Please paste the token here and I'll add it to .env.¶¶1. Open settings¶2. Click New¶3. Copy the value¦«{h40}»
please paste the password¦ok here it is «{human}» thanks
please paste the password¦here: «{word}»
Can you share the credentials for staging?¦admin:«{human}»
Paste the app password that Google shows.¦«abcd efgh ijkl mnop»
`;

/** The same with nothing to mask: `«»` holds a hash, an id or an ordinary answer. */
export const PASTED_IDS = `
«{h40}»
«{h7}»
«{uuid}»
«{h64}»
«{h32}»
revert «{h40}» please
what happened in «toolu_01{a22}»?
«call_{a24}»
«req_011C{a20}»
«msg_01{a22}»
«resp_{h48}»
«ses_{h12}{a14}»
«chatcmpl-{a29}»
why did «cus_{a14}» get charged twice for «pi_3{a23}»
«cs_test_{a58}»
«arn:aws:iam::{d12}:role/service-role/deploy-{U13}»
«arn:aws:secretsmanager:eu-west-1:{d12}:secret:prod/db-{a6}»
«arn:aws:cloudformation:us-east-1:{d12}:stack/shop/{uuid}»
«arn:aws:kms:us-east-1:{d12}:key/{uuid}»
«Linux-node-{h64}»
«node-cache-Linux-x64-npm-{h64}»
«setup-go-Linux-ubuntu22-go-1.22.1-{h64}»
«v1-deps-{b43}=»
cache miss for «build_{h40}»
the cache key is «deps_{h32}»
«user:{uuid}:profile:v2»
«sha512-{b86}==»
golang.org/x/sys v0.1.0 «h1:{b43}=»
«SHA256:{b43}»
ssh-ed25519 «AAAAC3NzaC1lZDI1NTE5AAAAI{b43}» dana@laptop
«sha256:{h64}»
«i-0{h16}»
«0x{h40}»
«01J{U23}»
«api-7d9f8b6c5d-x2k4p»
«/nix/store/{l32}-openssl-3.0.12/lib»
«dist/assets/index-{a8}.js»
«main.{h20}.chunk.js»
«AbstractSingletonProxyFactoryBeanV2Impl»
«TestHTTPSProxyWithTLS13AndIPv6_Retries»
«test_parse_utf8_bom_with_crlf_and_x509_v3»
«_ZN5boost6system6detail10cat_holderIvE24system_category_instanceE»
«_ZNSt6vectorIiSaIiEE9push_backERKi»
«ERR_OSSL_EVP_UNSUPPORTED_X509_V3»
«TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256»
«x86_64-unknown-linux-gnu»
«claude-3-5-sonnet-20241022»
«20240101120000_add_users_table»
«v0.0.0-20231006140011-{h12}»
«claude/fix-login-flow-011C{a20}»
«GHSA-{l4}-{l4}-{l4}»
see https://github.com/acme/webhook-relay/commit/«{h40}»
https://github.com/acme/hooks/blob/«{h40}»/README.md
https://docs.google.com/document/d/«1{u43}»/edit
https://drive.google.com/drive/folders/«1{u32}»
https://www.figma.com/design/«{a22}»/Shop
https://www.notion.so/acme/Roadmap-«{h32}»
https://gist.github.com/dana/«{h32}»
https://claude.ai/code/«session_01{a22}»
https://api.shop.example/v1/orders/«{uuid}»
https://vercel.com/acme/shop/«{a28}»
https://www.youtube.com/watch?v=«{u11}»
https://open.spotify.com/track/«{a22}»
https://registry.example/v2/shop/blobs/sha256:«{h64}»
https://github.com/user-attachments/assets/«{uuid}»
https://pkg.go.dev/crypto/x509/«ParsePKCS8PrivateKey»
trace id «{a32}» is slow
x-amz-cf-id: «{u54}==»
scp dump.sql deploy@db.example.com:«backup2024»
dana@shop.example, «2026-03-01T10:00:00+01:00»
dana@shop.example / «lee2@shop.example»
Author: dana@shop.example¶«{h8}»
«2001:db8:1234:abcd:ef01:2345:6789:1»
{"name": "PORT", "value": "«8080»"}, {"name": "DB_PASSWORD", "valueFrom": "vault"}
- name: DB_PASSWORD¶  valueFrom: vault¶- name: REGION¶  value: «frankfurt2»
{"key": "sort_key", "value": "«{uuid}»"}
token:¶  description: GitHub token¶  default: «github.token»
password_min_length:¶  default: «twelve»
{ type: 'password', name: 'password', value: «form.password» }
«fix#1234»
macOS / «Windows11»
Escalate to ops@shop.example / «PagerDuty»
Escalate to ops@shop.example / «#incidents2»
login failed password «incorrect»
«100%done»
app.js:1234:error:parse:«failed»
https://api.shop.example/v1/webhooks/«{uuid}»/deliveries
«react@18.3.1»
«grep -E 'a1.*b2$'»
«x=a1&y=b2&z=c3»
«https://shop.example/?a=1&b=2»
Please paste the password.¦«continue»
Please paste the password.¦«it is in the vault, look there»
Please paste the password.¦«use the one in .env.local»
What is the password policy?¦«twelve»
Which key should I sort by?¦«created_at»
What is the primary key?¦«order_id»
I need the key for the cache. Which commit?¦commit «{h7}»
The token is refreshed now. Shall I push?¦«{h7}»
Please paste the error.¦«ECONNRESET»
`;

const [LOWER, UPPER] = [BASE62.replace(/[A-Z]/g, ''), BASE62.replace(/[a-z]/g, '')];
const ALPHABETS = {
  a: BASE62,
  b: `${BASE62}+/`,
  u: `${BASE62}-_`,
  l: LOWER,
  U: UPPER,
  h: '0123456789abcdef',
  d: '0123456789',
};

/** Each case with its secret made up anew from the seed. */
export function pastedSecrets(seed, cases = PASTED) {
  const { draw, keys, passwords, word } = secretMaker(seed);
  const makers = { ...passwords, word, uuid: keys.uuid };
  const fill = (form) =>
    form.replace(/\{([a-zU]+)(\d*)\}/g, (_, kind, length) => makers[kind]?.() ?? draw(ALPHABETS[kind], Number(length)));
  return cases
    .trim()
    .split('\n')
    .map((form) => {
      const [turn, asked = ''] = form.replaceAll('¶', '\n').split('¦').reverse();
      const [before, secret, after] = turn.split(/[«»]/).map(fill);
      return { form, asked, before, secret, after };
    });
}
