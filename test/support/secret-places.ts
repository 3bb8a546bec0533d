// Everyday ways to write a secret, one a line. `§` is the secret, `¶` a line break and `¤` a dollar sign.
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('¶', '\n').replaceAll('¤', '$'));

/** Places where even a plain word is a password. */
export const WORD_PLACES = lines(`
export DB_PASSWORD=§ && make
DBPASS=§
sqlplus -S scott/§@orcl
redis-cli \\¶  -h cache \\¶  -a \\¶  §
PGPASSWORD=§ psql -h db
MYSQL_PWD=§
DB_PASSWORD_PROD=§
JWT_SECRET=§
API_TOKEN=§
REDIS_AUTH=§
password: §¶user: app
password = "§"
spring.datasource.password=§
{"user": "app", "password": "§"}
client_secret: "§"
<password>§</password>
Server=db;Uid=app;Pwd=§;Encrypt=true
host=db user=app password=§ sslmode=require
CREATE ROLE app WITH PASSWORD '§';
CREATE USER app IDENTIFIED BY '§';
- name: DB_PASSWORD¶  value: §
<add key="SmtpPassword" value="§" />
const password: string = "§";
'password' => '§',
redis://:§@cache.example
app:§@tcp(db:3306)/shop
curl -su admin:§ https://api.example
curl --user 'admin:§' api.example
mysql -u app -p§ shop
sshpass -p § ssh host
docker login -u ci -p § registry.example
redis-cli -h cache -a § ping
sqlcmd -S db -U sa -P '§'
deploy --password § --yes
the password is "§"
`);

/** Places for a password that a person made up, or anything more random. */
export const PASSWORD_PLACES = lines(`
ENV DB_PASSWORD §
The staging password is:¶§
Here is the password for the **new** database:¶¶  §¶Keep it safe
| user | password |¶|---|---|¶| guest | none |¶| admin | § |
 name | db_password | port¶------+------+-----¶ shop | § | 5432
htpasswd -b .users admin §
rabbitmqctl change_password guest § && echo done
密码是 §
ARG ADMIN_PASS=§
set DB_PASSWORD=§
¤env:DB_PASSWORD = "§"
DB_PASSWORD ?= §
docker run -e POSTGRES_PASSWORD=§ postgres
helm install db --set auth.rootPassword=§,auth.database=shop
kubectl create secret generic db --from-literal=password=§
java -Ddb.password=§ -jar app.jar
keytool -list -storepass §
openssl pkcs12 -export -passout pass:§
mongosh -u app -p § shop
ldapsearch -D cn=admin -w § -b dc=shop
az login -u ci -p §
unzip -P § backup.zip
echo '§' | docker login --password-stdin
echo "app:§" | chpasswd
ConvertTo-SecureString "§" -AsPlainText
machine git.example login ci password §
requirepass §
db.example:5432:shop:app:§
jdbc:postgresql://db/shop?user=app&password=§&ssl=true
amqp://app:§@queue:5672/
auth: { user: 'app', pass: '§' }
{"name": "DB_PASSWORD", "value": "§"}
<property name="password">§</property>
<key>Password</key>¶<string>§</string>
variable "db_password" {¶  default = "§"¶}
password: ¤{DB_PASSWORD:-§}
define('DB_PASSWORD', '§');
os.environ.get("DB_PASSWORD", "§")
process.env.DB_PASSWORD || '§'
config.setPassword("§");
var password string = "§"
let password: &str = "§";
char password[] = "§";
#define WIFI_PASSWORD "§"
password := []byte("§")
NSString *password = @"§";
connect(user="app", passwd="§")
requests.get(url, auth=("admin", "§"))
smtp.login("ci", "§")
if (password === "§") {
Config{User:app Password:§}
{\\"password\\":\\"§\\"}
the password for staging is §
The admin password is now §.
I changed the password to § yesterday
Password for the staging database: §
log in as admin with password §
**Password:** \`§\`
| password | § |
credentials: admin / §
use § as the password
pw: §
UPDATE users SET password = crypt('§', gen_salt('bf'));
DriverManager.getConnection(url, "root", "§");
smbclient //nas/share -U bob%§
ssh-keygen -t ed25519 -N '§'
Passwort: §
密码：§
`);

