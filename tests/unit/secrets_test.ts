import { assert, assertEquals, assertMatch, assertNotEquals, assertThrows } from "@std/assert";
import { maskPieces } from "../../lib/secrets/stream.ts";
import { maskSecrets, secretMasking } from "../../mod.ts";
import { secretMaker } from "../rig/secrets.ts";

const { alnum, base64, between, digits, github, hex, pem, pick, upper, urlSafe } = secretMaker(1);
const valuesIn = (text, options) => maskSecrets(text, options).found.map(({ value }) => value);

const TOKENS = {
  anthropic: `sk-ant-oat01-${urlSafe(95)}`,
  openai: `sk-proj-${urlSafe(156)}`,
  google: `AIza${urlSafe(35)}`,
  aws: `AKIA${upper(16)}`,
  github: github(),
  gitlab: `glpat-${urlSafe(20)}`,
  npm: `npm_${alnum(36)}`,
  slack: `xoxb-${digits(12)}-${digits(12)}-${alnum(24)}`,
  telegram: `${digits(10)}:AA${urlSafe(33)}`,
  stripe: `sk_live_${alnum(24)}`,
  sendgrid: `SG.${urlSafe(22)}.${urlSafe(43)}`,
  azure: `${alnum(3)}8Q~${urlSafe(34)}`,
  firecrawl: `fc-${hex(32)}`,
  payment: `APP_USR-${digits(16)}-${digits(6)}-${hex(32)}-${digits(9)}`,
  prefixed: `acme_aB1c${alnum(36)}`,
  jwt: `eyJ${urlSafe(30)}.eyJ${urlSafe(80)}.${urlSafe(43)}`,
};

// In these, § stands for the secret.
const AROUND_TOKENS = [
  "§",
  "use §.",
  '"a\\n§\\n"',
  "\x1b[32m§\x1b[0m",
  "?q=a%20§&b",
  "-§",
  "鍵§です",
];
const AROUND_GENERATED = [
  "SERVICE_API_KEY=§",
  "SECRET_KEY_BASE=§ # rotated",
  "MAPS_KEY='§'",
  '{"accessToken":"§","id":1}',
  '"{\\"api_key\\": \\"§\\"}"',
  "aws_secret_access_key = §",
  "//registry.test/:_authToken=§",
  '"auth": "§"',
  "    client-key-data: §",
  "curl -H 'Authorization: Basic §' localhost",
  "X-Api-Key: §",
  "my api key is §.",
  "curl -b 'session=§' localhost",
  "send it as Bearer § please",
  "Cookie: theme=dark; sid=§; lang=en",
  "GET /v1?page=2&access_token=§&x=1 200",
  "https://§@git.test/a.git",
  "AccountName=a;AccountKey=§;EndpointSuffix=b",
  "deploy --token § --force",
  'const apiKey: string = "§";',
  'process.env.API_TOKEN || "§"',
  "https://hooks.slack.com/services/§",
  "https://mainnet.infura.io/v3/§",
  "DEVOPS_PAT=§",
  'const apiKey =\n  "§";',
  "**API key:** `§`",
  ".git.test\tTRUE\t/\tFALSE\t0\tsid\t§",
];
const AROUND_PASSWORDS = [
  "DB_PASSWORD=§",
  "   12→export PGPASSWORD='§'",
  '"A=1\\nSMTP_PASS=§\\nB=2"',
  "  password: §\n  user: app",
  "spring.datasource.password=§",
  '{"password": "§"}',
  "<password>§</password>",
  '<add key="ClearTextPassword" value="§" />',
  "- name: DB_PASSWORD\n  value: §",
  "define('DB_PASSWORD', '§');",
  'source.setPassword("§");',
  "run --password=§ --quiet",
  "postgres://app:§@db:5432/app",
  "app:§@tcp(db:3306)/app",
  "Server=db;Password=§;Trusted=no",
  "curl -u admin:§ localhost",
  "mysql -u root -p§ app",
  "machine git.test login me password §",
  "db:5432:app:me:§",
  "*:*:*:me:§",
  '<entry key="password">§</entry>',
  "password = <<EOT\n§\nEOT",
  'get(url, auth=("me", "§"))',
  "echo '§' | docker login --password-stdin",
  "CREATE USER app WITH PASSWORD '§';",
  'variable "db_password" {\n  type = string\n  default = "§"\n}',
  "<name>ConnectionPassword</name>\n<value>§</value>",
  '  psk="§"',
  "requirepass §",
  "keytool -list -storepass §",
  "ConvertTo-SecureString '§' -AsPlainText",
  'smtp.login("me", "§")',
];
const PASSWORDS = [alnum(16), `${alnum(5)}#${alnum(4)}@7!${alnum(3)}`, `Summer${digits(4)}!`];

