import { delimiter, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { runShell } from '../../src/io/process/shell.ts';
import { scratch } from '../support/test-folder.ts';

const FILES = {
  'package.json': '{"scripts":{"test":"node --test --watch"}}',
  'a.test.js': 'require("node:test")("a", () => {});',
  'b.spec.mjs': 'test("b", () => {});',
  'vitest.config.mjs': 'export default { test: { watch: true, globals: true, include: ["*.spec.mjs"] } };',
  'tests-a-watcher.js': `const child = require('child_process').spawn('node', ['--watch', 'a.test.js']);
    console.log('Watching for file changes.');
    setTimeout(() => child.kill(), 9000);`,
};

async function runAll(commands: string[]) {
  const env = { HOME: scratch(), PATH: [resolve('node_modules/.bin'), process.env.PATH].join(delimiter) };
  return Promise.all(commands.map((command) => runShell(command, { cwd: scratch(FILES), env, timeoutMs: 100_000 })));
}

test('a check that only waits for files to change is ended', async () => {
  for (const run of await runAll(['npm test', 'vitest 2>&1 | tee /dev/null']))
    expect(run).toMatchObject({ watching: true, timedOut: false, code: null });
});

test('a check that starts a watcher, and then waits or is quietly busy, runs to its end', async () => {
  const runs = await runAll([
    'node tests-a-watcher.js',
    'npm test & sleep 9',
    'npm test & while ((SECONDS < 9)); do :; done',
  ]);
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
});
