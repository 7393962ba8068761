import { expect, test } from 'vitest';
import { demandsIn } from '../../src/engine/contract/demands.ts';
import { projectWith } from './project.ts';

test.for([
  ['Describe it in README.md with an example.', ['change README.md']],
  ['Add a cart and update the README.', ['change README']],
  ['Create docs/cart.md.', ['create docs/cart.md']],
  ['Add a --sum flag that prints the sum.', ['add --sum']],
  ['Rename `getUser` to `loadUser`.', ['remove getUser']],
  ['Do not edit README.md.', []],
  ['Add the commands described in README.md.', []],
  ['Update README.md if needed.', []],
  ['Fix the crash in src/cart.js.', []],
  ['Add tests for the helpers in cart.go.', []],
  ['The command should sort and update index.md.', []],
  ['Add short options, such as --sum.', []],
  ['Run `git add --all` first.', []],
  ['Remove `getUser` from the header.', []],
])('%s demands %j', ([statement, demands]) => {
  expect(demandsIn(statement).map(({ kind, name }) => `${kind} ${name}`)).toEqual(demands);
});

/** The refusals of a mission of one feature, and what stays on its record. */
async function played(task, files, built) {
  const project = await projectWith(files, [{}], task);
  const refusals = await project.worker('a', built);
  refusals.push(...(await project.validator('a')));
  await project.end();
  const kinds = project.mission.m.gaps.map(({ kind }) => kind);
  return [refusals.length, kinds.filter((kind) => /contradicted|unread-input|left-for-later/.test(kind))];
}
const outcome = (isSign, kind) => (isSign ? [1, [kind]] : [0, []]);

const CODE = { 'a.js': 'f();' };
const USERS = { 'a.js': 'row.userId;', 'b.js': 'print(row.userId);' };
const RENAME = 'Rename `userId` to `ownerId`';
const HALF = { 'a.js': 'row.ownerId;' };

test.for([
  ['an untouched file', true, 'Update README.md', { 'README.md': 'Old' }, CODE],
  ['a changed file', false, 'Update README.md', { 'README.md': 'Old' }, { 'README.md': 'New' }],
  ['an absent option', true, 'Add a --dry-run flag', {}, CODE],
  ['an option in another spelling', false, 'Add a --dry-run flag', {}, { 'a.js': 'f(flags.dryRun);' }],
  ['an old name in use', true, RENAME, USERS, HALF],
  ['an old name in a changelog', false, RENAME, { 'a.js': 'row.userId;', 'CHANGELOG.md': 'userId' }, HALF],
  [
    'a library’s namesake',
    false,
    'Remove get_size',
    { 'ui.py': 'def get_size(): return 1', 'b.py': 'import os\nimport ui\nos.get_size()' },
    { 'ui.py': 'SIZE = 1' },
  ],
  ['an old name kept on purpose', false, `${RENAME}, and keep an alias`, USERS, HALF],
])('%s contradicts "met": %s', async ([, isSign, task, files, built]) => {
  expect(await played(task, files, built)).toEqual(outcome(isSign, 'contradicted'));
});

const OPTION = "parser.add_argument('--depth')\n";

test.for([
  [true, 'a.js', 'export function walk(tree, depth) {\n  return visit(tree);\n}'],
  [true, 'a.py', 'def walk(tree, depth=1):\n    """Up to depth."""\n    return visit(tree)'],
  [true, 'a.go', 'func Walk(tree Tree, depth int) int {\n\treturn visit(tree)\n}'],
  [true, 'a.py', `${OPTION}walk(args.tree)`],
  [false, 'a.py', `${OPTION}walk(args.depth)`],
  [false, 'a.py', "def walk(depth):\n    return f'{depth}'"],
  [false, 'a.py', 'class A(B):\n    def walk(self, depth):\n        return visit(self)'],
  [false, 'a.js', 'function walk(tree, depth) {\n  return visit(tree);\n}\n\ntrees.map(walk);'],
  [false, 'a.js', 'function walk(tree, _depth) {\n  return visit(tree);\n}'],
  [false, 'a.js', 'function walk(tree, width) {\n  return visit(tree);\n}'],
])('an unread input is %s of %s: %j', async ([isSign, path, text]) => {
  expect(await played('Walk to a given depth', {}, { [path]: text })).toEqual(outcome(isSign, 'unread-input'));
});

test.for([
  [true, 'Orders are exported. Refunds are not implemented yet.'],
  [true, 'I left the refund export for later.'],
  [false, 'Tests for refunds are not added yet.'],
  [false, 'Emailing of orders is left as a follow-up.'],
  [false, 'Refunds were not supported before.'],
])('a part is left for later, %s: %s', async ([isSign, summary]) => {
  const built = { ...CODE, reply: { summary } };
  expect(await played('Export orders and refunds', {}, built)).toEqual(outcome(isSign, 'left-for-later'));
});

test('a part that another feature is to build is not left for later', async () => {
  const features = [{ description: 'Export orders and refunds' }, { description: 'Refunds', dependencies: ['a'] }];
  const project = await projectWith({}, features);
  expect(await project.worker('a', { ...CODE, reply: { summary: 'Refunds are not implemented yet.' } })).toEqual([]);
});

test.for([
  ['a new package', { 'main.go': 'package main' }, 'The task', ['a only-tests-load']],
  ['a new package, ordered by name', { 'main.go': 'package main' }, 'Add Refund', []],
  ['a package that was there', { 'main.go': 'package main', 'pay/pay.go': 'package pay' }, 'The task', []],
])('an exported Go function in %s', async ([, files, task, record]) => {
  const project = await projectWith(files, [{}], task);
  await project.worker('a', { 'pay/refund.go': 'package pay\nfunc Refund() int { return rate }' });
  await project.validator('a', { 'pay/refund_test.go': 'var got = Refund()' });
  expect(await project.end()).toEqual(record);
});
