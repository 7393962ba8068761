import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runHook, scratch, startNode, writeTree } from '../support/index.ts';

const SOURCES = {
  'package.json': '{"type":"module","version":"1.2.3"}',
  '.claude-plugin/plugin.json': '{"version":"1.2.3"}',
  'scripts/schemas.ts': `export const schemaFiles = () => ({ 'schemas/plan.json': '{}' });`,
  'src/shared.ts': `export const greeting = () => 'written once';`,
  'src/heavy.ts': `
    import { request } from 'node:https';
    import { parse } from 'jsonc-parser';
    import lockfile from 'proper-lockfile';
    export const heavy = () => [parse('/* note */ 7'), typeof request, typeof lockfile.lock];`,
  'src/hooks/phase-guard.ts': `
    import { readFileSync } from 'node:fs';
    import { greeting } from '../shared.ts';
    async function main() {
      const value = JSON.parse(readFileSync(0, 'utf8')).heavy ? (await import('../heavy.ts')).heavy() : greeting();
      console.log(JSON.stringify({ value, https: process.moduleLoadList.includes('NativeModule https') }));
    }
    main();`,
  'src/hooks/mission-stop.ts': `import { greeting } from '../shared.ts'; console.log(greeting());`,
  'src/hooks/mission-prompt.ts': `import { greeting } from '../shared.ts'; console.log(greeting());`,
  'src/cli/main.ts': `#!/usr/bin/env node\nimport { greeting } from '../shared.ts'; console.log(greeting());`,
  'src/module/module.ts': `import { greeting } from '../shared.ts'; export const register = () => greeting();`,
};

function checkout(changes = {}) {
  const root = scratch({ ...SOURCES, ...changes });
  for (const path of ['scripts/bundle.ts', 'scripts/bundle', 'src/engine/oldest-node.ts']) {
    cpSync(join(ROOT, path), join(root, path), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  return root;
}

const bundle = (cwd, ...flags) => startNode(['--import', 'tsx', 'scripts/bundle.ts', ...flags], { cwd }).done;

const contents = (root, folder) =>
  Object.fromEntries(
    readdirSync(join(root, folder)).map((name) => [name, readFileSync(join(root, folder, name), 'utf8')]),
  );

test('built programs run with no packages installed, share code and load the rest only when asked', async () => {
  const root = checkout();
  expect(await bundle(root)).toMatchObject({ code: 0 });
  const plugin = scratch();
  for (const folder of ['hooks', 'dist']) cpSync(join(root, folder), join(plugin, folder), { recursive: true });
  const answer = async (payload) => (await runHook('phase-guard', payload, { cwd: plugin, plugin })).output;

  expect(await answer({})).toEqual({ value: 'written once', https: false });
  expect(await answer({ heavy: true })).toEqual({ value: [7, 'function', 'function'], https: true });
  expect((await startNode(['dist/mission.cjs'], { cwd: plugin }).done).stdout).toBe('written once\n');
  expect(statSync(join(root, 'dist/mission.cjs')).mode & 0o111).toBe(0o111);

  const { 'module.js': module, ...hooks } = contents(root, 'hooks');
  const code = Object.values({ ...hooks, ...contents(root, 'dist') }).join('\n');
  // Once for the hooks that run on every tool call, and once for all the other programs.
  expect(code.match(/written once/g)).toHaveLength(2);
  expect(code).not.toMatch(/\bimport\(|node_modules/);
  expect(module).toMatch(/written once[\s\S]*export \{/);
  expect(contents(root, 'schemas')).toEqual({ 'plan.json': '{}' });

  const notices = readFileSync(join(root, 'THIRD-PARTY-NOTICES.md'), 'utf8');
  expect(notices).toMatch(/## jsonc-parser [\s\S]*Permission is hereby granted[\s\S]*## retry /);
  expect(notices).not.toContain('## zod');
});

test('two checkouts build the same bytes', async () => {
  const [one, other] = [checkout(), checkout()];
  await Promise.all([bundle(one), bundle(other)]);
  for (const folder of ['hooks', 'dist']) expect(contents(one, folder)).toEqual(contents(other, folder));
});

test('--check names stale and extra files, --keep leaves old chunks, and a build touches only what changed', async () => {
  const root = checkout({ 'hooks/hooks.json': '{}' });
  await bundle(root);
  const inode = () => statSync(join(root, 'schemas/plan.json')).ino;
  const [before, firstInode] = [contents(root, 'dist'), inode()];
  writeTree(root, { 'src/shared.ts': `export const greeting = () => 'changed';` });

  const check = await bundle(root, '--check');
  expect(check.code).toBe(1);
  expect(check.stderr).toMatch(/stale: hooks\/phase-guard.cjs[\s\S]*extra: dist\/engine-/);
  expect(contents(root, 'dist')).toEqual(before);

  await bundle(root, '--keep');
  expect(Object.keys(contents(root, 'dist'))).toEqual(expect.arrayContaining(Object.keys(before)));
  expect(inode()).toBe(firstInode);
  expect((await bundle(root, '--check')).stderr).toMatch(/^extra: /);

  await bundle(root);
  expect((await bundle(root, '--check')).code).toBe(0);
  expect(existsSync(join(root, 'hooks/hooks.json'))).toBe(true);
});

test.for([
  ['a second version number', { '.claude-plugin/plugin.json': '{"version":"1.0.0"}' }, 'Set it to 1.2.3'],
  ['import.meta', { 'src/cli/main.ts': 'console.log(import.meta.url);' }, 'src/cli/main.ts:1'],
  ['a top-level await', { 'src/cli/main.ts': 'export {};\nawait 1;' }, 'src/cli/main.ts:2'],
])('%s is refused before anything is written', async ([, changes, message]) => {
  const root = checkout(changes);
  expect(await bundle(root)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(join(root, 'dist'))).toBe(false);
});