/** Places for a generated key of any alphabet. */
export const KEY_PLACES = lines(`
STRIPE_KEY=§
API_KEY=\\¶  §
curl \\¶  -H "Authorization: Bearer \\¶§" \\¶  example.com
curl -s -b "theme=dark; id=§" example.com
| Service | **API key** (live) |¶|:--|--:|¶| Mail | **§** |
The token that they sent over is¶§
APP_KEY=base64:§
SECRET_KEY_BASE=§
GITHUB_PAT=§
HASH_SALT=§
Authorization: ApiKey §
Authorization: Basic §
Authorization: SSWS §
The client secret they emailed me is §
curl -H "Authorization: Bearer §" api.example
curl -H 'X-Api-Key: §' api.example
Ocp-Apim-Subscription-Key: §
Cookie: sessionid=§
Cookie: theme=dark; sid=§; lang=en
Set-Cookie: session=§; Path=/; HttpOnly
api.example/v1?key=§&page=2
blob.example/a?sv=2024&sig=§
AccountName=shop;AccountKey=§;EndpointSuffix=core.example
//registry.example/:_authToken=§
aws configure set aws_secret_access_key §
gh secret set DEPLOY_TOKEN --body "§"
vault login §
deploy --api-key § --yes
const apiKey: string = "§"
private static final String API_KEY =¶    "§";
headers["X-Auth-Token"] = "§"
req.Header.Set("Authorization", "Bearer §")
client = Client(api_key='§')
stripeKey: §
token: >-¶  §
api_keys:¶  - §
<ApiKey>§</ApiKey>
client-key-data: §
Error: invalid API key §
Incorrect API key provided: §.
401 Unauthorized: token '§' has expired
Rotate the webhook secret to §
my API key for the sandbox is §
Here is the token:¶¶\`\`\`¶§¶\`\`\`
§ is the new signing key
`);

/** Text with no secret. `§` is a hash or a UUID. */
export const HARMLESS = lines(`
AUTH_BACKEND=ldap
session_id=§
reset_password fails on iPhone15
htpasswd -c .users user1
| Key | Token id | Password policy |¶|---|---|---|¶| § | § | min8chars |
The token bug came in with this commit:¶§
The password rules are:¶argon2id for new accounts
uses: actions/checkout@§ and golang/protobuf3@v1
TOKEN_ENCODING=cl100k_base OAUTH_SCOPE=read:user PASSWORD_RESET_SUBJECT=Welcome
Revert "Rotate keys" (§)
ENTIRE_TOKEN_STORE=file
GORELEASER_FORCE_TOKEN=github
PASSWORD_HASHER=argon2id PASSWORD_MIN_LENGTH=12
SECRET_MANAGER=vault TOKEN_ISSUER=keycloak AUTH_REALM=internal
SMTP_AUTH=kerberos USE_TOKEN=true SORT_KEY=created_at
JWT_ALGORITHM=HS256 KEY_CIPHER=aes-256-gcm
token: string
password: string;
password: Optional[str] = None
secretKeyName: "shop-tls-2026"
secretName: db-creds-v2
password = os.environ["DB_PASSWORD"]
password = hashPassword(input, salt)
const token = await fetchToken();
apiKey: process.env.API_KEY,
connect(password=password, token=token2fa.value)
Password: cfg.DBPassword,
key := sha256.Sum256(data)
fields = ["password", "username"]
<input type="password" name="password" autocomplete="new-password">
max_tokens=100 MAX_TOKENS=4096 token_count: 123456 tokenizer: gpt2-large
PASSWORD=¤DB_PASSWORD TOKEN=<your token> secret: ***
token: ¤{{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
API_KEY=your-api-key-here
password_file: /run/secrets/db and private_key: ~/.ssh/id_ed25519
- name: DB_PASSWORD¶  valueFrom:¶    secretKeyRef:¶      name: db¶      key: password
The password is stored in the vault. The token was revoked.
The password for staging is in 1Password.
Password: must have twelve characters
the password is hashed with PBKDF2-HMAC-SHA256
The token is base64url encoded, and the key is Ed25519.
the token expires at 2026-03-01T10:00:00Z
author: dev42x and auth: oauth2
fix(auth): refresh the token before v1.12.0-rc1
Fix token refresh in §
The password check broke in commit §
§ Add token refresh
auth failed, request_id=§
token rejected for session §
{"session_id": "§", "input_tokens": 1200}
cache key: §
Idempotency-Key: §
key_id: § token_sha256: §
image: auth-service@sha256:§
token refresh fails in pod api-7d9f8b6c5d-x2k4p
--- PASS: TestParseV2Token (0.00s)
all tests pass: 3f2a9c1
git log -p § && mkdir -p build/x86_64
docker run -u 1000:1000 -p 8080:80 app
docker login -u ci --password-stdin registry.example
mysql -u app -p shop
postgres://db.example:5433/shop git@git.example:shop.git http://localhost:3000/@vite/client
postgres://app:¤PASSWORD@db.example https://user:token@host
sk-learn-model-selection-guide and task-1234567890123456789012345
Bearer authentication/authorization, Bearer YOUR_ACCESS_TOKEN_HERE
src/auth/token.ts:42 and PWD=/srv/shop
credentials: 'include'
Security review: PASS (low risk), and we pass verbose=false
lint	pass	1m39s
[fix/credential-helper 6cbb323d] Defer the helper
could not read Password for 'https://x@§.git.example': terminal prompts disabled
TestRefreshToken(0x2b93382bb8c8)
`);
