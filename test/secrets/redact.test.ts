import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../src/engine/secrets/fingerprint.ts';
import { holdsSecret } from '../../src/engine/secrets/in-commands.ts';
import { redact, secretsIn } from '../../src/engine/secrets/redact.ts';

// Built at run time, so that secret scanners find nothing here.
const RANDOM = 'aB3dE5gH7j'.repeat(4);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

test('secrets are the long values of variables named as such', () => {
  const env = { JEV_API_KEY: 'first-one\n', db_password: 'second-one', A_TOKEN: 'true', KEYBOARD: 'us-international' };
  const pointers = { PWD: '/home/me/app', TOKEN_FILE: 'token.txt', APP_CREDENTIALS: '/etc/app/key.json' };
  expect(secretsIn({ ...env, ...pointers })).toEqual(['first-one', 'second-one']);
});

test('a value is masked as it is, in JSON and in a URL, the longest first', () => {
  const secret = 'p@ss "word".*';
  const text = `${secret} ${JSON.stringify(secret)} ?q=${encodeURIComponent(secret)} ${secret}more`;
  expect(redact(text, ['', secret, `${secret}more`])).toBe('[redacted] "[redacted]" ?q=[redacted] [redacted]');
});

test.each([
  ...['sk-ant-', 'ghp_', 'github_pat_', 'xoxb-', 'sk_live_', 'npm_', 'AIza'].map((start) => [`a ${start}#.`, 'a #.']),
  ['eyJ#.#.# next', '# next'],
  [`${pem('BEGIN')}\n#\n#\n${pem('END')}\nnext`, '#\nnext'],
  [`${pem('BEGIN')}\n+#`, '#'],
  ...[
    'postgres://me:#@db/app',
    'Authorization: Basic #',
    'curl -H "X: Bearer #"',
    'export AWS_SECRET_ACCESS_KEY=# && run',
    '{"apiKey": "#"}',
    'password: #',
    'login --token=# now',
  ].map((text) => [text, text]),
])('%j is masked by its shape', (text, masked) => {
  expect(redact(text.replaceAll('#', RANDOM), [])).toBe(masked.replaceAll('#', '[redacted]'));
});

test('a key block of any length is masked', () => {
  expect(redact(pem('BEGIN') + 'a'.repeat(20_000_000), [])).toBe('[redacted]');
});

test.each([
  'const token = readToken(request);',
  'password: z.string().min(8)',
  "{ token: 'identifier', secret: base64EncodedSecret }",
  'commit 6f717b9a0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f',
  'API_KEY=$API_KEY TOKEN="${TOKEN}" MAX_TOKENS=100000 npm test',
  'git clone ssh://git@example.com:22/a.git && curl http://localhost:3000/@me',
  'task-2024-management-dashboard-view and npm_config_user_agent',
  'Bearer authentication is required',
  'SyntaxError: Unexpected token: punctuation',
])('%j is left alone', (text) => {
  expect(redact(text, [])).toBe(text);
});

const HEX = '9f86d081884c7d659a2feaa0c55ad015';
const COMMIT = '6f717b9a0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f';
const UUID = '3f2b8c1e-9a4d-4e7f-b6a1-0c5d2e8f7a93';

const masksEach = (values) => (text) => {
  for (const value of values) expect(redact(text.replaceAll('§', value), [])).toBe(text.replaceAll('§', '[redacted]'));
};

test.each([
  'The API key is §.',
  'the Stripe key for staging is `§`, so use it',
  'API key: §',
  '**Token:** §',
  'Use the access token § to log in',
  'Here is the key:\n\n§',
  'Set the client secret to "§"',
  'Use § as the API key.',
  'Revert it, and the API key is §. Then send § again.',
  'Der API-Schlüssel ist §',
  'API 密钥是§。',
  'curl -H "X-Api-Key: §" https://example.com',
  'curl "https://example.com/?key=§&q=1"',
  'curl -u §: https://example.com',
  'git clone https://§@example.com/a.git',
  'MAPS_KEY=§ npm test',
  'deploy --api-key § --force',
])('the key in %j is masked', masksEach([HEX, UUID, RANDOM, 'Qm_xTrbWkLpa_ZcVnHgYtRe4']));

