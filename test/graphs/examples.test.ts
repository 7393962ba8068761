import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, git, handoff, ROOT, readState, readStatuses, report, sampleProject, write } from '../support/index.ts';
import { briefs, given, play, sessionOn } from './stage.ts';

const EXAMPLES = Object.fromEntries(
  readdirSync(join(ROOT, 'examples')).map((name) => [
    `plans/${name}`,
    readFileSync(join(ROOT, 'examples', name), 'utf8'),
  ]),
);

const testOf = (claim) =>
  `const text = (path) => require('node:fs').readFileSync(path, 'utf8');
require('node:test')('holds', () => require('node:assert').ok(${claim}));\n`;

/** Each attempt at a feature gives the next of its replies, then hands off. */
const workerDoing = (attempts) =>
  function* ({ features: [id], attempt }) {
    const reply = attempts[id][attempt - 1];
    if (reply) yield reply;
    yield handoff();
  };

test('shopping-cart.json builds three parts side by side, then the checkout', async () => {
  const cwd = sampleProject({
    ...EXAMPLES,
    'test/cart.test.js': testOf("require('../src/cart.js')([{ price: 150, quantity: 2 }]) === 300"),
    'test/discounts.test.js': testOf("require('../src/discounts.js')(999, 10) === 899"),
    'test/shipping.test.js': testOf("require('../src/shipping.js')(5000) === 0"),
    'test/checkout.test.js': testOf("require('../src/checkout.js')([{ price: 500, quantity: 2 }], 10) === 1399"),
  });
  const sources = {
    cart: '(items) => items.reduce((sum, { price, quantity }) => sum + price * quantity, 0)',
    discounts: '(cents, percent) => Math.max(0, Math.floor(cents * (1 - percent / 100)))',
    shipping: '(cents) => (cents < 5000 ? 499 : 0)',
    checkout: `(items, percent) => {
  const due = require('./discounts.js')(require('./cart.js')(items), percent);
  return due + require('./shipping.js')(due);
}`,
  };
  const attempts = Object.entries(sources).map(([id, code]) => [
    id,
    [write(`src/${id}.js`, `module.exports = ${code};\n`)],
  ]);
  await play(
    cwd,
    { worker: workerDoing(Object.fromEntries(attempts)) },
    { prompt: '/enter-mission --plan plans/shopping-cart.json' },
  );
  expect(given(cwd, 'validator')).toEqual(['cart+discounts+shipping', 'checkout']);
  expect(readState(cwd).phase).toBe('complete');
});

test('fix-a-bug.json diagnoses, takes the route that the person picks, and loops until the test passes', async () => {
  const cwd = sampleProject({
    ...EXAMPLES,
    'BUG.md': 'half(3) gives 1.\n',
    'half.js': 'module.exports = (n) => n >> 1;\n',
    'test/bug.test.js': testOf("require('../half.js')(3) === 1.5"),
  });
  const halving = (code) => bash(`echo 'module.exports = (n) => ${code};' > half.js`);
  const worker = workerDoing({
    diagnose: [write('docs/diagnosis.md', 'half.js shifts instead of dividing.\n')],
    patch: [halving('Math.round(n / 2)'), halving('n / 2')],
    changelog: [write('CHANGELOG.md', 'half() keeps fractions.\n')],
  });
  function* validator() {
    yield report({ requirements: ['R1', 'R2'].map((id) => ({ id, result: 'met', evidence: 'half(3) gives 1.5.' })) });
  }
  const session = await sessionOn(cwd, { worker, validator });
  await session.say('/enter-mission --plan plans/fix-a-bug.json');
  await session.say('local');
  expect(given(cwd)).toEqual(['diagnose', 'patch', 'patch', 'changelog']);
  expect(readStatuses(cwd).rework).toBe('skipped');
  expect(readState(cwd).phase).toBe('complete');
});

test('release.json writes the documents, repairs the package, and tags once with the person’s words', async () => {
  const cwd = sampleProject({
    ...EXAMPLES,
    'package.json': '{ "version": "1.0.0", "main": "index.js" }\n',
    'test/readme.test.js': testOf("text('README.md').includes('greet()')"),
    'test/package.test.js': testOf("require('../package.json').version === '1.1.0' && require('..')"),
  });
  const obliging = workerDoing({
    'docs/readme': [write('README.md', 'Call greet().\n')],
    'docs/changelog': [write('CHANGELOG.md', 'Added greet().\n')],
    repair: [write('index.js', 'exports.greet = () => "Hello";\n')],
    package: [null, bash('npm pkg set version=1.1.0')],
  });
  const session = await sessionOn(cwd, {
    *worker(opening) {
      const [id] = opening.features;
      if (id === 'package' && opening.attempt === 1)
        return yield handoff({ status: 'blocked', summary: 'index.js is missing.' });
      if (id !== 'tag') return yield* obliging(opening);
      const [, message] = opening.text.match(/answered: (.*)/);
      yield bash(`git add -A && git commit -qm Release && git tag -a v1.1.0 -m "${message}"`);
      yield handoff();
    },
  });
  await session.say('/enter-mission --plan plans/release.json');
  expect(briefs(session.model, 'worker', 'repair')[0]).toContain('index.js is missing.');
  await session.say('yes: Greetings at last');
  expect(given(cwd).slice(2)).toEqual(['package', 'repair', 'package', 'tag']);
  expect(git(cwd, 'tag', '-n')).toMatch(/^v1\.1\.0 +yes: Greetings at last\n$/);
  expect(readState(cwd).phase).toBe('complete');
});
