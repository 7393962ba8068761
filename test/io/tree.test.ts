import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { remember } from '../../src/io/secrets/secrets.ts';
import { treesOf } from '../../src/io/workspace/snapshots.ts';
import { scratch, write } from '../support/test-folder.ts';
import { releasedSnapshot, storedObjects } from './tree-store.ts';

const AUTHOR = ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'commit.gpgsign=false'];
const git = (cwd, ...args) => execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
const FILES = { 'a.js': 'one\ntwo\n', 'src/b.js': 'b\n', '.gitignore': '*.log\n' };

function repo(files = FILES, root = scratch()) {
  write(root, files);
  git(root, 'init', '-q');
  git(root, 'add', '-f', '.');
  git(root, 'commit', '-qm', 'first');
  return root;
}

async function watch(root) {
  const store = scratch();
  const trees = treesOf(root, store);
  const before = await trees.snapshot();
  const changes = async () => trees.changes(before, await trees.snapshot());
  return {
    trees,
    store,
    before,
    changes,
    changed: async () => (await changes()).map(({ kind, path }) => `${kind} ${path}`),
    patch: async (paths, max = 10_000) => trees.patch(before, await trees.snapshot(), paths, max),
  };
}

const read = (...path) => fs.readFileSync(join(...path), 'utf8');
const contents = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => fs.lstatSync(join(folder, path)).isFile())
    .map((path) => [path, fs.readFileSync(join(folder, path), 'base64')]);

afterEach(() => vi.unstubAllEnvs());

const LAYOUTS = {
  'a clean repository': () => repo(),
  'a dirty repository': () => {
    const root = repo({ ...FILES, 'a.js': 'old\n', 'gone.js': '' });
    write(root, FILES);
    fs.rmSync(join(root, 'gone.js'));
    return root;
  },
  'a repository with no commits': () => {
    const root = scratch(FILES);
    git(root, 'init', '-q');
    return root;
  },
  'a subfolder of a repository': () => {
    const root = join(repo({ '.gitignore': '*.log\n', 'other.js': '' }), 'my app');
    write(root, { ...FILES, '.gitignore': '' });
    return root;
  },
  'a folder that the enclosing repository ignores': () => {
    const root = join(repo({ '.gitignore': '*\n' }), 'code/app');
    write(root, FILES);
    return root;
  },
  'a linked worktree': () => {
    const root = join(scratch(), 'linked');
    git(repo(), 'worktree', 'add', '-q', root);
    return root;
  },
  'a folder without git': () => scratch(FILES),
};

describe('changes', () => {
  test.each(Object.keys(LAYOUTS))('are found, with their line counts, in %s', async (layout) => {
    const root = LAYOUTS[layout]();
    const { changes } = await watch(root);
    write(root, { 'a.js': 'one\n2\n3\n', 'new/c.bin': Buffer.from([0, 1]), 'x.log': 'ignored' });
    fs.rmSync(join(root, 'src'), { recursive: true });
    const blob = (path) => git(root, 'hash-object', path).trim();
    expect(await changes()).toEqual([
      { path: 'a.js', kind: 'modified', blob: blob('a.js'), added: 2, removed: 1 },
      { path: 'new/c.bin', kind: 'added', blob: blob('new/c.bin'), added: 0, removed: 0 },
      { path: 'src/b.js', kind: 'deleted', blob: null, added: 0, removed: 1 },
    ]);
  });

  test('include tracked files that are ignored, or hidden from git status', async () => {
    const root = repo({ ...FILES, 'kept.log': '1' });
    git(root, 'update-index', '--assume-unchanged', 'a.js');
    const { changed } = await watch(root);
    write(root, { 'kept.log': '2', 'a.js': '2' });
    expect(await changed()).toEqual(['modified a.js', 'modified kept.log']);
  });

  test('reach into nested repositories and submodules, under their own ignore rules', async () => {
    const root = repo();
    repo({ 'x.js': '1', '.gitignore': 'out\n' }, join(root, 'module'));
    git(root, 'add', 'module');
    repo({ 'y.js': '1' }, join(root, 'src/nested'));
    const { changed } = await watch(root);
    write(root, { 'module/x.js': '2', 'module/out': '', 'src/nested/z.js': '' });
    expect(await changed()).toEqual(['modified module/x.js', 'added src/nested/z.js']);
  });

  test("leave out caches, local settings and the mission's files, but not its config", async () => {
    const root = repo({ ...FILES, '__pycache__/old.pyc': '1' });
    const { changed } = await watch(root);
    const noise = ['__pycache__/old.pyc', 'src/.pytest_cache/v', 'node_modules/m/i.js', '.claude/settings.local.json'];
    write(root, Object.fromEntries([...noise, '.mission/state.json', '.mission/config.json'].map((p) => [p, '2'])));
    expect(await changed()).toEqual(['added .mission/config.json']);
  });

  test('see an edit of the same size made right after the snapshot', async () => {
    const root = scratch(FILES);
    const trees = treesOf(root, scratch());
    const ids = new Set();
    for (let n = 0; n < 8; n++) {
      write(root, { 'a.js': `${n}` });
      ids.add(await trees.snapshot());
    }
    expect(ids.size).toBe(8);
  });

  test('are unknown for a snapshot that the store no longer holds', async () => {
    const { trees, store, before } = await watch(scratch(FILES));
    expect(await trees.changes('--output=x', before)).toBeUndefined();
    fs.rmSync(store, { recursive: true });
    expect(await trees.changes(before, before)).toBeUndefined();
  });
});

