import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { update } from '../../src/app/mission/transact.ts';
import { createProject } from '../../src/scripted/project.ts';
import { needs } from '../support/needs.ts';
import { scratch, write } from '../support/test-folder.ts';
import { stageProof } from './stage.ts';

const feature = (id: string, more = {}) => ({ id, description: id, check: `node test/${id}.js`, ...more });
const testOf = (body: string, module = '../src/cart.js') =>
  `const assert = require('node:assert');\nconst cart = require('${module}');\n${body}\n`;
const cartOf = (sum: string) => `exports.total = (a, b) => ${sum};\n`;
const [OLD, NEW] = [{ 'src/cart.js': cartOf('a') }, { 'src/cart.js': cartOf('a + b') }];
const SOUND = { 'test/a.js': testOf('assert.equal(cart.total(1, 2), 3);') };

async function staged(files, plan, options?) {
  const root = createProject(scratch(), files);
  const stage = await stageProof(root, scratch(), plan, options);
  const change = (changed) => {
    for (const [path, text] of Object.entries(changed))
      if (text === null) rmSync(join(root, path));
      else write(root, { [path]: text.replace('$ROOT', root) });
  };
  return {
    ...stage,
    root,
    change,
    copies: vi.spyOn(stage.ports.workspace, 'inCopy'),
    build: (id, source) => stage.build(id, () => change(source)),
    async judge(ids, tests = {}) {
      const lease = await stage.begin('validator', ids);
      change(tests);
      return stage.prove(lease);
    },
  };
}

/** One feature, built and then tested. */
async function proofOf({ files = OLD, source = NEW, tests = SOUND, spec = {}, checks = [], options = {} }) {
  const stage = await staged(files, { checks, features: [feature('a', spec)] }, options);
  await stage.build('a', source);
  const [proof] = await stage.judge(['a'], tests);
  return { ...proof, copies: stage.copies.mock.calls.length };
}

test('a sound test takes three runs, or two if it failed before the worker', async () => {
  expect(await proofOf({})).toMatchObject({ outcome: 'proven', runs: 3, text: expect.stringContaining('cart.js:1') });
  expect(await proofOf({ files: { ...OLD, ...SOUND }, tests: {} })).toMatchObject({ outcome: 'proven', runs: 2 });
});

test.for([
  ['docs and config', { 'README.md': 'x', 'vite.config.js': 'f(1)', 'src/a.d.ts': 'x', 'a.css': 'a{}' }, 'no source'],
  ['a comment', { 'src/cart.js': `// Adds.\n${OLD['src/cart.js']}` }, 'only comments'],
  ['a deletion', { 'src/cart.js': null }, 'only removes'],
])('a change of %s is exempt, with no copy and no check', async ([, source, text]) => {
  expect(await proofOf({ source, tests: {}, spec: { check: undefined } })).toEqual({
    outcome: 'exempt',
    text: expect.stringContaining(text),
    runs: 0,
    copies: 0,
  });
});

test('a check that failed before a change with no mutant needs no copy', async () => {
  const proof = await proofOf({
    source: { 'src/a.js': '// good\n' },
    tests: {},
    spec: { check: 'grep good src/a.js' },
  });
  expect(proof).toMatchObject({ outcome: 'proven', copies: 0 });
});

test('source with no check is a gap that nobody is sent back for', async () => {
  expect(await proofOf({ spec: { check: undefined } })).toMatchObject({
    kind: 'no-check',
    remedy: undefined,
    copies: 0,
  });
});

test('a side effect’s check never runs on altered code', async () => {
  expect(await proofOf({ spec: { sideEffect: true } })).toMatchObject({ outcome: 'exempt', copies: 0 });
  const alwaysPassed = await proofOf({ spec: { sideEffect: true, check: 'node src/cart.js' } });
  expect(alwaysPassed).toMatchObject({ outcome: 'unproven', remedy: undefined, copies: 0 });
});

test.for([
  ['passes without the change', OLD, testOf('assert.equal(cart.total(1, 0), 1);'), /taken out, so that src\/cart.js:1/],
  [
    'only loads a new file',
    {},
    testOf('assert.ok(cart.total);'),
    /missed 2 edits.*`exports.total = \(a, b\) => a - b;`/,
  ],
  ['loads nothing', OLD, '', /No test loads what it changed/],
  [
    'loads only a neighbour',
    { 'src/cart-old.js': '' },
    `// cart\n${testOf('', '../src/cart-old.js')}`,
    /No test loads/,
  ],
])('a test that %s is the validator’s to mend', async ([, files, text, said]) => {
  const proof = await proofOf({ files, tests: { 'test/a.js': text } });
  expect(proof).toMatchObject({ kind: 'weak-tests', text: expect.stringMatching(said), remedy: expect.any(String) });
});

