"""Invented secrets in their surroundings, and harmless look-alikes.

A slot such as `<hex 32>` is filled when a test runs, so that no token-shaped string is stored here.
"""

import random
import re
import string

_ALPHABETS = {
    "mixed": string.ascii_letters + string.digits,
    "base64": string.ascii_letters + string.digits + "+/",
    "urlsafe": string.ascii_letters + string.digits + "-_",
    "lower": string.ascii_lowercase + string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "letters": string.ascii_letters,
    "hex": "0123456789abcdef",
    "digits": string.digits,
}
_SLOT = re.compile(rf"<({'|'.join(_ALPHABETS)}) (\d+)>|<(word|human|uuid)>")


def filled(shape: str, seed: int) -> tuple[str, list[str]]:
    """A shape with its slots filled, and what was put in them."""
    chance = random.Random(f"{seed} {shape}")
    values = []

    def drawn(alphabet: str, length: int) -> str:
        return "".join(chance.choices(_ALPHABETS[alphabet], k=length))

    def fill(slot: re.Match[str]) -> str:
        word = chance.choice(["marmalade", "tangerine", "porcupine", "lighthouse"])
        if slot[1]:
            values.append(drawn(slot[1], int(slot[2])))
        elif slot[3] == "uuid":
            values.append("-".join(drawn("hex", length) for length in (8, 4, 4, 4, 12)))
        else:
            values.append(word if slot[3] == "word" else f"{word.title()}{drawn('digits', 2)}")
        return values[-1]

    return _SLOT.sub(fill, shape.replace("⏎", "\n")), values


def leaks(cleaned: str, values: list[str]) -> bool:
    """Whether eight characters in a row of any value, or all of a shorter one, can still be read."""
    return any(value[at : at + 8] in cleaned for value in values for at in range(max(len(value) - 7, 1)))


