import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inCopy } from '../../src/io/copy/in-copy.ts';
import { projectFrom } from '../../src/io/project.ts';
import { treesOf } from '../../src/io/workspace/snapshots.ts';
import { scratch, write } from '../support/test-folder.ts';
import { GIB, MIB, sparse, storedBytes, storedObjects, unboundedSnapshot, venvAt } from './tree-store.ts';

function project(files = {}, tracked: string[] = []) {
  const [root, store] = [scratch({ 'a.js': 'one', ...files }), scratch()];
  execFileSync('git', ['init', '-q'], { cwd: root });
  execFileSync('git', ['add', 'a.js', ...tracked], { cwd: root });
  const trees = treesOf(root, store);
  const since = async (from) => (await trees.changes(from, await trees.snapshot())).map(({ path }) => path);
  return { root, store, trees, since, at: (path) => join(root, path) };
}

function overwrite(path: string, text: string, position = 0) {
  const file = fs.openSync(path, 'r+');
  fs.writeSync(file, text, position);
  fs.closeSync(file);
}

describe('a large file', () => {
  test('is not stored, and a change is noticed even with the size and the time as they were', async () => {
    const { store, trees, since, at } = project();
    sparse(at('data.bin'), GIB);
    fs.utimesSync(at('data.bin'), 1000, 1000);
    const before = await trees.snapshot();
    expect(await trees.snapshot()).toBe(before);
    overwrite(at('data.bin'), 'x', GIB / 2);
    fs.utimesSync(at('data.bin'), 1000, 1000);
    expect(await since(before)).toEqual(['data.bin']);
    expect(storedBytes(store)).toBeLessThan(1000);
  });

  test('is left as it is by a restore, whether it changed, came, grew, shrank or went', async () => {
    const { trees, at } = project({ grew: 'small' });
    for (const name of ['changed', 'shrank', 'went']) sparse(at(name), 30 * MIB);
    const before = await trees.snapshot();
    overwrite(at('changed'), 'x');
    for (const name of ['came', 'grew']) sparse(at(name), 30 * MIB);
    fs.writeFileSync(at('shrank'), 'small');
    fs.rmSync(at('went'));
    fs.writeFileSync(at('a.js'), 'two');
    const left = ['came', 'changed', 'grew', 'shrank', 'went'];
    expect(await trees.restore(before, [...left, 'a.js'], scratch())).toEqual(left);
    const sizes = left.map((name) => fs.statSync(at(name), { throwIfNoEntry: false })?.size);
    expect(sizes).toEqual([30 * MIB, 30 * MIB, 30 * MIB, 5, undefined]);
    expect(fs.readFileSync(at('a.js'), 'utf8')).toBe('one');
  });

  test('of a few megabytes can be restored, until its versions have used up the allowance', async () => {
    const { store, trees, since, at } = project();
    sparse(at('app.db'), 7 * MIB);
    const first = await trees.snapshot();
    overwrite(at('app.db'), 'x');
    expect(await trees.restore(first, ['app.db'], scratch())).toEqual([]);
    for (let n = 0; n < 12; n++) {
      const before = await trees.snapshot();
      overwrite(at('app.db'), `version ${n}`);
      expect(await since(before)).toEqual(['app.db']);
    }
    expect(storedBytes(store)).toBeLessThan(64 * MIB);

    const last = await trees.snapshot();
    await trees.keepOnly(last);
    expect(await trees.snapshot()).toBe(last);
    overwrite(at('app.db'), 'the next mission');
    await trees.snapshot();
    expect(Math.round(storedBytes(store) / MIB)).toBe(7);
  });

  test('and an environment are in a scratch copy, however often that is filled', async () => {
    const { root, store, trees, at } = project(venvAt('env'));
    sparse(at('app.db'), 9 * MIB);
    const tree = await trees.snapshot();
    const action = async ({ folder, fill }) => {
      await fill(tree, []);
      fs.writeFileSync(join(folder, 'app.db'), 'changed by a check');
      await fill(tree, []);
      return [fs.statSync(join(folder, 'app.db')).size, fs.existsSync(join(folder, 'env/bin/pip'))];
    };
    const limits = { bytes: 10 * MIB, files: 100 };
    expect(await inCopy(projectFrom(root, store, { TMPDIR: scratch() }), action, limits)).toEqual([9 * MIB, true]);
  });
});

describe('a Python environment', () => {
  test.each(['venv', 'tools/my env'])('at %s is no change, and is not stored', async (folder) => {
    const { root, store, trees, since } = project();
    const before = await trees.snapshot();
    write(root, { ...venvAt(folder), [`${folder}/Lib/site-packages/w.py`]: 'installed' });
    expect(await since(before)).toEqual([]);
    expect(storedObjects(store)).not.toContain('installed');
  });

  test.each([
    ['the root', '.', {}, []],
    ['a folder with tracked files', 'api', { 'api/app.py': '' }, ['api/app.py']],
    ['a package', 'api', { 'api/pyproject.toml': '' }, []],
  ])('in %s hides none of the project’s files', async (_, folder, files, tracked) => {
    const { root, trees, since } = project({ ...files, ...venvAt(folder) }, tracked);
    const before = await trees.snapshot();
    write(join(root, folder), { 'bin/run.sh': '', 'lib/cart.py': '', 'lib/python3.12/site-packages/new.py': '' });
    expect(await since(before)).toEqual([join(folder, 'bin/run.sh'), join(folder, 'lib/cart.py')]);
  });

  test('that is made around new work hides none of it', async () => {
    const { root, trees, since } = project({ 'api/bin/run.sh': '1', 'api/bin/same.sh': '1' });
    const before = await trees.snapshot();
    write(root, { ...venvAt('api'), 'api/bin/run.sh': '2', 'api/test_cart.py': '' });
    expect(await since(before)).toEqual(['api/bin/run.sh', 'api/test_cart.py']);
  });
});

describe('freeing', () => {
  const many = (text) => Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}`, `${text} ${n}`]));

  test.each([
    ['loose', (text) => ({ one: text })],
    ['packed', many],
  ])('drops earlier %s versions, and the snapshot that stays can be restored', async (_, files) => {
    const { root, store, trees, at } = project(files('earlier'));
    fs.chmodSync(at('a.js'), 0o640);
    const old = await trees.snapshot();
    write(root, files('later'));
    const tree = await trees.snapshot();
    await trees.keepOnly(tree);
    expect(storedObjects(store)).not.toContain('earlier');
    expect(await trees.changes(old, tree)).toBeUndefined();
    fs.rmSync(at('a.js'));
    await trees.restore(tree, ['a.js'], scratch());
    expect([await trees.snapshot(), fs.statSync(at('a.js')).mode & 0o777]).toEqual([tree, 0o640]);
  });

  test('spares the mission that release 0.3.0 left, and then frees all that it stored', async () => {
    const { root, store, trees, since, at } = project(venvAt('venv'));
    sparse(at('app.db'), 30 * MIB);
    const old = unboundedSnapshot(root, store);
    expect(await trees.snapshot()).toBe(old);
    overwrite(at('app.db'), 'x');
    expect(await since(old)).toEqual(['app.db']);

    await trees.dropOldFormat();
    const tree = await trees.snapshot();
    await trees.keepOnly(tree);
    expect(storedBytes(store)).toBeLessThan(1000);
    expect(await since(tree)).toEqual([]);
  });
});
