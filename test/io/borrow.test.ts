import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { inCopy } from '../../src/io/copy/in-copy.ts';
import { remember } from '../../src/io/secrets/secrets.ts';
import { snapshotPaths } from '../../src/io/workspace/old-versions.ts';
import { treesOf } from '../../src/io/workspace/snapshots.ts';
import { scratch, write } from '../support/test-folder.ts';
import { storedObjects, unboundedSnapshot } from './tree-store.ts';

vi.mock('../../src/io/workspace/many-files.ts', async (real) => ({ ...(await real()), BORROW_FROM: 3 }));

const AUTHOR = ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'commit.gpgsign=false'];
const git = (cwd, ...args) => execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
const PLAIN = 'plain content';
const FILES = { 'a.js': 'one\ntwo\n', 'src/b.js': 'bee\n', 'lib/deep/é plain.js': `${PLAIN}\n` };
const SECRET = 'f3Kq9ZxV7mB2wLp8Rt5Yc1Hd';

function commit(root, files = {}, ...options) {
  write(root, files);
  git(root, 'add', '-f', '.');
  git(root, 'commit', '-qm', 'work', ...options);
}

function repo(files = {}, root = scratch(), ...options) {
  write(root, FILES);
  git(root, 'init', '-q', '-b', 'main', ...options);
  commit(root, files);
  return root;
}

const indexOf = (root) => git(root, 'rev-parse', '--path-format=absolute', '--git-path', 'index').trim();

/** Files from the index's own second are never borrowed, so this dates it later in place of a wait. */
function settle(root) {
  const later = new Date(Date.now() + 2000);
  fs.utimesSync(indexOf(root), later, later);
  return root;
}

/** Starts a mission, and checks that its tree is the one that storing every file gives. */
async function start(root, store = scratch()) {
  const trees = treesOf(root, store);
  const { tree: base, paths } = await trees.startSnapshot(() => true);
  expect(paths.sort()).toEqual((await snapshotPaths({ root, store }, base)).sort());
  const other = scratch();
  for (const name of ['trees.key', 'fingerprints'])
    if (fs.existsSync(join(store, name))) fs.copyFileSync(join(store, name), join(other, name));
  expect(base).toBe(await treesOf(root, other).snapshot());
  return {
    trees,
    store,
    base,
    holds: (text) => storedObjects(store).includes(text),
    changed: async (from = base) => (await trees.changes(from, await trees.snapshot()))?.map(({ path }) => path),
  };
}

const read = (...path) => fs.readFileSync(join(...path), 'utf8');

function dropHistory(root) {
  git(root, 'reflog', 'expire', '--expire=now', '--all');
  git(root, 'gc', '-q', '--prune=now');
}