test('a crash is no kill for a test that calls new code and asserts nothing', async () => {
  const source = {
    'src/cart.js': 'exports.total = (a, b) => {\n  if (!a) throw new RangeError();\n  return a + b;\n};\n',
  };
  const proof = await proofOf({ files: {}, source, tests: { 'test/a.js': testOf('cart.total(1, 2);') } });
  expect(proof).toMatchObject({ kind: 'weak-tests', text: expect.stringContaining('`return undefined;`') });
});

test('a crash is a kill where the tests also failed on the old code’s behaviour', async () => {
  const cartWith = (value) => ({ 'src/cart.js': `exports.total = (a, b) => {\n  exports.sum = ${value};\n};\n` });
  const tests = { 'test/a.js': testOf('cart.total(1, 2);\nassert.equal(cart.sum.length, 2);') };
  expect(await proofOf({ files: cartWith('[a]'), source: cartWith('[a, b]'), tests })).toMatchObject({
    outcome: 'proven',
  });
});

test('a grep is held to the same rules', async () => {
  expect(await proofOf({ files: {}, spec: { check: 'grep total src/cart.js' } })).toMatchObject({ kind: 'weak-tests' });
});

test.for([
  ['the original by its path', {}, testOf('assert.equal(cart.total(1, 2), 3);', '$ROOT/src/cart.js'), 'seems to test'],
  [
    'a build that it does not make',
    { '.gitignore': 'dist', 'dist/cart.js': NEW['src/cart.js'] },
    testOf('assert.equal(cart.total(1, 2), 3);', '../dist/cart.js'),
    'seems to test',
  ],
  ['for .git', {}, testOf("assert.ok(require('fs').existsSync('.git'));"), 'does not pass in an unchanged copy'],
])('a check that looks at %s is unproven, and blames nobody', async ([, files, text, said]) => {
  const proof = await proofOf({ files: { ...OLD, ...files }, tests: { 'test/a.js': text } });
  expect(proof).toMatchObject({ kind: 'not-provable', text: expect.stringContaining(said), remedy: undefined });
});

test('a mutant that hangs is stopped, and is killed', async () => {
  const source = { 'src/cart.js': 'exports.total = (a, b) => {\n  for (;;) if (a) return a + b;\n};\n' };
  expect(await proofOf({ source })).toMatchObject({ outcome: 'proven', text: expect.stringContaining('if (!(a))') });
});

test('mutants that do not compile, after a failure that was only an import’s, prove nothing', async () => {
  const check = `grep -q 'a + b;' src/cart.js || { echo 'src/cart.js(1,1): error TS2322: no'; exit 2; }`;
  expect(await proofOf({ spec: { check } })).toMatchObject({
    kind: 'not-provable',
    text: expect.stringContaining('compile'),
  });
});

test('two features in one file are judged apart, in one copy, and not again on the same files', async () => {
  const stage = await staged({}, { features: [feature('a'), feature('b')] });
  await stage.build('a', NEW);
  await stage.build('b', { 'src/cart.js': `${NEW['src/cart.js']}exports.tax = (a) => a / 5;\n` });
  const lease = await stage.begin('validator', ['a', 'b']);
  stage.change({ ...SOUND, 'test/b.js': SOUND['test/a.js'] });
  const proofs = await stage.prove(lease);
  expect(proofs).toMatchObject([
    { outcome: 'proven' },
    { text: expect.stringMatching(/cart.js:2 .*tax.* is deleted/) },
  ]);
  expect(await stage.prove(lease)).toEqual(proofs);
  expect(stage.copies).toHaveBeenCalledOnce();
  const journal = readFileSync(join(stage.root, '.mission/journal.jsonl'), 'utf8').split('\n');
  const runs = journal.filter((line) => line.includes('checked-elsewhere'));
  expect(Math.max(...runs.map((line) => line.length))).toBeLessThan(300);
  expect(runs).toHaveLength(proofs[0].runs + proofs[1].runs);
});