describe('a snapshot', () => {
  test('has an id that depends on content alone', async () => {
    const root = repo();
    const { trees, before } = await watch(root);
    write(root, { 'a.js': 'other' });
    git(root, 'commit', '-qam', 'second');
    expect(await trees.snapshot()).not.toBe(before);
    write(root, FILES);
    expect(await trees.snapshot()).toBe(before);
    expect((await watch(scratch(FILES))).before).toBe(before);
  });

  test('can be taken of an empty folder', async () => {
    const root = scratch();
    const { changed } = await watch(root);
    write(root, { a: '' });
    expect(await changed()).toEqual(['added a']);
  });

  test('skips a pipe that has replaced a file', async () => {
    const root = repo();
    const { changed } = await watch(root);
    fs.rmSync(join(root, 'a.js'));
    execFileSync('mkfifo', [join(root, 'a.js')]);
    expect(await changed()).toEqual(['deleted a.js']);
  });

  test("leaves the user's repository as it was, and runs none of its programs", async () => {
    const root = repo({ ...FILES, 'a.js': 'crlf\r\n', '.gitattributes': '* filter=spy diff=spy text eol=lf\n' });
    const marks = scratch();
    const spy = join(root, '.git/hooks/post-index-change');
    write(root, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch ${marks}/ran\n` });
    fs.chmodSync(spy, 0o755);
    for (const key of ['core.fsmonitor', 'filter.spy.clean', 'filter.spy.smudge', 'diff.spy.textconv']) {
      git(root, 'config', key, spy);
    }
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(root, '.git/config'));
    vi.stubEnv('GIT_INDEX_FILE', join(root, '.git/index'));
    vi.stubEnv('GIT_OBJECT_DIRECTORY', join(root, '.git/objects'));
    const untouched = contents(join(root, '.git'));

    const { trees, before, patch } = await watch(root);
    write(root, { 'a.js': 'edited\n' });
    expect(await patch(['a.js'])).toContain('+edited');
    await trees.restore(before, ['a.js'], scratch());
    expect(read(root, 'a.js')).toBe('crlf\r\n');
    expect(contents(join(root, '.git'))).toEqual(untouched);
    expect(fs.readdirSync(marks)).toEqual([]);
  });

  test('is the same for concurrent callers of a new store', async () => {
    const [root, store] = [repo(), join(scratch(), 'new')];
    const ids = await Promise.all(Array.from({ length: 8 }, () => treesOf(root, store).snapshot()));
    expect(new Set(ids)).toEqual(new Set([(await watch(root)).before]));
  });

  test('survives a damaged index', async () => {
    const { trees, store, before } = await watch(repo());
    write(store, { 'trees.git/index-2': 'junk' });
    expect(await trees.snapshot()).toBe(before);
  });

  test('is right after earlier ones were killed midway', async () => {
    const root = scratch(Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`d${n % 9}/${n}`, `${n}`])));
    const store = scratch();
    const loop = `import { treesOf } from ${JSON.stringify(resolve('src/io/workspace/snapshots.ts'))};
      import { writeFileSync } from 'node:fs';
      const [root, store] = process.argv.slice(1);
      console.log('ready');
      for (;;) { writeFileSync(root + '/a', String(Math.random())); await treesOf(root, store).snapshot(); }`;
    for (const delay of [20, 90, 250]) {
      const args = ['--import', 'tsx', '--input-type=module', '-e', loop, root, store];
      const child = spawn(process.execPath, args, { detached: true });
      await once(child.stdout, 'data');
      await sleep(delay);
      process.kill(-child.pid, 'SIGKILL');
      await once(child, 'exit');
    }
    expect(await treesOf(root, store).snapshot()).toBe((await watch(root)).before);
  });
});

describe('a patch', () => {
  test('shows the named files alone, whatever the attributes say', async () => {
    const root = repo({ ...FILES, '.gitattributes': '* -diff\n' });
    const { patch } = await watch(root);
    write(root, { '*.js': 'star\n', 'a.js': 'unasked\n' });
    expect(await patch(['*.js'])).toContain('+star');
    expect(await patch(['*.js'])).not.toContain('unasked');
    expect(await patch([])).toBe('');
  });

  test('never shows a credential file, even under a folder that was a file', async () => {
    const root = repo();
    const { patch } = await watch(root);
    fs.rmSync(join(root, 'a.js'));
    const files = { '.env': 'hush', 'a.js/.env.local': 'hush', 'tls/site.key': 'hush', '.env.example': 'shown' };
    write(root, files);
    const text = await patch([...Object.keys(files), 'a.js', 'tls', '.']);
    expect(text).not.toContain('hush');
    expect(text).toMatch(/".env" changed.*\+shown.*-one/s);
  });

  test('is cut to its limit between lines, and says so', async () => {
    const root = repo();
    const { patch } = await watch(root);
    write(root, { 'a.js': 'a whole line\n'.repeat(200_000) });
    const text = await patch(['a.js'], 500);
    expect(text.length).toBeLessThanOrEqual(500);
    expect(text).toMatch(/\+a whole line\n\[… the rest is left out]\n$/);
  });
});

describe('restore', () => {
  test('undoes only the named changes, and keeps what it displaces', async () => {
    const root = repo();
    fs.chmodSync(join(root, 'a.js'), 0o755);
    const { trees, before, changed } = await watch(root);
    write(root, { 'a.js': 'edited', 'new/c.js': 'added', 'mine.js': 'stays' });
    fs.rmSync(join(root, 'src'), { recursive: true });
    const keep = join(root, '.mission/undone');
    await trees.restore(before, ['a.js', 'new/c.js', 'src/b.js', '.gitignore'], keep);
    expect(await changed()).toEqual(['added mine.js']);
    expect([read(keep, 'a.js'), read(keep, 'new/c.js')]).toEqual(['edited', 'added']);

    write(root, { 'a.js': 'edited again' });
    await trees.restore(before, ['a.js'], keep);
    expect([read(keep, 'a.js'), read(keep, 'again-2/a.js')]).toEqual(['edited', 'edited again']);
  });

  test('handles odd names', async () => {
    const names = ['-rf', ':(top)x', 'a "b"\\c', 'line\nbreak', 'tab\t', 'é 日本.js', '[x]*', 'git~1'];
    const root = scratch(Object.fromEntries(names.map((name) => [name, 'old'])));
    const { trees, before, changes } = await watch(root);
    write(root, Object.fromEntries(names.map((name) => [name, 'new'])));
    expect((await changes()).map(({ path }) => path).sort()).toEqual(names.toSorted());
    await trees.restore(before, names, scratch());
    expect(names.map((name) => read(root, name))).toEqual(names.map(() => 'old'));
  });

  test.runIf(process.platform === 'linux')('handles a name that is not UTF-8', async () => {
    const root = scratch();
    const path = Buffer.from(`${root}/caf\xe9`, 'latin1');
    fs.writeFileSync(path, 'old');
    const { trees, before, changes } = await watch(root);
    fs.writeFileSync(path, 'new');
    await trees.restore(before, [(await changes())[0].path], scratch());
    expect(fs.readFileSync(path, 'utf8')).toBe('old');
  });

  test('never writes through a link or outside the project', async () => {
    const [root, outside, keep] = [repo(), scratch({ 'b.js': 'theirs', 'a.js': 'theirs' }), scratch()];
    const { trees, before, changed } = await watch(root);
    for (const name of ['src', 'a.js']) fs.rmSync(join(root, name), { recursive: true });
    fs.symlinkSync(outside, join(root, 'src'));
    fs.symlinkSync(join(outside, 'a.js'), join(root, 'a.js'));
    await trees.restore(before, ['a.js', 'src/b.js', join(outside, 'a.js'), '../x'], keep);
    expect(await changed()).toEqual([]);

    write(root, { 'src/b.js': 'edited' });
    await trees.restore(before, ['src/b.js'], keep);
    expect([read(outside, 'a.js'), read(outside, 'b.js')]).toEqual(['theirs', 'theirs']);
    expect(fs.readlinkSync(join(keep, 'src'))).toBe(outside);
  });

  test("keeps the whole of a folder that took a file's place, ignored files too", async () => {
    const [root, keep] = [repo(), scratch()];
    const { trees, before, changed } = await watch(root);
    fs.rmSync(join(root, 'a.js'));
    write(root, { 'a.js/x.log': 'ignored', 'a.js/y': 'seen' });
    await trees.restore(before, ['a.js', 'a.js/y'], keep);
    expect(await changed()).toEqual([]);
    expect([read(keep, 'a.js/x.log'), read(keep, 'a.js/y')]).toEqual(['ignored', 'seen']);
  });

  test('changes nothing when the snapshot is gone', async () => {
    const root = repo();
    await expect(treesOf(root, scratch()).restore('1'.repeat(40), ['a.js'], scratch())).rejects.toThrow(/no longer/);
    expect(read(root, 'a.js')).toBe(FILES['a.js']);
  });
});

const modeOf = (...path) => fs.statSync(join(...path)).mode & 0o777;

describe('a restored file has the mode that it had', () => {
  test.each([
    ['edited', (path) => fs.writeFileSync(path, 'new')],
    ['deleted with its folder', (path) => fs.rmSync(join(path, '..'), { recursive: true })],
    [
      'replaced',
      (path) => {
        fs.rmSync(path);
        fs.writeFileSync(path, 'new', { mode: 0o755 });
      },
    ],
  ])('before it was %s', async (_, change) => {
    const root = repo();
    fs.chmodSync(join(root, 'src/b.js'), 0o600);
    fs.chmodSync(join(root, 'src'), 0o700);
    const { trees, before } = await watch(root);
    change(join(root, 'src/b.js'));
    await trees.snapshot();
    await trees.restore(before, ['src/b.js'], scratch());
    expect([read(root, 'src/b.js'), modeOf(root, 'src/b.js'), modeOf(root, 'src')]).toEqual(['b\n', 0o600, 0o700]);
  });

  test('when the mode was set between two snapshots, which is itself no change', async () => {
    const root = repo();
    const { trees, before } = await watch(root);
    fs.chmodSync(join(root, 'a.js'), 0o640);
    expect(await trees.snapshot()).toBe(before);
    fs.rmSync(join(root, 'a.js'));
    await trees.restore(before, ['a.js'], scratch());
    expect(modeOf(root, 'a.js')).toBe(0o640);
  });
});

describe('a credential file', () => {
  const pem = (body) => ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----\n`).join(`${body.repeat(20)}\n`);
  const credentials = (secret) => ({
    '.env': `PIN=${secret}\n`,
    'api/.envrc': `export PIN=${secret}\n`,
    'tls/site.key': secret,
    deploy: pem(secret),
    'account.json': JSON.stringify({ type: 'service_account', private_key: pem(secret) }, null, 2),
  });
  const PATHS = Object.keys(credentials('')).sort();

  test('is seen to change, while neither its contents nor a plain hash of them is stored', async () => {
    const root = repo({ ...FILES, ...credentials('hush1') });
    const { trees, store, before, changed, patch } = await watch(root);
    write(root, credentials('hush2'));
    expect(await changed()).toEqual(PATHS.map((path) => `modified ${path}`));
    const stored = storedObjects(store) + (await patch(PATHS));
    expect(stored).toContain('one\ntwo');
    expect(stored).not.toContain('hush');
    expect(stored).not.toContain(git(root, 'hash-object', '.env').trim());
    expect(stored).not.toContain(createHash('sha256').update(read(root, '.env')).digest('hex'));

    write(root, credentials('hush1'));
    expect(await trees.snapshot()).toBe(before);
    expect((await watch(root)).before).not.toBe(before);
  });

  test('is left as it is by a restore, which names it and undoes the rest', async () => {
    const [root, keep] = [repo({ ...FILES, ...credentials('hush1') }), scratch()];
    const { trees, before, changed } = await watch(root);
    write(root, { '.env': 'edited', '.env.local': 'added', deploy: 'no key now', 'a.js': 'edited' });
    fs.rmSync(join(root, 'tls/site.key'));
    const left = ['.env', '.env.local', 'deploy', 'tls/site.key'];
    expect(await trees.restore(before, [...left, 'a.js'], keep)).toEqual(left);
    expect(await changed()).toEqual(['modified .env', 'added .env.local', 'modified deploy', 'deleted tls/site.key']);
    expect([read(root, '.env'), read(root, 'deploy')]).toEqual(['edited', 'no key now']);
    expect(fs.readdirSync(keep)).toEqual(['a.js']);
  });

  test('is not a template, nor source code that quotes a key', async () => {
    const files = { '.env.example': 'PIN=\n', 'key.test.js': `const key = \`${pem('fixture')}\`;\n` };
    const root = repo(files);
    const { trees, before, changed } = await watch(root);
    write(root, { '.env.example': '', 'key.test.js': '' });
    expect(await trees.restore(before, Object.keys(files), scratch())).toEqual([]);
    expect(await changed()).toEqual([]);
  });
});

describe('an ordinary file that holds a secret', () => {
  const ENV = { '.gitignore': '.env\n', '.env': 'TOKEN=plum-tree-77\nDB_PASSWORD=wordpress\n' };

  test('is stored as a stand-in, even after the secret has left the dotenv file', async () => {
    const root = repo({ ...ENV, 'README.md': 'wordpress\n' });
    const { store, changed } = await watch(root);
    remember({ store }, ['given-in-task-9']);
    write(root, { 'out.txt': 'got plum-tree-77\n', 'a.js': 'key = "given-in-task-9"\n' });
    expect(await changed()).toEqual(['added a.js', 'added out.txt']);
    write(root, { '.env': '' });
    expect(await changed()).toEqual(['modified .env', 'added a.js', 'added out.txt']);
    expect(storedObjects(store)).toContain('wordpress');
    expect(storedObjects(store)).not.toMatch(/plum-tree|given-in-task/);
  });

  test('has not changed merely because its secret became known', async () => {
    const root = repo({ '.gitignore': '.env\n', 'a.js': 'plum-tree-77\n' });
    const { trees, before, changed } = await watch(root);
    write(root, { ...ENV, 'a.js': 'plum-tree-77\n' });
    expect(await trees.snapshot()).toBe(before);
    write(root, { 'a.js': 'edited plum-tree-77\n' });
    expect(await trees.restore(before, ['a.js'], scratch())).toEqual([]);
    expect(await changed()).toEqual([]);
  });
});

describe('a child repository', () => {
  const CHILD = { 'x.js': '1', '.gitignore': 'out\n' };

  test.each([
    ['api', 'api/'],
    ['repos/api', 'repos/'],
    ['src/é/api', 'é'],
    ['api', '/*'],
  ])('at %s, ignored by %j, is audited under its own rules', async (path, rule) => {
    const root = repo({ ...FILES, '.gitignore': `*.log\n${rule}\n` });
    const child = repo(CHILD, join(root, path));
    const { trees, before, changed } = await watch(root);
    write(child, { 'x.js': '2', out: '', 'seen.log': '' });
    expect(await changed()).toEqual([`added ${path}/seen.log`, `modified ${path}/x.js`]);
    await trees.restore(before, [`${path}/x.js`], scratch());
    expect(read(child, 'x.js')).toBe('1');
  });

  test('is not audited in a folder of dependencies, caches or worktrees', async () => {
    const root = repo({ ...FILES, 'tmp/.keep': '', '.gitignore': '/*\n' });
    const clones = ['node_modules/m', 'vendor/m', 'deps/m', '.cache/m', '.tools', 'tmp/m', 'dist', 'data/by/tool'];
    for (const path of clones) repo(CHILD, join(root, path));
    git(root, 'worktree', 'add', '-q', 'feature');
    const { changed } = await watch(root);
    for (const path of [...clones, 'feature']) write(join(root, path), { 'x.js': '2' });
    expect(await changed()).toEqual([]);
  });

  test("under .claude/worktrees/ is not this mission's, nor is anything else there", async () => {
    const root = repo();
    const { changed } = await watch(root);
    git(root, 'worktree', 'add', '-q', '.claude/worktrees/other');
    write(root, { '.claude/worktrees/plain/a.js': '', 'src/.claude/worktrees/w/a.js': '', '.claude/agents/a.md': '' });
    expect(await changed()).toEqual(['added .claude/agents/a.md']);
  });
});

describe.runIf(process.getuid?.() === 0)('a repository that another user owns', () => {
  function foreign() {
    const root = repo({ ...FILES, 'kept.log': '1' });
    execFileSync('chown', ['-R', '12345', root]);
    vi.stubEnv('HOME', scratch());
    for (const name of ['GIT_CONFIG_COUNT', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_NOSYSTEM']) vi.stubEnv(name, undefined);
    vi.stubEnv('GIT_CONFIG_SYSTEM', join(scratch(), 'none'));
    return root;
  }
  const fileAllowing = (root) => join(scratch({ '.gitconfig': `[safe]\ndirectory = ${root}\n` }), '.gitconfig');

  test('is refused, with the command that allows it', async () => {
    const root = foreign();
    await expect(watch(root)).rejects.toThrow(`git config --global --add safe.directory ${root}`);
  });

  test.each([
    ['the home folder', (root) => ({ HOME: join(fileAllowing(root), '..') })],
    ['GIT_CONFIG_GLOBAL', (root) => ({ GIT_CONFIG_GLOBAL: fileAllowing(root) })],
    ['GIT_CONFIG_SYSTEM', (root) => ({ GIT_CONFIG_SYSTEM: fileAllowing(root) })],
    ['GIT_CONFIG_PARAMETERS', () => ({ GIT_CONFIG_PARAMETERS: "'safe.directory'='*'" })],
    [
      'GIT_CONFIG_COUNT',
      () => ({ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' }),
    ],
  ])('is seen whole once %s allows it', async (_, envFor) => {
    const root = foreign();
    for (const [name, value] of Object.entries(envFor(root))) vi.stubEnv(name, value);
    const { changed } = await watch(root);
    write(root, { 'kept.log': '2' });
    expect(await changed()).toEqual(['modified kept.log']);
  });
});

describe('a store that release 0.1.0 left', () => {
  function released() {
    const root = repo({ ...FILES, '.gitignore': '*.log\napi\n', '.env': 'PIN=hush\n', 'missed.log': '' });
    repo({ 'x.js': '1' }, join(root, 'api'));
    write(root, { '.claude/worktrees/w/a.js': '' });
    const store = scratch();
    const old = releasedSnapshot(root, store, [...Object.keys(FILES), '.env', '.claude/worktrees/w/a.js']);
    const trees = treesOf(root, store);
    const since = async (from) => (await trees.changes(from, await trees.snapshot())).map(({ path }) => path);
    return { root, store, old, trees, since };
  }

  test('shows real changes alone, and restores them', async () => {
    const { root, old, trees, since } = released();
    expect(await since(old)).toEqual([]);
    const newer = await trees.snapshot();
    write(root, { '.env': 'PIN=other\n', 'api/y.js': '', 'new.js': '' });
    expect(await since(old)).toEqual(['.env', 'new.js']);
    expect(await since(newer)).toEqual(['.env', 'api/y.js', 'new.js']);
    await trees.restore(old, ['.env', 'api/x.js'], scratch());
    expect([read(root, '.env'), modeOf(root, '.env'), read(root, 'api/x.js')]).toEqual(['PIN=hush\n', 0o600, '1']);
  });

  test('is dropped for a new mission, and the store that follows is kept', async () => {
    const { store, trees, since } = released();
    await trees.snapshot();
    expect(storedObjects(store)).toContain('hush');
    await trees.dropOldFormat();
    const first = await trees.snapshot();
    expect(storedObjects(store)).not.toContain('hush');
    await trees.dropOldFormat();
    expect(await trees.changes(first, first)).toEqual([]);
    expect(await since(first)).toEqual([]);
  });
});