describe('committed files are borrowed', () => {
  const after =
    (...args) =>
    () => {
      const root = repo();
      git(root, ...args);
      return root;
    };

  test.each([
    ['loose objects', () => repo()],
    ['packed objects', after('gc', '-q')],
    ['an index of version 4', after('update-index', '--index-version', '4')],
    ['autocrlf turned off', after('config', 'core.autocrlf', 'No')],
    ['a detached HEAD', after('checkout', '-q', '--detach')],
    ['a colon and a quote in its path', () => repo({}, join(scratch(), process.platform === 'win32' ? 'a' : 'a:"b'))],
    [
      'a linked worktree',
      () => {
        const linked = join(scratch(), 'linked');
        git(repo(), 'worktree', 'add', '-q', linked);
        return linked;
      },
    ],
    [
      'a submodule, a link and a tracked cache',
      () => {
        const root = repo({ '__pycache__/x.pyc': 'cache' });
        write(root, { 'src/sub/inner.js': 'inner\n' });
        git(join(root, 'src/sub'), 'init', '-q');
        commit(join(root, 'src/sub'));
        fs.symlinkSync('a.js', join(root, 'link'));
        commit(root);
        return root;
      },
    ],
  ])('from a repository with %s', async (_, make) => {
    const root = settle(make());
    const { trees, base, holds, changed } = await start(root);
    expect(holds(PLAIN)).toBe(false);
    write(root, { 'a.js': 'one\n2\n', 'src/b.js': FILES['src/b.js'] });
    expect(await changed()).toEqual(['a.js']);
    expect(await trees.patch(base, await trees.snapshot(), ['a.js'], 1000)).toContain('-two\n+2\n');
  });

  test('into a scratch copy', async () => {
    const root = settle(repo());
    const { store, base } = await start(root);
    write(root, { 'a.js': 'changed\n' });
    const text = await inCopy({ root, store, env: {} }, async ({ folder, fill }) => {
      await fill(base, []);
      return read(folder, 'a.js');
    });
    expect(text).toBe(FILES['a.js']);
  });

  test('and come back with their bytes and modes', async () => {
    const root = repo();
    const modes = { 'a.js': 0o640, 'src/b.js': 0o750, src: 0o710 };
    for (const [path, mode] of Object.entries(modes)) fs.chmodSync(join(root, path), mode);
    commit(root);
    await sleep(1100);
    const { trees, holds } = await start(settle(root));
    const atDispatch = await trees.snapshot();
    expect(holds('bee')).toBe(false);
    for (const path of ['a.js', 'src']) fs.rmSync(join(root, path), { recursive: true });
    await trees.restore(atDispatch, ['a.js', 'src/b.js'], scratch());
    expect(await trees.snapshot()).toBe(atDispatch);
    for (const [path, mode] of Object.entries(modes)) expect(fs.statSync(join(root, path)).mode & 0o777).toBe(mode);
  });

  test("with no write to the person's repository, nor even to its files' times", async () => {
    const root = repo();
    commit(root, { 'src/b.js': 'second\n' });
    settle(root);
    const state = () =>
      fs.readdirSync(join(root, '.git'), { recursive: true }).map((path) => {
        const { mtimeMs, ctimeMs } = fs.statSync(join(root, '.git', path));
        return [path, mtimeMs, ctimeMs];
      });
    const before = state();
    const { trees, base, holds } = await start(root);
    write(root, { 'src/b.js': FILES['src/b.js'] });
    await trees.snapshot();
    await trees.restore(base, ['src/b.js'], scratch());
    await trees.keepOnly((await trees.startSnapshot()).tree);
    expect(holds(PLAIN)).toBe(false);
    expect(state()).toEqual(before);
  });
});

describe('nothing is borrowed', () => {
  const set = (name, value) => () => {
    const root = repo();
    git(root, 'config', name, value);
    return settle(root);
  };
  const cloned = (option) => () => {
    const source = repo();
    git(source, 'config', 'uploadpack.allowFilter', 'true');
    const root = join(scratch(), 'clone');
    git(source, 'clone', '-q', option, option === '--shared' ? source : `file://${source}`, root);
    return settle(root);
  };
  const after = (change) => () => {
    const root = repo();
    change(root);
    return settle(root);
  };

  test.each([
    ['autocrlf', set('core.autocrlf', 'true')],
    ['autocrlf on input', set('core.autocrlf', 'input')],
    ['a reflog that expires early', set('gc.reflogExpireUnreachable', 'now')],
    ['no reflog', after((root) => fs.rmSync(join(root, '.git/logs'), { recursive: true }))],
    ['a split index', after((root) => git(root, 'update-index', '--split-index'))],
    ['a sparse index', after((root) => git(root, 'sparse-checkout', 'set', '--sparse-index', 'lib'))],
    ['no commit', after((root) => git(root, 'checkout', '-q', '--orphan', 'new'))],
    ['too few files', after((root) => git(root, 'rm', '-q', 'a.js'))],
    ['SHA-256', () => settle(repo({}, scratch(), '--object-format=sha256'))],
    ['a partial clone', cloned('--filter=blob:none')],
    ['a clone that itself borrows', cloned('--shared')],
    ['a project in a subfolder', () => join(settle(repo({ 'lib/a.js': 'x', 'lib/b.js': 'y' })), 'lib')],
    [
      'files as new as the index',
      () => {
        const root = repo();
        const { mtime } = fs.statSync(join(root, 'lib/deep/é plain.js'));
        fs.utimesSync(indexOf(root), mtime, mtime);
        return root;
      },
    ],
  ])('with %s', async (_, make) => {
    expect((await start(make())).holds(PLAIN)).toBe(true);
  });

  test('in the middle of a mission', async () => {
    const store = scratch();
    await treesOf(settle(repo()), store).snapshot();
    expect(storedObjects(store)).toContain(PLAIN);
  });
});

