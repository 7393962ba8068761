import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { ScratchCopy } from '../../src/app/ports.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { inCopy } from '../../src/io/copy/in-copy.ts';
import { projectFrom } from '../../src/io/project.ts';
import { needs } from '../support/needs.ts';
import { scratch, write } from '../support/test-folder.ts';

function projectWith(files: Record<string, string>, variables = (_root: string) => ({})) {
  const [root, temporary, home] = [scratch(files), scratch(), scratch()];
  const toolchains = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup` };
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temporary, ...toolchains, ...variables(root) };
  const project = projectFrom(root, scratch(), env);
  const { workspace, runCheck } = portsOf(project);
  const sh = (command: string) =>
    execFileSync('bash', ['--norc', '-ec', command], { cwd: root, env, stdio: 'pipe' }).toString();
  sh('git init -q');
  const fingerprint = () => sh('find . -type f -exec cksum {} + | sort; find . | sort');
  return {
    root,
    temporary,
    project,
    workspace,
    sh,
    record(changed: Record<string, string> = {}) {
      write(root, changed);
      return workspace.snapshot();
    },
    /** What the command prints on each tree in turn, in one copy. The project must stay as it was. */
    async outputsOn(trees: string[], command: string) {
      const before = fingerprint();
      const outputs = await workspace.inCopy(async ({ folder, env, fill }) => {
        const printed: string[] = [];
        for (const tree of trees) {
          await fill(tree, []);
          printed.push((await runCheck(command, { folder, env, timeoutMs: 120_000, mission: 'm' })).output.trim());
        }
        return printed;
      });
      expect(fingerprint()).toBe(before);
      return outputs;
    },
  };
}

const filesOf = ({ folder }: ScratchCopy) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

test('a fill gives the tree and its layers, with ignored files and real secrets, and a refill writes what differs', async () => {
  const kept = { '.gitignore': 'dist\n', 'dist/x': 'built', '.env': 'KEY=hunter2-hunter2', 'é same': 's' };
  const { root, workspace, record } = projectWith({
    ...kept,
    a: '1',
    b: '1',
    'gone/c': '1',
    '.mission/config.json': '{}',
  });
  const first = await record();
  for (const path of ['gone', 'b']) rmSync(join(root, path), { recursive: true });
  const second = await record({ a: '2', 'b/d': '2', e: '2' });
  const done = await workspace.inCopy(async (copy) => {
    await copy.fill(first, []);
    expect(filesOf(copy)).toEqual({ ...kept, a: '1', b: '1', 'gone/c': '1' });
    const { ctimeMs } = statSync(join(copy.folder, 'é same'));
    write(copy.folder, { a: 'changed by a check' });
    await copy.fill(first, [
      { tree: second, paths: ['gone/c', 'b/d', 'e'] },
      { tree: first, paths: ['e'] },
    ]);
    expect(filesOf(copy)).toEqual({ ...kept, a: '1', 'b/d': '2' });
    expect(existsSync(join(copy.folder, 'gone'))).toBe(false);
    expect(statSync(join(copy.folder, 'é same')).ctimeMs).toBe(ctimeMs);
    return true;
  });
  expect(done).toBe(true);
});

test('no link, variable or git command leads from the copy to the project', async () => {
  const { root, record, outputsOn } = projectWith(
    { '.gitignore': 'dist\n', 'dist/out': 'mine', a: 'mine' },
    (root) => ({ OUT: `${root}/dist`, GIT_DIR: `${root}/.git` }),
  );
  const alias = join(scratch(), 'alias');
  symlinkSync(root, alias);
  symlinkSync(join(root, 'a'), join(root, 'recorded'));
  symlinkSync(join(alias, 'dist/new'), join(root, 'dist/dangling'));
  symlinkSync('../..', join(root, 'dist/above'));
  const command = `echo 1 >recorded; echo 2 >dist/dangling; echo 3 >$OUT/out; cat a dist/new dist/out
    test -e dist/above || git add -A 2>/dev/null || echo apart`;
  expect(await outputsOn([await record()], command)).toEqual(['1\n2\n3\napart']);
});

test('the copy is private, and goes afterwards with any that a killed process left', async () => {
  const { workspace, temporary } = projectWith({ a: '1' });
  const [dead, living] = [spawnSync('true').pid, process.ppid].map((pid) => `mission-copy-${pid}-x`);
  for (const name of [dead, living]) mkdirSync(join(temporary, name));
  expect(await workspace.inCopy(async ({ folder }) => statSync(dirname(dirname(folder))).mode & 0o777)).toBe(0o700);
  await expect(workspace.inCopy(() => Promise.reject(new Error('stopped')))).rejects.toThrow('stopped');
  expect(readdirSync(temporary)).toEqual([living]);
});

test('a lost snapshot or too large a project gives undefined', async () => {
  const { project, record } = projectWith({ a: '1', 'node_modules/b': 'x'.repeat(100) });
  const tree = await record();
  const filled = (id: string, limits?) => inCopy(project, ({ fill }) => fill(id, []).then(() => true), limits);
  expect(await filled(tree, { bytes: 101, files: 2 })).toBe(true);
  expect(await filled(tree, { bytes: 99, files: 2 })).toBeUndefined();
  expect(await filled(tree, { bytes: 101, files: 1 })).toBeUndefined();
  expect(await filled('1'.repeat(40))).toBeUndefined();
});

test('npm workspaces load and build the copy’s packages', async () => {
  const { sh, record, outputsOn } = projectWith({
    '.gitignore': 'dist\n',
    'package.json': '{"name":"top","workspaces":["packages/*"],"dependencies":{"self":"file:."}}',
    'packages/lib/package.json': JSON.stringify({
      name: 'lib',
      version: '1.0.0',
      main: 'dist/index.js',
      scripts: { build: 'mkdir -p dist && cp index.js dist/' },
    }),
    'packages/lib/index.js': 'module.exports = "old"',
  });
  const old = await record();
  await record({ 'packages/lib/index.js': 'module.exports = "new"' });
  sh('npm install --offline --no-audit --no-fund --no-package-lock && npm run build -w lib');
  const command = `npm run -s build -w lib && node -p 'require("lib") + require("self/packages/lib")'`;
  expect(await outputsOn([old], command)).toEqual(['oldold']);
});

test.for(['inside', 'outside'])(
  'an editable install in a venv %s the project imports the copy',
  async (place, context) => {
    needs(context, 'python3');
    const { root, sh, record, outputsOn } = projectWith({ 'src/shop.py': 'N = 1' });
    const venv = join(place === 'inside' ? root : scratch(), '.venv');
    sh(`python3 -m venv --without-pip ${venv}; cd ${venv}
    echo ${root}/src > "$(echo lib/*/site-packages)/shop.pth"
    printf '#!${venv}/bin/python\\nimport shop; print(shop.N)' > bin/shop; chmod +x bin/shop`);
    const trees = [await record(), await record({ 'src/shop.py': 'N = 2' })];
    await record({ 'src/shop.py': 'N = 3' });
    const command = place === 'inside' ? 'unset PYTHONPATH; . .venv/bin/activate; shop' : `${venv}/bin/shop`;
    expect(await outputsOn(trees, command)).toEqual(['1', '2']);
  },
);

test.for([
  {
    program: 'make',
    files: { Makefile: 'out: n\n\t@cp n out\n' },
    source: ['n', '#'],
    command: 'make -s && cat out',
  },
  {
    program: 'go',
    files: { 'go.mod': 'module shop\n' },
    source: ['main.go', 'package main\nfunc main() { println(#) }'],
    command: 'go build -o out . && ./out',
  },
  {
    program: 'cargo',
    files: { 'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: ['src/main.rs', 'fn main() { println!("#"); }'],
    command: 'cargo run -q --offline',
  },
])('$program uses no stale result', async ({ program, files, source: [path, text], command }, context) => {
  needs(context, program);
  const { sh, record, outputsOn } = projectWith({ ...files, '.gitignore': 'out\ntarget\nCargo.lock\n' });
  const version = (n: string) => record({ [path]: text.replace('#', n) });
  const [first, second] = [await version('1'), await version('2')];
  await version('3');
  sh(command);
  expect(await outputsOn([first, second, first], command)).toEqual(['1', '2', '1']);
});
