import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { readDotenv, secretsInDotenv } from '../../src/engine/secrets/dotenv.ts';
import { redact } from '../../src/engine/secrets/redact.ts';
import { projectFrom } from '../../src/io/project.ts';
import { dotenvSecrets, remember, secretsOf } from '../../src/io/secrets/secrets.ts';
import { scratch, write } from '../support/test-folder.ts';

vi.mock('node:fs', { spy: true });

const KEY = '9f86d081884c7d659a2feaa0c55ad015';
const projectWith = (files, env = {}) => projectFrom(scratch(files), scratch(), env);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['plainly', 'DB_PASSWORD=plum-tree-77\n'],
  ['with export, quotes and a comment', 'export DB_PASSWORD = "plum-tree-77" # staging\n'],
  ['with a comment and CRLF', 'A=1\r\nDB_PASSWORD=plum-tree-77 # staging\r\n'],
  ['with a byte order mark', "\uFEFFDB_PASSWORD='plum-tree-77'"],
  ['in UTF-16', utf16('DB_PASSWORD=plum-tree-77\r\n')],
  ['in big-endian UTF-16', utf16('DB_PASSWORD=plum-tree-77\r\n').swap16()],
  ['in Latin-1', Buffer.from('# caf\xe9\nDB_PASSWORD=plum-tree-77\n', 'latin1')],
  ['commented out', '# PGPASSWORD=plum-tree-77\n'],
  ['after a quote that is never closed', 'GREETING="hello\nDB_PASSWORD="plum-tree-77"\n'],
  ['with a colon', 'dbPassword: plum-tree-77\n'],
  ['in an address', 'DATABASE_URL=postgres://app:plum%2Dtree-77@db.internal:5432/shop\n'],
  ['in a connection string', 'DB="Server=db;User Id=app;Password=plum-tree-77;"\n'],
])('a password is found in a dotenv file saved %s', (_, content) => {
  expect(dotenvSecrets(projectWith({ '.env': content }))).toContain('plum-tree-77');
});

test.each([
  [`MAPS=${KEY}`, KEY],
  [`HOOK_URL=https://hooks.example.com/services/${KEY}`, KEY],
  [`SENTRY_DSN=https://${KEY}@errors.example.com/4`, KEY],
  ['DB_PASS=hunter2', 'hunter2'],
  ['DB_PASS=plum#tree-77', 'plum#tree-77'],
  ['SIGNING_KEY="first line 1\\nsecond line 2"', 'second line 2'],
  ['SIGNING_KEY="first line 1\nsecond line 2"', 'second line 2'],
])('the secret in %j is masked when printed bare', (line, secret) => {
  expect(redact(`got ${secret}.`, secretsInDotenv(line))).toBe('got [redacted].');
});

test('ordinary and made-up values are no secrets', () => {
  const lines = [
    'NODE_ENV=production',
    'PORT=3000',
    'SORT_KEY=created_at',
    'DB_USER=book_shop',
    'DB_PASSWORD=book_shop',
    'DB_HOST=ep-cool-a1b2c3d4e5f6g7h8.eu-west-1.example.com',
    'API_URL=https://a1b2c3d4e5f6g7h8i9j0k1.example.com/v1/orders',
    'DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop_development',
    'TOKEN_EXPIRES_IN=86400000',
    'API_KEY_HEADER=X-Api-Key',
    'JWT_SECRET=development',
    'API_KEY=your-api-key-here',
    'SECRET_KEY=${OTHER_SECRET}',
    'TLS_KEY=./certs/site.key',
    'GIT_SHA=6f717b9a0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f',
    'TENANT_ID=3f2b8c1e-9a4d-4e7f-b6a1-0c5d2e8f7a93',
    'LLM=claude-3-5-sonnet-20241022',
    'FEATURES=newCheckoutFlowEnabled,dark-mode-2024-rollout',
  ];
  expect(secretsInDotenv(lines.join('\n'))).toEqual([]);
});

