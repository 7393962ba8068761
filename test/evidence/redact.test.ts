import { expect, test } from 'vitest';
import { redact, secretsIn } from '../../src/engine/evidence/redact.ts';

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