SECRETS = r"""
the key's <hex 32>
The API key is:⏎⏎```⏎<lower 18>⏎```
Authorization: GenieKey <uuid>
JSESSIONID=<hex 32>
gh auth login --with-token <<< <hex 40>
echo <hex 40> | gh auth login --with-token
wandb login <hex 40>
-Dsonar.login=<hex 40>
openssl enc -aes-256-cbc -k <human>
lftp -u bob,<human> host
twine upload -u bob -p <human>
rabbitmqctl add_user bob <human>
sqlplus scott/<human>@orcl
<key>Password</key> <string><word></string>
<password>⏎  <word>⏎</password>
<password><![CDATA[<word>]]></password>
{"ParameterKey":"DBPassword","ParameterValue":"<word>"}
password: !!str <word>
char password[] = "<word>";
password: ${DB_PASSWORD:<human>}
variable "db_password" {⏎  default = "<word>"⏎}
jwt.sign(payload, '<word>')
SET PASSWORD FOR root = '<word>'
log in as admin:Tr<digits 2>b&<mixed 8>
<hex 32> is the API key
| user | password |⏎|---|---|⏎| bob | <human> |
DBPASS=<word>
TOTP_SEED=<upper 16>
DB_PASSWORD={k7<mixed 12>
DB_PASSWORD=ab`<mixed 12>
password%3D<human>%26next
app:<human>@db.example.com:5432/shop
mc alias set s3 http://localhost minio q7Zx4K<digits 2>vB9wM3
RAILS_MASTER_KEY=<hex 32>
APP_KEY=base64:<base64 43>=
AWS_SECRET_ACCESS_KEY=/<base64 39>
AWS_SESSION_TOKEN=<base64 900>
AWS_SESSION_TOKEN="<base64 900>"
DB_PASSWORD=ab3,<mixed 12>
DB_PASSWORD=ab;<mixed 9>
DB_PASSWORD=$<mixed 6>!<mixed 8>
DB_PASSWORD=(<mixed 9>)x
DB_PASSWORD="it's <word>"
SECRET_KEY=ab(<mixed 30>
SECRET_KEY = 'django-insecure-<lower 9>#(<lower 12>)@*<lower 20>'
SECRET_KEY_BASE=<hex 128>
PGPASSWORD=<word> psql -h db
MYSQL_PWD=<word>
SMTP_PASS=<word>
JWT_SECRET=<word>
JWT_SECRET: my-<word>-jwt
GITHUB_TOKEN_CI=<hex 40>
DB_PASSWORD_REPLICA=<human>
HEROKU_API_KEY=<uuid>
POSTMARK_KEY=<uuid>
AZURE_DEVOPS_PAT=<lower 52>
HASH_SALT=<hex 24>
DD_APP_KEY: <hex 40>
WALLET_PRIVATE_KEY=0x<hex 64>
LICENSE_KEY=<upper 5>-<upper 5>-<upper 5>-<upper 5>
docker run -e POSTGRES_PASSWORD=<word> postgres
ENV API_KEY <hex 32>
set -x OPENWEATHER_KEY <hex 32>
setx API_TOKEN "<hex 32>"
$env:DB_PASSWORD = "<word>"
DB_PASSWORD ?= <human>
password: ${DB_PASSWORD:-<human>}
spring.datasource.password=<human>
-Dsonar.token=<hex 40>
password    = "<word>"
password: <word>
password: '<word> and more'
password: |⏎  <mixed 14>
pass: "<human>"
pwd=<human>
wpa_passphrase=<human>
psk="<human>"
- name: DB_PASSWORD⏎  value: <human>
{"name": "API_KEY", "value": "<hex 32>"}
<add key="DbPassword" value="<human>" />
<password><word></password>
<apiKey><hex 32></apiKey>
client-key-data: LS0tLS1CRUdJTi<base64 80>
tls.key: <base64 60>
//registry.example.com/:_auth=<base64 30>==
//registry.example.com/:_authToken=<uuid>
{"auths": {"example.com": {"auth": "<base64 24>"}}}
{\"client_secret\":\"<urlsafe 24>\"}
{"refreshToken":"<hex 48>"}
'password' => '<word>',
define('DB_PASSWORD', '<mixed 14>');
define('AUTH_SALT', '<mixed 40>');
os.getenv("DB_PASSWORD", "<mixed 14>")
os.getenv("DB_PASSWORD", "<word>")
os.environ["API_KEY"] = "<hex 32>"
process.env.JWT_SECRET || '<word>'
config.setPassword("<word>");
apiKey := "<lower 24>"
var password string = "<word>"
const API_KEY: &str = "<hex 32>";
app.secret_key = b'<hex 24>'
requests.get(url, auth=("admin", "<word>"))
HTTPBasicAuth('admin', '<word>')
headers.set("X-Api-Key", "<hex 32>")
Server=db;User Id=sa;Password=<human>;Encrypt=true
AccountName=shop;AccountKey=<base64 86>==;EndpointSuffix=example.net
host=db user=app password=<human> dbname=shop
postgres://app:Zq8x/<mixed 12>@db.example.com/app
postgres://app:p@<mixed 9>#1@db.example.com/app
amqp://me@example.com:<word>@queue.example.com
redis://:<word>@localhost:6379
https://<mixed 40>@git.example.com/org/repo.git
https://<hex 40>:x-oauth-basic@git.example.com/org/repo.git
https://<hex 32>@o1.ingest.example.io/42
app:<mixed 14>@tcp(db.example.com:3306)/app
jdbc:oracle:thin:scott/<word>@db:1521/x
jdbc:mysql://db/shop?user=app&password=<human>&ssl=true
https://api.example.com/v1/x?key=<hex 32>
https://api.example.com/v1/x?q=1&apikey=<upper 16>&page=2
https://api.example.com/weather?appid=<hex 32>
https://files.example.com/a.zip?X-Amz-Signature=<hex 64>
https://files.example.com/a.zip?sv=2024&sig=<mixed 20>%2B<mixed 22>%3D
https://app.example.com/callback?code=<hex 20>&state=1
https://app.example.com/#access_token=<lower 30>
https://hooks.slack.com/services/T01/B02/<mixed 24>
https://discord.com/api/webhooks/1234567890/<urlsafe 68>
https://api.telegram.org/bot1234567890:AA<urlsafe 33>/getMe
https://mainnet.infura.io/v3/<hex 32>
https://rpc.example.com/v2/<mixed 32>
otpauth://totp/shop?secret=<upper 16>&issuer=shop
{"Authorization": "Basic <base64 30>=="}
authorization: basic <base64 30>==
Authorization: <mixed 40>
Authorization: <hex 32>
Authorization: Token <hex 40>
Proxy-Authorization: Basic <base64 16>
Bearer 12|<mixed 40>
Authorization: Bearer <uuid>
PRIVATE-TOKEN: <urlsafe 20>
Ocp-Apim-Subscription-Key: <hex 32>
X-Hub-Signature-256: sha256=<hex 64>
Cookie: theme=dark; sessionid=<lower 32>
Set-Cookie: PHPSESSID=<hex 26>; HttpOnly
Cookie: _shop=<hex 32>
curl -s -u admin:<word> https://example.com
curl https://example.com \⏎  --user "admin:<word>"
curl -u <hex 32>: https://example.com
mysql -u root -p<word> shop
mysqldump -p'<word> x' shop
sshpass -p <word> ssh host
docker login -u me -p <word> example.com
echo <word> | docker login --password-stdin
echo '<word>' | sudo -S ls
redis-cli -h cache -a <word> ping
sqlcmd -S db -U sa -P '<word>'
ldapsearch -x -w <word>
openssl pkcs12 -export -passout pass:<word>
keytool -list -storepass <word>
htpasswd -bc users admin <word>
deploy --token <hex 24>
deploy --api-key=<lower 20>
deploy --password <human>
deploy --client-secret "<word>"
kubectl create secret generic db --from-literal=password=<human>
aws configure set aws_secret_access_key <base64 40>
gh secret set DEPLOY_KEY --body <hex 40>
vault login <uuid>
machine example.com login me password <word>
db.example.com:5432:shop:app:<word>
requirepass <word>
CREATE USER app WITH PASSWORD '<word>';
ALTER USER app IDENTIFIED BY '<word>';
admin:$2b$12$<mixed 53>
the password is <human> for now
the password is "<word>"
The password is <word>2abc.
The password is <word>7
The password for the staging database is <human>.
I changed the password to <human>
log in with password <human>
my API key is <hex 32>
Here is the token:⏎⏎<hex 40>
use this key `<hex 32>`
**Password:** <human>
| API key | <hex 32> |
Passwort: <human>
密码是<human>，不要改
パスワード：<human>
пароль: <human>
the PIN is <digits 6>
try <mixed 32> instead
try <base64 44> instead
try <urlsafe 43> instead
try <lower 40> instead
acme_live_<mixed 28>
sk-ant-api03-<urlsafe 90>
sk-<hex 32>
ghp_<mixed 36>
glpat-<urlsafe 20>
xoxb-<digits 12>-<digits 12>-<mixed 24>
AKIA<upper 16>
AIza<urlsafe 35>
hf_<letters 34>
dop_v1_<hex 64>
shpat_<hex 32>
dapi<hex 32>
SK<hex 32>
<hex 32>-us14
SG.<urlsafe 22>.<urlsafe 43>
hvs.<urlsafe 90>
AGE-SECRET-KEY-1<upper 58>
abc8Q~<urlsafe 34>
eyJ<urlsafe 20>.eyJ<urlsafe 40>.<urlsafe 43>
export STRIPE_WEBHOOK_SIGNING=<hex 48>
TWILIO_AUTH=<hex 32>
DB_PW=<word>
db_pass = "<word>"
dbPass: '<human>'
ADMIN_PASSWORD = <word>
admin_password: <word> # rotate
password=<word>&user=me
login: admin / <human>
creds: admin:<human>
user admin, pass <human>
Username: admin Password: <human>
"Password" : "<word>"
password:<human>
PASSWORD: '<word>'
:password => "<word>"
password <- "<word>"
Password = @"<human>";
psql "host=db password='<word>'"
wget --password=<word> ftp://x
wget --http-password <word> http://x
http -a admin:<word> example.com
smbclient -U admin%<human> //srv/share
ConvertTo-SecureString "<human>" -AsPlainText
gpg --passphrase <word> -d x
ssh-keygen -N "<word>" -f k
zip -P <word> a.zip b
7z a -p<human> a.7z
npm config set //r.example.com/:_authToken <uuid>
git config github.token <hex 40>
heroku config:set SECRET_TOKEN=<hex 64>
helm install x --set db.password=<word>
terraform apply -var="db_password=<word>"
variable "db_password" { default = "<human>" }
<input type="password" value="<human>">
<property name="password" value="<word>"/>
<key>APIKey</key>⏎<string><hex 32></string>
<Password>⏎  <human>⏎</Password>
mongodb+srv://u:<human>@c.example.net/db
https://user:p%40<mixed 8>@example.com
ftp://anonymous:<word>@example.com
smtp://apikey:SG.<urlsafe 22>.<urlsafe 43>@smtp.example.net
X-Auth-Token: <uuid>
X-Amz-Security-Token: <base64 200>
api-key: <hex 32>
-H "apikey: <lower 32>"
X-CSRF-Token: <hex 40>
Authorization: AWS4-HMAC-SHA256 Credential=x/2024, Signature=<hex 64>
Authorization: Digest username="a", response="<hex 32>"
Authorization: Bearer <hex 32>
Authorization: Client-ID <hex 16>
authorization = "Bearer <lower 20>"
ENCRYPTION_IV=<hex 32>
WEBHOOK_URL=https://example.com/hook/<uuid>
SENTRY_DSN=https://<hex 32>@sentry.example.com/1
TOTP seed: <upper 32>
mnemonic = "<word> <word> <word> <word>"
PrivateKey = <base64 43>=
PresharedKey = <base64 43>=
token=<digits 12>
secret is <human>
The staging token, if you need it, is <hex 40>
API key for Mailgun — <hex 32>
key -> <hex 32>
use <human> as the password
use <hex 32> as the API key
the root pw is <human>
my password's <human>
Password (staging): <human>
password - <human>
client_secret%3D<hex 32>%26x
&quot;password&quot;:&quot;<human>&quot;
DB\_PASSWORD=<word>
password=<word>é1
password: "pä<word>"
PASSWORD=пароль<digits 8>
secrets:⏎  stripe: <hex 32>
API_KEYS=<hex 32>,<hex 32>
api_keys: ["<hex 32>", "<hex 32>"]
BASIC_AUTH=admin:<word>
NEO4J_AUTH=neo4j/<word>
DriverManager.getConnection(url, "root", "<human>")
smtp.login("me@example.com", "<human>")
ALTER ROLE app PASSWORD '<word>'
""".strip().splitlines()

