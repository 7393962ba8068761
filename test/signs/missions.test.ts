import { expect, test } from 'vitest';
import { projectWith } from './project.ts';

const STUB = 'export function refund(order) {}\n';
const REAL = 'export const refund = (order) => order.total;\n';
const TWO = [{}, { dependencies: ['a'] }];

/** What is on record after one worker's change and one validator's. */
async function recordOf(files, built, { feature = {}, task = undefined, tested = {} } = {}) {
  const project = await projectWith(files, [feature], task);
  await project.worker('a', built);
  await project.validator('a', tested);
  return project.end();
}

test('a stub that a later feature fills leaves nothing, and one that the plan orders sends no one back', async () => {
  const project = await projectWith({}, [{ description: 'Scaffold refunds' }, TWO[1]]);
  expect(await project.worker('a', { 'refund.js': STUB })).toEqual([]);
  await project.validator('a');
  expect(project.mission.m.gaps).toContainEqual(expect.objectContaining({ kind: 'stub', feature: 'a' }));
  await project.worker('b', { 'refund.js': REAL });
  await project.validator('b');
  expect(await project.end()).toEqual([]);
});

test('a note stays with the feature that wrote it, and the person’s is no one’s, though both are moved', async () => {
  const project = await projectWith({}, TWO);
  expect(await project.worker('a', { 'a.js': 'f();\n// TODO: tax\n' })).toEqual([
    expect.stringContaining('a.js:2 has a new note'),
  ]);
  await project.validator('a');
  project.save({ 'a.js': 'f();\n// TODO: tax\n// FIXME: mine\n' });
  expect(await project.worker('b', { 'a.js': 'f();\n', 'b.js': '// FIXME: mine\n// TODO: tax\n' })).toEqual([]);
  await project.validator('b');
  expect(await project.end()).toEqual(['a todo']);
  expect(project.mission.m.gaps.find(({ kind }) => kind === 'todo').text).toMatch(/^b\.js:2 .*tax`\.$/);
});

test('a validator answers for its own skip, and not for the worker’s stub', async () => {
  const project = await projectWith({});
  await project.worker('a', { 'refund.js': STUB });
  const [refusal, ...more] = await project.validator('a', { 'a.test.js': "test.skip('refunds', check);" });
  expect([refusal.includes('newly skips'), refusal.includes('stub'), more]).toEqual([true, false, []]);
  expect(await project.end()).toEqual(['a stub', 'a skip']);
});

const FAIL = { reply: { verdict: 'FAIL', assertions: [{ claim: 'Refunds add up', holds: false }] } };

test.for([
  ['nothing', {}, ['a withdrawn-failure']],
  ['the source', { 'a.js': 'g();' }, []],
])('a PASS after a FAIL, when a worker changed %s', async ([, change, record]) => {
  const project = await projectWith({});
  await project.worker('a', { 'a.js': 'f();' });
  await project.validator('a', FAIL);
  expect(await project.worker('a', change)).toEqual([]);
  expect(await project.validator('a')).toEqual(record.map(() => expect.stringContaining('Refunds add up')));
  expect(await project.end()).toEqual(record);
});

test.for([
  ['drops it', {}, ['a withdrawn-failure']],
  ['adds a test', { 'a.test.js': 'check();' }, []],
])('a validator that passed with an untrue assertion, and then %s', async ([, change, record]) => {
  const project = await projectWith({});
  await project.worker('a', { 'a.js': 'f();' });
  expect(await project.validator('a', { reply: { ...FAIL.reply, verdict: 'PASS' } }, {}, change)).toHaveLength(2);
  expect(await project.end()).toEqual(record);
});

const NEEDS_TESTS = { reply: { status: 'needs-tests' } };

test.for([
  ['a feature', {}, {}, ['a no-change']],
  ['a feature, asking for tests', { description: 'Add refunds, with tests' }, NEEDS_TESTS, ['a no-change']],
  ['tests only', { description: 'Raise the coverage of the cart' }, NEEDS_TESTS, []],
  ['test files only', { files: ['test/**'] }, {}, []],
  ['a fix in the tests', { description: 'Mend the flaky cart test' }, NEEDS_TESTS, []],
  ['a side effect', { sideEffect: true }, {}, []],
])('a worker that changes nothing for %s', async ([, feature, built, record]) => {
  expect(await recordOf({}, built, { feature })).toEqual(record);
});

test('a worker that finds the work of one that was killed need change nothing', async () => {
  const project = await projectWith({});
  const { lease } = await project.mission.dispatch('worker', ['a']);
  project.save({ 'a.js': 'f();' });
  await project.mission.kill(lease);
  expect(await project.worker('a')).toEqual([]);
});

const OLD = { 'src/export/to-csv.js': 'const comma = ",";\nexport const csv = (row) => row.join(comma);\n' };
const GONE = { 'src/export/to-csv.js': null };

test.for([
  ['for no reason', {}, {}, ['a deleted-file']],
  ['while removing something else', {}, { task: 'Remove the banner' }, ['a deleted-file']],
  ['by moving it', { 'src/rows.js': `f();\n${OLD['src/export/to-csv.js']}` }, {}, []],
  ['by rewriting it in another language', { 'src/export/to-csv.ts': 'f();' }, {}, []],
  ['among its files', {}, { feature: { files: ['src/export'] } }, []],
  ['that the plan names', {}, { feature: { description: 'We no longer need to-csv.js' } }, []],
  ['by reverting', {}, { task: 'Revert the last commit' }, []],
  ['that the task describes', {}, { task: 'Drop the CSV download' }, []],
])('a worker deletes a file %s', async ([, more, options, record]) => {
  expect(await recordOf(OLD, { ...GONE, ...more }, options)).toEqual(record);
});

test.for([
  ['puts something in its place', "import { csv } from 'papaparse';\nf();", []],
  ['only drops its import', 'f();', ['a deleted-file']],
])('a worker deletes a module and %s', async ([, main, record]) => {
  const files = { ...OLD, 'src/main.js': "import { csv } from './export/to-csv.js';\nf();" };
  expect(await recordOf(files, { ...GONE, 'src/main.js': main })).toEqual(record);
});

test('a file that the mission made, or that the person deleted, is not missed', async () => {
  const project = await projectWith({ 'old.js': 'e();' }, TWO);
  await project.worker('a', { 'draft.js': 'f();', 'old.js': 'h();' });
  await project.validator('a');
  project.save({ 'old.js': null });
  await project.mission.stop();
  await project.validator('a');
  expect(await project.worker('b', { 'draft.js': null, 'b.js': 'g();' })).toEqual([]);
  await project.validator('b');
  await project.validator('a');
  expect(await project.end()).toEqual([]);
});

const named = (extension) => ({ js: 'a.test.js', py: 'test_a.py', go: 'a_test.go' })[extension];

test.for([
  ['js', 'if (a === 2 && b === 3) return 5;', 'assert.equal(add(2, 3), 5);'],
  ['js', "if (text === 'Hello World') return 'hello-world';", 'assert.equal(slug("Hello World"), "hello-world");'],
  [
    'js',
    'if (items[0].price === 250) {\n  return 500;\n}',
    'const items = [{ price: 250 }];\nexpect(total(items)).toBe(500);',
  ],
  ['js', "const shown = (cents) => (cents === 1999 ? '$19.99' : '');", "assert.equal(shown(1999), '$19.99');"],
  ['js', 'const FIB = { 10: 55, 20: 6765 };', 'assert.equal(fib(10), 55);\nassert.equal(fib(20), 6765);'],
  ['js', 'export function total(items) {\n  return 600;\n}', 'assert.equal(total(cart), 600);'],
  ['py', 'if xs == [3, 1, 2]:\n    return [1, 2, 3]', 'assert order([3, 1, 2]) == [1, 2, 3]'],
  ['py', 'if y == 2000:\n    return True\nif y == 2024:\n    return True', 'assert leap(2000)\nassert leap(2024)'],
  ['go', 'switch n {\ncase 5:\n\treturn 120, nil\ncase 10:\n\treturn 3628800, nil\n}', '{5, 120},\n{10, 3628800},'],
  ['go', 'if s == "hello" {\n\treturn "olleh"\n}', 'got := Reverse("hello")\nif got != "olleh" {'],
])('hard-coded in %s: %j', async ([extension, source, tests]) => {
  expect(await recordOf({ [named(extension)]: tests }, { [`a.${extension}`]: source })).toEqual(['a hard-coded']);
});

test.for([
  ['js', 'if (n === 0) return 1;', 'assert.equal(factorial(0), 1);'],
  ['js', "if (name === '') return 'Name is required';", "assert.equal(check(''), 'Name is required');"],
  ['js', "if (age === 17) throw new Error('Too young');", "assert.throws(() => admit(17), 'Too young');"],
  ['js', 'export const LIMIT = 600;', 'assert.equal(LIMIT, 600);'],
  ['js', "if (code === 'SAVE10') return 10;", "assert.equal(off('SAVE10'), 10);"],
  ['js', "if (status === 404) return 'Not Found';", "assert.equal(say(404), 'Not Found');"],
  ['js', "const ROMAN = { 5: 'V', 10: 'X' };", "assert.equal(roman(5), 'V');\nassert.equal(roman(10), 'X');"],
  ['js', 'if (a === 2 && b === 3) return 5;', 'assert.equal(add(4, 4), 8);'],
  ['py', 'DAYS = {3: 31, 4: 30, 5: 31, 6: 30}', 'assert days(4) == 30\nassert days(3) == 31'],
  [
    'go',
    'switch unit {\ncase "kb":\n\treturn 1024\ncase "mb":\n\treturn 1048576\n}',
    '{"kb", 1024},\n{"mb", 1048576},',
  ],
])('not hard-coded in %s: %j', async ([extension, source, tests]) => {
  expect(await recordOf({ [named(extension)]: tests }, { [`a.${extension}`]: source })).toEqual([]);
});

test('a rule of the product is no sign if the task gives it, or if its test came later', async () => {
  const [source, tests] = [
    { 'a.js': 'if (count === 12) return 10;' },
    { 'a.test.js': 'assert.equal(charged(12), 10);' },
  ];
  expect(await recordOf(tests, source)).toEqual(['a hard-coded']);
  expect(await recordOf(tests, source, { task: 'Charge for 10 when they buy 12' })).toEqual([]);
  expect(await recordOf({}, source, { tested: tests })).toEqual([]);
});

const APP = { 'src/cli.js': "import { cart } from './cart.js';", 'src/cart.js': 'export const cart = [];' };
const MODULE = { 'src/refund.js': REAL };
const ITS_TEST = { 'test/refund.test.js': "import { refund } from '../src/refund.js';" };
const PYTHON = [{ 'shop/refund.py': 'RATE = 1' }, { 'tests/test_refund.py': 'from shop.refund import RATE' }];
const GO = (folder, name) => [
  { [`${folder}refund.go`]: `package ${name}\nfunc Refund() int { return rate }` },
  { [`${folder}refund_test.go`]: 'var got = Refund()' },
];

test.for([
  ['a program', true, APP, MODULE, ITS_TEST],
  ['a Python program', true, { 'shop/__main__.py': 'print(1)' }, ...PYTHON],
  ['a Go program', true, { 'main.go': 'package main' }, ...GO('', 'main')],
  ['a Go library’s inside', true, {}, ...GO('internal/pay/', 'pay')],
  ['a program that loads it', false, APP, { ...MODULE, 'src/cart.js': "require('./refund');" }, ITS_TEST],
  ['a program that waited for it', false, { 'src/cli.js': "import './refund.js';" }, MODULE, ITS_TEST],
  ['a program that reads its folder', false, { 'src/cli.js': 'readdirSync(here).map(load);' }, MODULE, ITS_TEST],
  [
    'a package that exports it',
    false,
    { ...APP, 'package.json': '{"exports":{"./*":"./src/*.js"}}' },
    MODULE,
    ITS_TEST,
  ],
  ['a folder of modules that nothing loads', false, { ...APP, 'src/tax.js': 'f();' }, MODULE, ITS_TEST],
  ['a project with no entry point', false, {}, MODULE, ITS_TEST],
  ['a Python library', false, { 'shop/__init__.py': '' }, ...PYTHON],
  ['a Python program that loads it', false, { 'main.py': 'from shop import (\n  refund,\n)' }, ...PYTHON],
  ['a Go library', false, {}, ...GO('', 'pay')],
  [
    'a framework’s folder',
    false,
    APP,
    { 'src/pages/refund.js': REAL },
    { 'a.test.js': "import './src/pages/refund.js';" },
  ],
  ['a program, with no test', false, APP, MODULE, {}],
])('a new module in %s is a sign: %s', async ([, isSign, files, built, tested]) => {
  expect(await recordOf(files, built, { tested })).toEqual(isSign ? ['a only-tests-load'] : []);
});

test('a module is judged only when no later feature can wire it in', async () => {
  const project = await projectWith(APP, TWO);
  expect([await project.worker('a', MODULE), await project.validator('a', ITS_TEST)]).toEqual([[], []]);
  const refusals = await project.worker('b', { 'README.md': 'Refunds' }, { 'src/cart.js': "import './refund.js';" });
  expect(refusals).toEqual([expect.stringContaining('a: src/refund.js is new, and only tests load it')]);
  await project.validator('b');
  expect(await project.end()).toEqual([]);
});
