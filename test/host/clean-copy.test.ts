import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  handoff,
  obedient,
  obey,
  readEvents,
  readState,
  report,
  write,
  writePlan,
  writeTree,
} from '../support/index.ts';
import { endings, FILES, feature, mission, ONE, setting } from './shop.ts';

const needing = (path: string) => ({ 'check.sh': `${FILES['check.sh']}cat ${path}\n` });

test('a worker whose work needs an ignored file is sent back, and a mended fault leaves no trace', async () => {
  let refusal: string;
  const { cwd } = await mission(
    {
      *worker() {
        yield write('src/a.js', '// good\n');
        yield write('rates.local', '5\n');
        refusal = (yield handoff()).text;
        yield bash('mv rates.local rates.txt');
        yield handoff();
      },
    },
    { files: { ...needing('rates.*'), '.gitignore': '*.local\n' } },
  );
  expect(refusal).toMatch(/The work needs rates\.local, which git ignores[\s\S]*a file that git does not ignore/);
  expect(endings(cwd)).toEqual(['handed off', 'PASS']);
  expect(readState(cwd)).toMatchObject({ phase: 'complete', unproven: [] });
});

test('an undeclared dependency reopens the feature once, with what the clean copy printed', async () => {
  const briefs = [];
  const { cwd } = await mission(
    {
      main: obedient({ setup: 'sh install.sh', features: [feature('a')] }),
      *worker({ text }) {
        briefs.push(text);
        if (briefs.length === 1) {
          yield write('src/a.js', '// good\n');
          yield bash('mkdir node_modules && touch node_modules/clamp');
        } else yield bash('echo clamp >> needs.txt');
        yield handoff();
      },
    },
    {
      files: {
        ...needing('node_modules/clamp'),
        'needs.txt': '',
        'install.sh': 'mkdir -p node_modules; for name in $(cat needs.txt); do touch "node_modules/$name"; done\n',
      },
    },
  );
  expect(briefs[1]).toMatch(/not in a fresh clone[\s\S]*node_modules\/clamp: No such file/);
  expect(readEvents(cwd, 'reopened')).toHaveLength(1);
  expect(readState(cwd)).toMatchObject({ phase: 'complete', unproven: [] });
});

test('the suite that the plan forgot is added, and stops a worker that breaks it', async () => {
  const heard = {};
  const { cwd } = await mission(
    {
      *main() {
        const accepted = yield writePlan(ONE);
        heard.planner = accepted.text;
        yield* obey(accepted);
      },
      *worker() {
        yield write('src/a.js', '// good\n');
        yield bash('echo "exports.tax = 25;" > src/app.js');
        heard.refusal = (yield handoff()).text;
        yield bash('echo "exports.tax = 20;" > src/app.js');
        yield handoff();
      },
    },
    {
      files: {
        'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
        'src/app.js': 'exports.tax = 20;\n',
        'test/app.test.js': `require('node:test')('tax is a fifth', () => require('assert').equal(require('../src/app.js').tax, 20));\n`,
      },
    },
  );
  expect(heard.planner).toContain('Mission added `npm test`');
  expect(heard.refusal).toMatch(/`npm test` fails[\s\S]*tax is a fifth/);
  expect(readState(cwd)).toMatchObject({ phase: 'complete', unproven: [] });
});

test('a file that is saved while the clean copy is checked is validated again', async () => {
  const place = setting();
  writeTree(place.cwd, { 'install.sh': `echo '// late' > '${place.cwd}/src/late.js'\n` });
  await mission({ main: obedient({ ...ONE, setup: 'sh install.sh' }) }, place);
  expect(readEvents(place.cwd, 'leased').map(({ grant }) => grant.job)).toEqual(['build', 'judge', 'revalidate']);
  expect(readState(place.cwd)).toMatchObject({ phase: 'complete', unproven: [] });
});

test.for(['worker', 'validator'])('snapshots that are lost while a %s runs trap nobody', async (role) => {
  const place = setting(
    {},
    { 'dist/old.js': '', 'check.sh': 'node -e "require(\'./src/a.js\').a() || process.exit(1)"\n' },
  );
  const lose = (at) => {
    const projects = join(place.home, '.mission/projects');
    if (at === role) rmSync(join(projects, readdirSync(projects)[0], 'trees.git'), { recursive: true });
  };
  const cast = {
    *worker() {
      yield write('src/a.js', 'exports.a = () => true;\n');
      lose('worker');
      yield handoff();
    },
    *validator({ attempt }) {
      yield write('test/a.test.js', '// test\n');
      if (attempt === 1) lose('validator');
      yield report();
    },
  };
  const { systemMessages } = await mission(cast, place);
  expect(systemMessages.join('\n')).not.toContain('hook failed');
  expect(readState(place.cwd).phase).toBe('complete');
  expect(readState(place.cwd).unproven).toContainEqual(expect.objectContaining({ kind: 'unaudited' }));
});
