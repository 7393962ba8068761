import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { builtFiles } from './bundle/built-files.ts';
import { extraFiles, removeFiles, staleFiles, writeFiles } from './bundle/disk.ts';
import { versionProblem } from './bundle/version.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' }, keep: { type: 'boolean' } } });
const root = resolve(import.meta.dirname, '..');

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const problem = versionProblem(root);
if (problem) fail(problem);

const built = await builtFiles(root).catch((error: Error) => fail(error.message));
const stale = staleFiles(root, built);
const extra = extraFiles(root, built);

if (values.check) {
  const faults = [...stale.map(({ path }) => `stale: ${path}`), ...extra.map((path) => `extra: ${path}`)];
  if (faults.length > 0) fail([...faults, 'Run `npm run bundle` and commit the result.'].join('\n'));
  console.log(`All ${built.length} built files are up to date.`);
} else {
  const removed = values.keep ? [] : extra;
  writeFiles(root, stale);
  removeFiles(root, removed);
  console.log(`${built.length} built files: ${stale.length} written, ${removed.length} removed.`);
}
