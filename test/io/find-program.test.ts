import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/io/process/find-program.ts';
import { scratch } from '../support/scratch.ts';

function project() {
  const cwd = scratch({ tool: '', 'bin/tool': '', 'later/tool': '', 'text/tool': '', 'folder/tool/file': '' });
  for (const path of ['tool', 'bin/tool', 'later/tool']) chmodSync(join(cwd, path), 0o755);
  return cwd;
}

test('the first executable file on PATH is found', () => {
  const cwd = project();
  expect(findProgram('tool', cwd, { PATH: 'missing:text:folder:bin:later' })).toBe(join(cwd, 'bin/tool'));
});

test('a path is taken from the given folder, and not from PATH', () => {
  const cwd = project();
  expect(findProgram('./tool', cwd, { PATH: 'bin' })).toBe(join(cwd, 'tool'));
  expect(findProgram(join(cwd, 'later/tool'), cwd, {})).toBe(join(cwd, 'later/tool'));
  expect(findProgram('text/tool', cwd, { PATH: 'bin' })).toBeUndefined();
});

test.for([undefined, '', ':missing'])('with PATH=%j, neither the project nor our own PATH is searched', (PATH) => {
  const cwd = project();
  expect(['tool', 'sh'].map((name) => findProgram(name, cwd, { PATH }))).toEqual([undefined, undefined]);
});