HARMLESS = r"""
existingSecret: postgres-credentials
password: bcrypt
USE_AUTH=enabled REQUIRE_PASSWORD=always NUM_PASS=120
EOS_TOKEN="endoftext"
changePassword: 'change-password'
auth: next-auth@5.0.0-beta.4
private key: ed25519
access token: 15-minute expiry
login fails on python311
ENCRYPTION_KEY=<base64_32_char_key>
glTexCoord2hvNV Int32x4ToF32x4 SHA256withRSA
Always call fetch with credentials: 'include'.
credentials: "same-origin"
Always use the design token color-primary-500-contrast for buttons.
token: "color-primary-500"
Always enforce Password: minimum 8 characters.
Never edit the token src/auth/token_store_v2.py by hand.
token = get_token()
token = self.next_token
Client(token=auth_token, password=db_password)
login(password=password)
password: string;
password: SecretStr
password: z.string().min(8),
password: "Password is required"
token: uint32
if token == other:
max_token=10000000
MAX_TOKENS=4096
api_key = os.environ['API_KEY']
api_key: "OPENAI_API_KEY"
["password", "email"]
("DB_PASSWORD", "DB_HOST")
password: ${{ secrets.DB_PASSWORD }}
TOKEN=$GITHUB_TOKEN
API_KEY=your_api_key_here
PASSWORD_FILE=/run/secrets/db
GOOGLE_APPLICATION_CREDENTIALS=./service-account.json
TOKEN_URL=https://example.com/oauth2/token
PWD=/home/me/project
secret: <your secret here>
secretName: tls-secret-2024
key = 'user_name'
sort(key=itemgetter0)
cache_key = <hex 32>
key: <uuid>
session_id: <uuid>
session <uuid>
Two-pass: summarise first
first_pass = result
--- PASS: TestBase64RoundTrip (0.01s)
Forgot password: send a link
The token is refreshed hourly, and the password is hashed.
Use a Bearer authentication header.
auth: OAuth2
Pin the action to <hex 40>
Fixed the token in <hex 40>
the key commit is <hex 7>
commit <hex 40>
image@sha256:<hex 64>
"integrity": "sha512-<base64 86>=="
example.com/mod v1.2.3 h1:<base64 43>=
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5<base64 48>
toolu_01<mixed 22>
ses_<hex 12><mixed 14>
01<upper 24>
https://docs.google.com/document/d/<mixed 44>/edit
/var/folders/zz/<lower 30>/T/TestAttribution1234567890/001
/Users/me/.claude/projects/-Users-me-Work-shop2/<uuid>.jsonl
dist/assets/index-<mixed 8>.js
task-list-for-the-2026-release-candidate
sk-learn-compatible-estimators
npm_config_registry
convertUTF8ToBase64UrlWithSHA256
TestHTTP2ServerTLS13_X509KeyPair
berechneUmsatzsteuerVoranmeldung2024
ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789
http://localhost:8080?email=a@example.com
http://localhost:5173/@vite/client
postgres://app:${DB_PASSWORD}@db/shop
git@example.com:team/project.git
docker run -u 1000:1000 image
mysql -u root -p shop
mysql --port 3306
docker run --name mongo -p 27017:27017 mongo
The token cache has md5 <hex 32>
ACCOUNT_ID=<hex 32>
Hash the password with SHA256, then Base64.
_boxPolyBufA/_boxPolyBufB
""".strip().splitlines()
