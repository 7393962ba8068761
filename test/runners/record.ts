// Records the real runners' output in test/fixtures/runners/. jest, mocha and @playwright/test must be in the given folder.
//   npx tsx test/runners/record.ts <node_modules> [runner …]
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { dirname, resolve } from 'node:path';
import { runCheckCommand } from '../../src/io/process/check.ts';
import { temporaryFolder, writeTree } from '../../src/scripted/project.ts';
import { projectFor, RUNNERS, runnerEnv, SCENARIOS } from './projects.ts';

const [modules, ...chosen] = process.argv.slice(2);
const FOLDER = resolve('test/fixtures/runners');
const IN_EACH_FORMAT = ['pass', 'mixed', 'moved', 'changed', 'skipped', 'none', 'broken'];

const LACKS_IMPORT = { 'tax.test.js': "require('./tax.js');\n" };

/** Runs that need other files or arguments than the scenarios': [name, scenario, arguments, files]. */
const EXTRAS = {
  jest: [
    ['no files', 'pass', '--passWithNoTests nofile'],
    ['two files', 'fail', '', LACKS_IMPORT],
  ],
  vitest: [['two files', 'fail', '', LACKS_IMPORT]],
  mocha: [
    [
      'nested',
      'fail',
      '',
      {
        'test/tax.js':
          "describe('tax', () => describe('when:', () => it('rounds', () => { throw new Error('no'); })));",
      },
    ],
  ],
  cargo: [['not run', 'pass', '--no-run']],
  playwright: [['listed', 'pass', '--list']],
  maven: ['', '-q'].map((format) => [
    `no sources ${format}`.trim(),
    'pass',
    format,
    { 'src/test/java/shop/CartTest.java': undefined },
  ]),
  unittest: [
    [
      'skipped class',
      'pass',
      '',
      {
        'test_db.py':
          'import unittest\nclass TestDb(unittest.TestCase):\n  @classmethod\n  def setUpClass(cls): raise unittest.SkipTest("no db")\n  def test_reads(self): pass\n',
      },
    ],
  ],
};

/** Each project gets a root of its own, as a scratch copy would. */
function withoutMachine(text, cwd, root) {
  return text
    .replaceAll(cwd, root)
    .replaceAll(dirname(resolve(modules)), '/opt/tools')
    .replaceAll(resolve('.'), '/opt/tools')
    .replaceAll(`${homedir()}/`, '/home/user/')
    .replace(/[\w/.-]*mission-check-\w+/g, '/reports')
    .replace(/<properties>.*?<\/properties>/gs, '')
    .replaceAll(`hostname=\\"${hostname()}\\"`, 'hostname=\\"host\\"');
}

async function record(runner, scenario, format, more = {}) {
  const { command, files } = projectFor(runner, scenario, format);
  const wanted = Object.entries({ ...files, ...more }).filter(([, text]) => text !== undefined);
  const cwd = writeTree(temporaryFolder('record'), Object.fromEntries(wanted));
  const run = await runCheckCommand(command, { cwd, env: runnerEnv(resolve(modules)), timeoutMs: 300_000 });
  rmSync(cwd, { recursive: true });
  return JSON.parse(withoutMachine(JSON.stringify({ command, ...run, ms: 0 }), cwd, `/projects/${scenario}`));
}

mkdirSync(FOLDER, { recursive: true });
for (const runner of chosen.length ? chosen : Object.keys(RUNNERS)) {
  const runs = {};
  for (const scenario of Object.keys(SCENARIOS)) runs[scenario] = await record(runner, scenario, '');
  for (const format of RUNNERS[runner].formats)
    for (const scenario of IN_EACH_FORMAT) runs[`${scenario} ${format}`] = await record(runner, scenario, format);
  for (const [name, ...rest] of EXTRAS[runner] ?? []) runs[name] = await record(runner, ...rest);
  writeFileSync(`${FOLDER}/${runner}.json`, `${JSON.stringify(runs, null, 1)}\n`);
}