test('any value is read back, however it is quoted and whatever surrounds it', () => {
  const entry = fc.record({
    name: fc.stringMatching(/^[A-Z][A-Z_\d]{0,9}$/),
    value: fc.stringMatching(/^[\w!@$%^&*+=/.:-]{1,30}$/),
    before: fc.constantFrom('', 'export ', '  ', '# '),
    quote: fc.constantFrom('', '"', "'", '`'),
    after: fc.constantFrom('\n', '\r\n', ' # it\'s "so"\n', '  \n\n'),
  });
  const line = ({ name, value, before, quote, after }) => `${before}${name}=${quote}${value}${quote}${after}`;
  fc.assert(
    fc.property(fc.array(entry), fc.string({ unit: 'binary' }), (entries, junk) => {
      const read = readDotenv(entries.map(line).join('') + junk);
      for (const { name, value } of entries) expect(read).toContainEqual([name, value]);
    }),
    { seed: 1 },
  );
});

test("packages' dotenv files count; templates, dependencies and other sessions' worktrees do not", () => {
  const own = ['.env.local', 'packages/api/.env', 'deploy/prod.env', '.devcontainer/.env', 'a/b/c/d/e/f/.envrc'];
  const others = ['.env.example', 'node_modules/m/.env', '.claude/worktrees/w/.env', 'py/lib/.env'];
  const files = Object.fromEntries([...own, ...others].map((path) => [path, `TOKEN=7-${path.replace(/\W/g, '')}-7`]));
  const project = projectWith({ ...files, 'py/pyvenv.cfg': '' }, { A_TOKEN: 'from-the-shell' });
  const expected = own.map((path) => files[path].slice('TOKEN='.length));
  expect(dotenvSecrets(project).sort()).toEqual(expected.sort());
  expect(secretsOf(project).sort()).toEqual([...expected, 'from-the-shell'].sort());
});

test('a linked dotenv file is read, and a pipe or a broken link is passed over', () => {
  const project = projectWith({});
  fs.symlinkSync(join(scratch({ shared: `TOKEN=${KEY}` }), 'shared'), join(project.root, '.env'));
  fs.symlinkSync('nowhere', join(project.root, '.env.broken'));
  execFileSync('mkfifo', [join(project.root, '.env.local')]);
  expect(dotenvSecrets(project)).toEqual([KEY]);
});

test('a file that is added or changed is seen by the next call', () => {
  const project = projectWith({});
  for (let n = 0; n < 5; n++) {
    write(project.root, { '.env': `TOKEN=at-root-${n}`, [`packages/p${n}/.env`]: `TOKEN=in-package-${n}` });
    expect(secretsOf(project)).toEqual(expect.arrayContaining([`at-root-${n}`, `in-package-${n}`]));
  }
});

test('in a large project a call reads nothing again, yet finds a new file in any folder', async () => {
  const project = projectWith({ '.env': `TOKEN=${KEY}`, 'z/z/z/package.json': '{}' });
  for (let n = 0; n < 1000; n++) fs.mkdirSync(join(project.root, `d${n % 20}/m${n}`), { recursive: true });
  await vi.waitFor(() => {
    vi.clearAllMocks();
    expect(dotenvSecrets(project)).toEqual([KEY]);
    expect(fs.readdirSync).not.toHaveBeenCalled();
    expect(fs.readFileSync).not.toHaveBeenCalled();
    expect(fs.statSync.mock.calls.length).toBeLessThan(150);
  }, 10_000);
  write(project.root, { 'z/z/z/.env': 'TOKEN=in-package-1' });
  expect(dotenvSecrets(project)).toContain('in-package-1');
  write(project.root, { 'd9/m989/.env': 'TOKEN=far-away-1' });
  await vi.waitFor(() => expect(dotenvSecrets(project)).toContain('far-away-1'), 10_000);
  expect(fs.readFileSync(join(project.store, 'folders.json'), 'utf8')).not.toContain(KEY);
});

test('a remembered secret is masked, though no file holds it', () => {
  const project = projectWith({});
  for (let n = 0; n < 2; n++) remember(project, ['p@ss-W0rd']);
  expect(redact('xp@ss-W0rd, p%40ss-W0rd, p@ss-W1rc', secretsOf(project))).toBe('x[redacted], [redacted], p@ss-W1rc');
  expect(secretsOf(project)).toHaveLength(2);
  expect(fs.readFileSync(join(project.store, 'fingerprints'), 'utf8')).not.toContain('W0rd');
  expect(dotenvSecrets(project)).toEqual([]);
});
