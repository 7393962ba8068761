import { expect, test } from 'vitest';
import { toolPaths } from '../../src/engine/guard/tools.ts';

test.each([
  ['Write', { file_path: '/p/a', content: '.env' }, ['/p/a'], []],
  ['Edit', { file_path: '/p/a' }, ['/p/a'], []],
  ['NotebookEdit', { notebook_path: '/p/a.ipynb' }, ['/p/a.ipynb'], []],
  ['Read', { file_path: '/p/a' }, [], ['/p/a']],
  ['Grep', { pattern: 'KEY', path: 'api', glob: '.env*' }, [], ['api', '.env*']],
  ['Grep', { pattern: '.env', glob: '!.env' }, [], []],
  ['mcp__fs__write_file', { path: 'a', content: 'b' }, ['a'], []],
  ['mcp__fs__move_file', { source: 'a', destination: 'b' }, ['a', 'b'], []],
  ['mcp__fs__copyFile', { source: 'a', destination: 'b' }, ['b'], ['a']],
  ['mcp__fs__read_multiple_files', { paths: ['a', 'b'] }, [], ['a', 'b']],
  ['mcp__plugin_x_editor__replace_symbol_body', { relative_path: 'a' }, ['a'], []],
  ['mcp__writer__get_file_info', { path: 'a' }, [], ['a']],
  ['mcp__forge__create_or_update_file', { owner: 'o', repo: 'r', path: 'a' }, [], []],
  ['mcp__mail__create_draft', { from: 'me', destination: 'you' }, [], []],
  ['Write', { file_path: 7 }, [], []],
  ['Write', null, [], []],
  ['WebFetch', { path: 'a' }, [], []],
])('%s with %j writes %j and reads %j', (tool, input, writes, reads) => {
  expect(toolPaths(tool, input)).toEqual({ writes, reads });
});