test('a worker beside another answers only for its own files', async () => {
  const features = [feature('a', { files: ['src/cart.js'] }), feature('b', { files: ['src/tax.js'] })];
  const stage = await staged(OLD, { features });
  const leases = [await stage.begin('worker', ['a']), await stage.begin('worker', ['b'])];
  stage.change({ ...NEW, 'src/tax.js': 'exports.tax = 20;\n' });
  for (const lease of leases) await stage.handOff(lease);
  expect(await stage.judge(['a', 'b'], { ...SOUND, 'test/b.js': SOUND['test/a.js'] })).toMatchObject([
    { outcome: 'proven' },
    { text: expect.stringMatching(/No test loads.* with src\/tax.js made/) },
  ]);
});

test('the change is all that its workers did: one that was killed, and a fix after a FAIL', async () => {
  const stage = await staged(OLD, { features: [feature('a')] });
  const killed = await stage.begin('worker', ['a']);
  stage.change(NEW);
  await update(stage.ports, () => [{ type: 'released', lease: killed.id, outcome: { kind: 'killed' } }]);
  await stage.build('a', {});
  await stage.end(await stage.begin('validator', ['a']), 'fail', [
    { type: 'failed', feature: 'a', reason: 'No tax.', extraChecks: [] },
  ]);
  await stage.build('a', { 'src/cart.js': `${NEW['src/cart.js']}exports.tax = 20;\n` });
  expect(await stage.judge(['a'], SOUND)).toMatchObject([
    { outcome: 'proven', text: expect.stringContaining('cart.js:1') },
  ]);
});

const REFACTOR = { files: { ...NEW, ...SOUND }, spec: { refactor: true }, tests: {} };

test('a refactor may move a file, and lean on the mission’s checks', async () => {
  const proof = await proofOf({
    ...REFACTOR,
    spec: { refactor: true, check: undefined },
    checks: ['node test/a.js'],
    source: { 'src/cart.js': null, 'src/basket.js': cartOf('b + a') },
    tests: { 'test/a.js': SOUND['test/a.js'].replace('cart.js', 'basket.js') },
  });
  expect(proof).toMatchObject({ outcome: 'proven', runs: 2 });
});

test('a refactor must pass the old tests, and be loaded', async () => {
  const tests = { 'test/a.js': testOf('assert.equal(cart.total(1, 2), 2);') };
  expect(await proofOf({ ...REFACTOR, source: { 'src/cart.js': cartOf('a * b') }, tests })).toMatchObject({
    kind: 'refactor',
    remedy: expect.stringContaining('FAIL'),
  });
  expect(await proofOf({ ...REFACTOR, source: { 'src/sum.js': cartOf('b + a') } })).toMatchObject({
    kind: 'weak-tests',
  });
});

test('a refactor is not blamed for another feature’s change of behaviour', async () => {
  const withTax = (tax) =>
    testOf(`assert.equal(cart.total(1, 2), 3);\nassert.equal(require('../src/tax.js'), ${tax});`);
  const features = [feature('a', { refactor: true }), feature('b', { check: 'node test/a.js' })];
  const stage = await staged(
    { ...NEW, 'src/tax.js': 'module.exports = 20;\n', 'test/a.js': withTax(20) },
    { features },
  );
  await stage.build('a', { 'src/cart.js': cartOf('b + a') });
  await stage.build('b', { 'src/tax.js': 'module.exports = 25;\n' });
  expect(await stage.judge(['a', 'b'], { 'test/a.js': withTax(25) })).toMatchObject([
    { outcome: 'proven' },
    { outcome: 'proven' },
  ]);
});

test('Rust’s inline tests stay when the change is taken out', async (context) => {
  needs(context, 'rustc');
  const lib = (sum) => `pub fn total(a: u32, b: u32) -> u32 {\n    ${sum}\n}\n`;
  const inline = '\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::total(2, 1), 3); }\n}\n';
  const proof = await proofOf({
    files: { '.gitignore': 'out\n', 'src/lib.rs': lib('a.max(b)') },
    source: { 'src/lib.rs': lib('a + b') },
    tests: { 'src/lib.rs': lib('a + b') + inline },
    spec: { check: 'mkdir -p out && rustc --test src/lib.rs -o out/lib && out/lib' },
    options: { env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup` } },
  });
  expect(proof).toMatchObject({ outcome: 'proven', runs: 3, text: expect.stringContaining('`a - b`') });
});
