import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runOutsideTree } from '../../src/io/process/outside-tree.ts';
import { outputOf, run, runSync } from '../../src/io/process/spawn.ts';
import { ROOT, scratch } from '../support/scratch.ts';

test('one source file uses child_process', () => {
  const users = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter(
      (path) =>
        path.endsWith('.ts') && readFileSync(join(ROOT, 'src', path), 'utf8').includes(" from 'node:child_process'"),
    )
    .map((path) => path.replaceAll(sep, '/'));
  expect(users).toEqual(['io/process/spawn.ts']);
});

test('child_process is loaded only when a program starts', async () => {
  const load = vi.spyOn(process, 'getBuiltinModule');
  onTestFinished(() => load.mockRestore());
  vi.resetModules();
  const fresh = await import('../../src/io/process/spawn.ts');
  expect(load).not.toHaveBeenCalledWith('node:child_process');
  fresh.runSync('true', [], {});
  expect(load).toHaveBeenCalledWith('node:child_process');
});

test('a program gets its input, and gives both streams and whether it succeeded', async () => {
  const args = ['-c', 'cat; echo b >&2; exit 3'];
  expect(await run('sh', args, { input: 'a' })).toEqual({ ok: false, stdout: Buffer.from('a'), stderr: 'b\n' });
  expect(runSync('sh', args, { input: 'a' })).toEqual({ ok: false, stdout: 'a', stderr: 'b\n' });
  expect(await run('true', [], { input: 'x'.repeat(1 << 22) })).toMatchObject({ ok: true });
});

test('a missing program is an error, or no output', async () => {
  const missing = join(scratch(), 'missing');
  await expect(run(missing, [])).rejects.toThrow('ENOENT');
  expect(runSync(missing, [], {})).toMatchObject({ ok: false, stderr: '', error: { code: 'ENOENT' } });
  expect(await outputOf(missing, [])).toBe('');
});

test('endless output is cut, and that is no failure', async () => {
  expect(await run('yes', [], { maxBytes: 10 })).toMatchObject({ ok: true });
});

test('the time limit holds though a child of the program keeps the pipes open', async () => {
  const { ok, stdout } = await run('sh', ['-c', 'sleep 1000 & echo $!; wait'], { timeoutMs: 1500 });
  expect(stdout.toString()).toMatch(/^\d+\n$/);
  process.kill(Number(stdout));
  expect(ok).toBe(false);
});

test('a program outside the tree is waited for, and is not our child', async () => {
  const folder = scratch({
    'late.cjs': `setTimeout(() => require('node:fs').writeFileSync(__dirname + '/parent', String(process.ppid)), 300);`,
  });
  await runOutsideTree([join(folder, 'late.cjs')], {});
  expect(readFileSync(join(folder, 'parent'), 'utf8')).not.toBe(String(process.pid));
});