describe('a file is stored, and the rest borrowed, if it is', () => {
  const OWN = 'own bytes $Id$\n';
  const attribute = (text) => (root) => write(root, { '.git/info/attributes': `own.js ${text}\n` });

  test.each([
    ...['text=auto', 'eol=crlf', 'ident', 'filter=lfs', 'working-tree-encoding=UTF-8'].map((text) => [
      `under ${text}`,
      attribute(text),
    ]),
    ['assumed unchanged', (root) => git(root, 'update-index', '--assume-unchanged', 'src/own.js')],
    ['skipped in the worktree', (root) => git(root, 'update-index', '--skip-worktree', 'src/own.js')],
    [
      'only intended to be added',
      (root) => {
        git(root, 'rm', '-q', '--cached', 'src/own.js');
        git(root, 'add', '-N', 'src/own.js');
      },
    ],
    [
      'unmerged',
      (root) => {
        git(root, 'checkout', '-qb', 'side');
        commit(root, { 'src/own.js': 'theirs\n' });
        git(root, 'checkout', '-q', 'main');
        commit(root, { 'src/own.js': `${OWN}ours\n` });
        expect(() => git(root, 'merge', 'side')).toThrow();
      },
    ],
    [
      'converted under a setting that is gone',
      (root) => {
        fs.rmSync(join(root, 'src/own.js'));
        git(root, '-c', 'core.autocrlf=true', 'checkout', 'src/own.js');
      },
    ],
    ['edited', (root) => write(root, { 'src/own.js': `${OWN}more\n` })],
    [
      'staged',
      (root) => {
        write(root, { 'src/own.js': OWN.replace('Id', 'ID') });
        git(root, 'add', '.');
      },
    ],
  ])('%s', async (_, change) => {
    const root = repo({ 'src/own.js': OWN });
    change(root);
    const { holds } = await start(settle(root));
    expect([holds(read(root, 'src/own.js')), holds(PLAIN)]).toEqual([true, false]);
  });
});

test('a committed secret is a stand-in, with neither its content nor its plain hash in the store or a patch', async () => {
  const given = 'Zr8Lw2Qv6Nb4Xs9Tk3Jm7Pc5';
  const accented = 'Tr0ub4dor/é[3]x9Qz7';
  const secrets = {
    'conf/.env': `API_KEY=${SECRET}\nDB_PASSWORD='${accented}'\n`,
    'keys/deploy': '-----BEGIN PRIVATE KEY-----\nkeymaterial\n',
    'uses/config.js': `key = '${SECRET}'\n`,
    'uses/binary.dat': Buffer.from(`\0\xff\xfe${SECRET}\0`, 'latin1'),
    'uses/address.js': `url = '/?key=${encodeURIComponent(accented)}'\n`,
    'uses/accented.js': `key = '${accented}'\n`,
    '.aws/profile.py': 'keymaterial\n',
    'given/task.js': `key = '${given}'\n`,
  };
  const paths = Object.keys(secrets);
  const [root, store] = [settle(repo(secrets)), scratch()];
  remember({ root, store }, [given]);
  const { trees, base, holds } = await start(root, store);
  for (const path of paths) {
    const id = Buffer.from(git(root, 'rev-parse', `HEAD:${path}`).trim(), 'hex').toString('latin1');
    expect(storedObjects(store) + fs.readFileSync(join(store, 'trees.git/index-2'), 'latin1')).not.toContain(id);
    fs.rmSync(join(root, path));
  }
  const patch = await trees.patch(base, await trees.snapshot(), paths, 10_000);
  expect(patch + storedObjects(store)).not.toMatch(new RegExp(`${SECRET}|${given}|Tr0ub4dor|keymaterial`));
  expect(await trees.restore(base, paths, scratch())).toEqual(paths.toSorted());
  expect(holds(PLAIN)).toBe(false);
});

test('source code with a credential’s name is not borrowed, though no secret is known', async () => {
  const root = settle(repo({ '.aws/profile.py': 'one\n', 'conf/.env.py': 'two\n' }));
  const { trees, base } = await start(root);
  for (const folder of ['.aws', 'conf']) fs.rmSync(join(root, folder), { recursive: true });
  const paths = ['.aws/profile.py', 'conf/.env.py'];
  expect(await trees.restore(base, paths, scratch())).toEqual(paths);
});