test.each([
  'The password is §.',
  'Log in as admin with password §, then look',
  'the password for the staging database is "§"',
  '{"password":"§","user":"a"}',
  'Le mot de passe est §',
  'curl -u admin:§ https://example.com',
  "curl -sS -X POST 'https://example.com?a=1&b=2' \\\n  --user 'admin:§'",
  'curl -fsu admin:§',
  'http -a admin:§ example.com',
  'wget --http-password § example.com',
  'mysql -u root -p§ shop',
  'sshpass -p § ssh host',
  'docker login -u me -p "§" example.com',
  'redis-cli -h cache -a § ping',
  'openssl pkcs12 -passin pass:§',
  'DB_PASS=§ npm test',
  'psql postgres://me:§@db/app',
])('the password in %j is masked', masksEach(['hunter2', 'Tr0ub4dor!x', 'p@ss-W0rd', HEX]));

test.each([
  `Revert commit ${COMMIT}, which broke the API key check`,
  `The commit that leaked the token is ${COMMIT}`,
  `Fix the token in commit ${COMMIT} and the key handling from ${COMMIT}`,
  `The key commit is ${COMMIT}`,
  `The checksum of the key is ${HEX}; the md5 is ${HEX}`,
  `The row's primary key is ${UUID}, and the cache key: ${HEX}`,
  `CACHE_KEY=${COMMIT} make`,
  `Reset the password for user ${UUID} today`,
  'The password is required, and the password is SHA-256 hashed with 8-64 characters',
  'The API key is STRIPE_API_KEY_V2, and the token is stored in config/tokens2.json',
  'Add password validation (see docs/password2.md), and a password reset page',
  'docker run -u 1000:1000 -p 8080:80 app && git push -u origin main:main && mkdir -p out',
  'curl -u "admin:$PASSWORD" https://example.com && mysql -p shop && login --password-stdin',
  'Add a --password option and a --token flag',
  'password: user.password2',
  'Fix the password reset! Mail the password to bob2@example.com, and keep password length>=8',
])('%j keeps its hashes, ids and words', (text) => {
  expect(redact(text, [])).toBe(text);
});

test('a fingerprint masks its secret wherever it stands, and nothing else', () => {
  const around = fc.stringMatching(/^[a-f\d %=é]{0,300}$/);
  fc.assert(
    fc.property(fc.stringMatching(/^[g-z]{4}[!-~]{4,40}$/), around, around, (secret, before, after) => {
      const secrets = [fingerprintOf(secret, 'salt')];
      expect(secrets[0]).not.toContain(secret);
      expect(redact(before + secret + after, secrets)).toBe(`${before}[redacted]${after}`);
      expect(redact(before + after, secrets)).toBe(before + after);
    }),
    { seed: 1 },
  );
});

test('masking twice is masking once', () => {
  const words = [
    'password',
    'is',
    'key',
    ':',
    '=',
    'curl -u a:',
    '"',
    ' ',
    ' ',
    '\n',
    HEX,
    'hunter2',
    '--token',
    '://a:',
    '@',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 12, size: 'max' }), (parts) => {
      const once = redact(parts.join(''), []);
      expect(redact(once, [])).toBe(once);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  'curl -u admin:Tr0ub4dor http://localhost:3000/health',
  'curl -u admin:swordfish https://staging.example.com',
  `curl -H "Authorization: Bearer ${HEX}" http://localhost:3000`,
  `STRIPE_KEY=sk_test_${RANDOM} npm test`,
  'node check.js plum-tree-77',
  'node check.js given-in-task-9',
])('the check %j holds a secret', (command) => {
  expect(holdsSecret(command, ['plum-tree-77', fingerprintOf('given-in-task-9', 'salt')])).toBe(true);
});

test.each([
  'DATABASE_URL=postgres://postgres:postgres@localhost:5432/test npm test',
  'DATABASE_URL=postgres://shop:shop@db/shop npm test',
  'DATABASE_URL=mysql://shop:letmein@127.0.0.1/shop npm test',
  'JWT_SECRET=test-secret API_KEY=dummy-key-123 SECRET_KEY=not-a-real-secret pytest',
  'PGPASSWORD=password123 psql -h db -c "select 1"',
  'export SESSION_SECRET=keyboardcat; npm test',
  'curl -fu admin:admin http://localhost:3000 && curl -u user:wrong http://localhost:3000',
  'curl -H "Authorization: Bearer invalid-token" localhost:3000',
  'curl -u "admin:$ADMIN_PASSWORD" -H "X-Api-Key: ${API_KEY}" https://example.com',
  'PRIVATE_KEY=test/fixtures/site.pem npm test',
  "grep -q '^API_TOKEN=.*example' .env.example",
  "! grep -r -- '-----BEGIN RSA PRIVATE KEY-----' src",
  `git diff --quiet ${COMMIT} && echo "${HEX}  a.tgz" | md5sum -c`,
])('the check %j holds none', (command) => {
  expect(holdsSecret(command, ['postgres', 'test-secret'])).toBe(false);
});