const CASES = [
  ...Object.values(TOKENS).flatMap((value) => AROUND_TOKENS.map((form) => [form, value])),
  ...[hex(32), alnum(40)].flatMap((value) => AROUND_GENERATED.map((form) => [form, value])),
  ...PASSWORDS.flatMap((value) => AROUND_PASSWORDS.map((form) => [form, value])),
  ['"https:\\/\\/me:§@db.test\\/"', alnum(14)],
  ['passphrase = "§"', "maple horse battery winter"],
  ["run --token §", `a1b2c_tzqg_${alnum(20)}`],
  ["use §", `sdk-${[8, 4, 4, 4, 12].map(hex).join("-")}`],
  ["DB_PASSWORD=§", `${alnum(8)}"$x&${alnum(8)}`],
  ["use §", `npg_${alnum(11)}7`],
  ['{"kty":"EC","d":"§"}', urlSafe(43)],
  [`AKIA${"0".repeat(16)},§`, base64(40)],
].map(([form, value]) => ({ text: form.replace("§", value), value }));

const ORDINARY = [
  `commit ${hex(40)}`,
  // As a known value, it would be masked in every URL and import.
  "POSTGRES_PASSWORD=postgres",
  "args.append('--password=' + access_token)\npkcs12_key_as_pem = _bad_pkcs12_key_as_pem",
  "extern Template sec_PKCS12SafeContentsDecodeTemplate;\n  USERNAME_PASSWORD: 0x02,",
  `The login and password portion\n\`clientSecret\`: OAuth2 client\npubkey256 = "${base64(43)}="`,
  `retrieve("btgt_01aB3c${alnum(40)}")`,
  `"integrity": "sha512-${base64(86)}=="`,
  `"id": "${crypto.randomUUID()}", "session_id": "${hex(32)}", "cacheKey": "${hex(32)}"`,
  `ssh-ed25519 AAAA${base64(64)} me@laptop`,
  `PUBLIC_KEY=${base64(44)}\nSTRIPE_PUBLISHABLE_KEY=pk_live_${alnum(24)}`,
  pem("CERTIFICATE").join("\n"),
  pem("PUBLIC KEY").join("\n"),
  "API_KEY=your-api-key-here\nTOKEN=<token>\nDB_PASSWORD=changeme\nSECRET=\nNEXT=1",
  `GITHUB_TOKEN=ghp_${"x".repeat(36)}`,
  "PASSWORD=${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\npostgres://app:$PASSWORD@db",
  "const password = user.password;\nconst token = await getToken(2);\nsecret: Uint8Array;",
  "login(user=user, password=password)\nSECRET_KEY=os.environ['SECRET_KEY']",
  '"password": "Password", "newPassword": "Enter your password"',
  'passphrase: "Enter the passphrase again"',
  "max_tokens: 4096\nTOKEN_URL=https://a.test/token\nPASSWORD_FILE=/run/secrets/db\nPWD=/root",
  `file_pat = "src/**/*.ts"\nrequirepass yourpassword\n{"d": "${hex(64)}"}`,
  "--- PASS: TestParse2 (0.00s)\nnpm_package_devDependencies_typescript",
  "docker run --name mongo -p 27017:27017 mongo\nhttp://localhost:3000/@me",
];

const KEY = pem();
const BODY = KEY.slice(1, -1);
const KEY_FORMS = {
  plain: [KEY.join("\n"), BODY],
  windows: [KEY.join("\r\n"), BODY],
  numbered: [KEY.map((line, at) => `${String(at + 1).padStart(6)}→${line}`).join("\n"), BODY],
  indented: [`key: |\n    ${KEY.join("\n    ")}\nnext: value`, BODY],
  escaped: [JSON.stringify({ private_key: KEY.join("\n") }), BODY],
  "in code": [KEY.map((line) => `"${line}\\n"`).join(" +\n"), BODY],
  "in a log": [KEY.map((line) => `web-1 | ${line}`).join("\n"), BODY],
  "on one line": [KEY.join(" "), BODY],
  "without its end": [`${KEY.slice(0, 4).join("\n")}\nand so on`, BODY.slice(0, 3)],
  "without its start": [KEY.slice(-4).join("\n"), BODY.slice(-3)],
  "between certificates": [[pem("CERTIFICATE"), KEY, pem("CERTIFICATE")].flat().join("\n"), BODY],
};