test('a committed key that an edit of the same size has replaced leaves no plain hash', async () => {
  const key = '-----BEGIN PRIVATE KEY-----\nkeymaterial\n';
  const root = repo({ 'keys/deploy': key });
  const id = Buffer.from(git(root, 'rev-parse', 'HEAD:keys/deploy').trim(), 'hex').toString('latin1');
  await sleep(1100);
  write(root, { 'keys/deploy': 'x'.repeat(key.length) });
  const { holds } = await start(settle(root));
  expect([holds(id), holds(PLAIN)]).toEqual([false, false]);
});

describe('a mission that borrows', () => {
  test('survives a commit, a rebase and git gc', async () => {
    const root = repo();
    git(root, 'checkout', '-qb', 'topic');
    commit(root, { 'a.js': 'on the topic\n' });
    const { trees, base, holds, changed } = await start(settle(root));
    commit(root, { 'src/b.js': 'later\n' });
    expect([await changed(), holds(PLAIN)]).toEqual([['src/b.js'], false]);
    git(root, 'rebase', '-q', '--onto', 'main', 'HEAD~1');
    git(root, 'gc', '-q');
    expect([await changed(), holds(PLAIN)]).toEqual([['a.js', 'src/b.js'], true]);
    dropHistory(root);
    await trees.restore(base, ['a.js'], scratch());
    expect(read(root, 'a.js')).toBe('on the topic\n');
  });

  test('copies no secret after a rebase, even one that has left the dotenv file', async () => {
    const root = settle(repo({ '.env': `API_KEY=${SECRET}\n`, 'config.js': `key = '${SECRET}'\n` }));
    const { holds, changed } = await start(root);
    write(root, { '.env': '' });
    commit(root, {}, '--amend');
    expect([await changed(), holds(PLAIN), holds(SECRET)]).toEqual([['.env'], true, false]);
  });

  test('stores work that a reset has made uncommitted', async () => {
    const root = repo();
    commit(root, { 'a.js': 'taken back\n' });
    const { holds, changed } = await start(settle(root));
    git(root, 'reset', '-q', '--soft', 'HEAD~1');
    expect([await changed(), holds('taken back')]).toEqual([[], true]);
  });

  test.each([
    [
      'its history is rewritten and dropped',
      (root) => {
        commit(root, {}, '--amend');
        dropHistory(root);
      },
    ],
    ['the repository is deleted', (root) => fs.rmSync(join(root, '.git'), { recursive: true })],
    [
      'objects go missing',
      (root) => {
        for (const id of git(root, 'rev-parse', 'HEAD:a.js', 'HEAD:src/b.js').trim().split('\n'))
          fs.rmSync(join(root, '.git/objects', id.slice(0, 2), id.slice(2)));
      },
    ],
  ])('reports a lost snapshot and goes on when %s', async (_, lose) => {
    const root = settle(repo());
    const { trees, base, changed } = await start(root);
    write(root, { 'a.js': 'changed, and longer\n' });
    lose(root);
    expect(await changed()).toBeUndefined();
    await expect(trees.restore(base, ['a.js'], scratch())).rejects.toThrow(/no longer stored/);
    const next = await trees.snapshot();
    write(root, { 'src/b.js': 'changed\n' });
    expect(await changed(next)).toEqual(['src/b.js']);
  });

  test('is freed by the next, which keeps its own copy of staged work', async () => {
    const many = (text) => Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}`, `${text} ${n}`]));
    const root = settle(repo());
    const { trees, store } = await start(root);
    write(root, many('earlier'));
    await trees.snapshot();
    write(root, many('staged'));
    git(root, 'add', 'many');
    const { base, holds, changed } = await start(root, store);
    await trees.keepOnly(base);
    expect([holds('earlier'), holds('staged 499'), holds(PLAIN)]).toEqual([false, true, false]);
    write(root, { 'a.js': 'changed\n' });
    expect(await changed()).toEqual(['a.js']);
  });

  test('can follow one of release 0.3.0, whose store it frees', async () => {
    const [root, store] = [settle(repo({ 'a.js': 'earlier\n' })), scratch()];
    unboundedSnapshot(root, store);
    commit(root, { 'a.js': 'later\n' });
    await treesOf(settle(root), store).dropOldFormat();
    const { trees, base, holds, changed } = await start(root, store);
    await trees.keepOnly(base);
    write(root, { 'a.js': 'changed\n' });
    expect([await changed(), holds('earlier'), holds('later')]).toEqual([['a.js'], false, false]);
  });
});