Deno.test("a secret is masked, and nothing around it", () => {
  assertEquals(CASES.filter(({ text, value }) => valuesIn(text).join("\n") !== value), []);
});

Deno.test("hashes, ids, public keys, examples, references and code stay", () => {
  assertEquals(ORDINARY.flatMap((text) => valuesIn(text)), []);
});

Deno.test("a private key is masked line by line, however it is shown", () => {
  for (const [name, [text, lines]] of Object.entries(KEY_FORMS)) {
    assertEquals(valuesIn(text), lines, name);
  }
});

Deno.test("a placeholder depends on the value and the key alone", () => {
  for (const [kind, token] of Object.entries(TOKENS)) {
    assertMatch(maskSecrets(token).text, new RegExp(`^\\[secret:${kind}:[\\da-f]{6}\\]$`));
  }
  const value = alnum(20);
  const { text, found } = maskSecrets(`PASSWORD=${value} in${value}`, { known: [value, ""] });
  const [{ placeholder }] = found;
  assertEquals([text, found.length], [`PASSWORD=${placeholder} in${placeholder}`, 1]);
  assertNotEquals(maskSecrets(value, { key: "other", known: [value] }).text, placeholder);
});

const PIECES = [
  ...CASES.map(({ text }) => text),
  ...ORDINARY,
  // Apart, since a key without its start takes in any base64 just before it.
  ...Object.values(KEY_FORMS).map(([text]) => `${"\n".repeat(200)}${text}`),
];
const jumble = (count, glue) =>
  Array.from({ length: count }, () => pick(PIECES) + pick(glue)).join("");

Deno.test("masking twice changes nothing, and what was found restores the text", () => {
  for (let round = 0; round < 500; round++) {
    const original = jumble(6, ["", " ", "\n", '"', "=", ":", "\\n"]).slice(between(0, 20));
    const { text, found } = maskSecrets(original, { known: ["secret:"] });
    assertEquals(maskSecrets(text, { known: ["secret:"] }), { text, found: [] });
    const restore = (rest, { placeholder, value }) => rest.replaceAll(placeholder, () => value);
    assertEquals(found.reduce(restore, text), original);
  }
});

function* cut(text, most) {
  for (let at = 0; at < text.length;) yield text.slice(at, at += between(1, most));
}

Deno.test("a stream is masked like the whole text, wherever it is cut", () => {
  const oneLine = Array.from({ length: 2000 }, () => `😀 ${github()} ${hex(8)}`).join(" ");
  const texts = [
    ...Object.values(KEY_FORMS).map(([text]) => [text, 40]),
    [jumble(60, ["\n"]), 30],
    [jumble(2000, ["\n"]), 9000],
    [oneLine, 9000],
  ];
  for (const [text, most] of texts) {
    const pieces = [...maskPieces(cut(text, most))];
    assert(pieces.join("") === maskSecrets(text).text, text.slice(0, 80));
    assert(pieces.every((piece) => piece.isWellFormed()));
  }
});

Deno.test("a stream gives out a line before the next one comes", () => {
  const [first] = maskPieces([`one ${github()}\ntw`, "o\n"]);
  assertMatch(first, /^one \[secret:github:\w+\]\n$/);
});

Deno.test("a stream stops at a secret that it cannot see the end of", () => {
  assertThrows(() => [...maskPieces(cut(`ghp_${alnum(50_000)}`, 9000))], RangeError, "Cannot mask");
});

Deno.test("the handler masks a copy, and keeps images and signatures", () => {
  const [token, password] = [github(), alnum(14)];
  const messageWith = (first, second) => ({
    role: "assistant",
    content: [
      { type: "text", text: `use ${first}`, textSignature: TOKENS.jwt },
      { type: "image", data: TOKENS.google },
      { type: "pdf", file: { base64: TOKENS.google } },
      { type: "toolCall", id: "a", arguments: { id: first, password: second } },
    ],
  });
  const message = messageWith(token, password);
  const masked = [token, password].map((value) => maskSecrets(value, { known: [value] }).text);
  assertEquals(secretMasking()({ message }), { message: messageWith(...masked) });
  assertEquals(message, messageWith(token, password));
  assertEquals(secretMasking()({ message: { role: "user", content: "hello" } }), undefined);
});
