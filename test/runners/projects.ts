import { delimiter, join, resolve } from 'node:path';

// A tiny project for each runner. A case is [name, actual, expected], or [name] for a skipped test.

const each = (cases, check, skip) => cases.map(([name, a, b]) => (a ? check(name, a, b) : skip(name))).join('\n');
const camel = (name) => name.replace(/(?:^| )(\w)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replaceAll(' ', '_');

const javascript =
  (path, head, assertion, { suite = 'describe', test = 'it' } = {}) =>
  (cases, gap) => ({
    'package.json': '{}',
    [path]: `${gap}${head}\n${suite}('cart', () => {\n${each(
      cases,
      (name, a, b) => `${test}('${name}', () => {\n${assertion(a, b)};\n});`,
      (name) => `${test}.skip('${name}', () => {});`,
    )}\n});\n`,
  });
const expects = (a, b) => `expect(${a}).toBe(${b})`;
const asserts = (a, b) => `assert.strictEqual(${a}, ${b})`;

const python = (head) => (cases, gap) => ({
  'test_cart.py': `${gap}${head}\nclass TestCart(TestCase):\n  pass\n${each(
    cases,
    (name, a, b) => `  def test_${snake(name)}(self):\n    self.assertEqual(${a}, ${b})`,
    (name) => `  def test_${snake(name)}(self):\n    self.skipTest('later')`,
  )}\n`,
});

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build></project>`;

const CMAKE = 'cmake -S . -B build >/dev/null && cd build && ctest';

/** `none` is the arguments that match no test, and `formats` those of the runner's other kinds of output. */
export const RUNNERS = {
  jest: {
    program: 'jest',
    command: 'jest',
    none: '-t nothing',
    formats: ['--verbose', '--json'],
    files: (cases, gap) => ({
      ...javascript('cart.test.js', '', expects)(cases, gap),
      'package.json': '{"jest":{"cache":false}}',
    }),
  },
  vitest: {
    program: 'vitest',
    command: 'vitest run --globals',
    none: '-t nothing',
    formats: ['--reporter=verbose', '--reporter=junit', '--reporter=json', '--reporter=tap'],
    files: javascript('cart.test.mjs', '', expects),
  },
  node: {
    program: 'node',
    command: 'node --test',
    none: '--test-name-pattern=nothing',
    formats: ['--test-reporter=spec', '--test-reporter=dot', '--test-reporter=junit'],
    files: javascript(
      'cart.test.mjs',
      "import { describe, it } from 'node:test'; import assert from 'node:assert';",
      asserts,
    ),
  },
  pytest: {
    program: 'pytest',
    command: 'pytest',
    none: '-k nothing',
    formats: ['-q', '-qq', '-v -p no:cacheprovider --junitxml=own.xml'],
    files: python('from unittest import TestCase'),
  },
  unittest: {
    program: 'python3',
    command: 'python3 -m unittest',
    none: '-k nothing',
    formats: ['-v'],
    files: python('from unittest import TestCase'),
  },
  django: {
    program: 'django-admin',
    command: 'django-admin test --pythonpath=. --settings=settings',
    none: '-k nothing',
    formats: ['-v 2'],
    files: (cases, gap) => ({
      ...python('from django.test import TestCase')(cases, gap),
      'settings.py': "SECRET_KEY = 'x'\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n",
    }),
  },
  cargo: {
    program: 'cargo',
    command: 'cargo test --offline --no-fail-fast',
    none: 'nothing',
    formats: ['-q'],
    files: (cases, gap) => ({
      'Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': `${gap}${each(
        cases,
        (name, a, b) => `#[test] fn ${snake(name)}() { assert_eq!(${a}, ${b}); }`,
        (name) => `#[test] #[ignore] fn ${snake(name)}() {}`,
      )}\n`,
    }),
  },
  go: {
    program: 'go',
    command: 'go test ./...',
    none: '-run nothing',
    formats: ['-json', '-v=false'],
    files: (cases, gap) => ({
      'go.mod': 'module shop\n\ngo 1.19\n',
      'main.go': 'package main\nfunc main() {}\n',
      'cart/cart_test.go': `package cart\n${gap}import "testing"\n${each(
        cases,
        (name, a, b) =>
          `func Test${camel(name)}(t *testing.T) { if got := ${a}; got != ${b} { t.Errorf("got %d, want ${b}", got) } }`,
        (name) => `func Test${camel(name)}(t *testing.T) { t.Skip("later") }`,
      )}\n`,
    }),
  },
  mocha: {
    program: 'mocha',
    command: 'mocha',
    none: '-g nothing',
    formats: ['-R dot', '-R tap', '-R json', '-R xunit'],
    files: javascript('test/cart.js', "const assert = require('node:assert');", asserts),
  },
  rspec: {
    program: 'rspec',
    command: 'rspec',
    none: '-e nothing',
    formats: ['--format documentation', '--format json'],
    files: (cases, gap) => ({
      'spec/cart_spec.rb': `${gap}RSpec.describe 'cart' do\n${each(
        cases,
        (name, a, b) => `it('${name}') { expect(${a}).to eq(${b}) }`,
        (name) => `xit('${name}') {}`,
      )}\nend\n`,
    }),
  },
  minitest: {
    program: 'ruby',
    command: 'ruby cart_test.rb',
    none: '-n nothing',
    formats: ['-v'],
    files: (cases, gap) => ({
      'cart_test.rb': `${gap}require 'minitest/autorun'\nclass CartTest < Minitest::Test\n${each(
        cases,
        (name, a, b) => `def test_${snake(name)}; assert_equal(${b}, ${a}); end`,
        (name) => `def test_${snake(name)}; skip; end`,
      )}\nend\n`,
    }),
  },
  phpunit: {
    program: 'phpunit',
    command: 'phpunit tests',
    none: '--filter nothing',
    formats: ['--log-junit php://stdout'],
    files: (cases, gap) => ({
      'tests/CartTest.php': `<?php\n${gap}class CartTest extends PHPUnit\\Framework\\TestCase {\n${each(
        cases,
        (name, a, b) => `function test${camel(name)}() { $this->assertSame(${b}, ${a}); }`,
        (name) => `function test${camel(name)}() { $this->markTestSkipped(); }`,
      )}\n}\n`,
    }),
  },
  ctest: {
    program: 'ctest',
    command: CMAKE,
    none: '-R nothing',
    formats: ['--output-on-failure'],
    files: (cases, gap) => ({
      'same.sh': '[ "$1" = "$2" ] || { echo "got $1, want $2"; exit 1; }\n',
      'CMakeLists.txt': `${gap}cmake_minimum_required(VERSION 3.16)\nproject(shop NONE)\nenable_testing()\n${each(
        cases,
        (name, a, b) => `add_test(NAME ${snake(name)} COMMAND sh \${CMAKE_SOURCE_DIR}/same.sh ${a} ${b})`,
        (name) =>
          `add_test(NAME ${name} COMMAND sh -c "exit 77")\nset_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)`,
      )}\n`,
    }),
  },
  playwright: {
    program: 'playwright',
    command: 'playwright test',
    none: '-g nothing',
    formats: ['--reporter=line', '--reporter=junit', '--reporter=json'],
    files: javascript('cart.spec.js', "const { test, expect } = require('@playwright/test');", expects, {
      suite: 'test.describe',
      test: 'test',
    }),
  },
  maven: {
    program: 'mvn',
    command: 'mvn -o -B -Dmaven.repo.local=/usr/share/maven-repo test',
    none: '-Dtest=Nothing',
    formats: ['-q'],
    files: (cases, gap) => ({
      'pom.xml': POM,
      'src/test/java/shop/CartTest.java': `package shop;\n${gap}import org.junit.*;\npublic class CartTest {\n${each(
        cases,
        (name, a, b) => `@Test public void test${camel(name)}() { Assert.assertEquals(${b}, ${a}); }`,
        (name) => `@Ignore @Test public void test${camel(name)}() {}`,
      )}\n}\n`,
    }),
  },
};

const adds = ['adds', 5, 5];
const totals = ['totals wrong', 21, 22];
const rounds = ['rounds wrong', 31, 32];
const later = ['later'];

export const SCENARIOS = {
  pass: { cases: [adds] },
  fail: { cases: [totals] },
  mixed: { cases: [adds, totals, rounds, later] },
  moved: { cases: [later, rounds, totals, adds], gap: '\n'.repeat(7) },
  changed: { cases: [adds, ['totals wrong', 23, 22], rounds, later] },
  skipped: { cases: [later] },
  none: { cases: [adds], filtered: true },
  broken: { cases: [['adds', '1 +* (', 1]] },
};

/** The command and the files of one scenario. */
export function projectFor(runner, scenario, format = '') {
  const { command, none, files } = RUNNERS[runner];
  const { cases, gap = '', filtered } = SCENARIOS[scenario];
  return { command: [command, format, filtered && none].filter(Boolean).join(' '), files: files(cases, gap) };
}

/** Debian's Python comes first, since it is the one with pytest and Django. `modules` holds runners from npm. */
export const runnerEnv = (modules = resolve('node_modules')) => ({
  PATH: [
    join(modules, '.bin'),
    resolve('node_modules/.bin'),
    join(process.execPath, '..'),
    '/usr/bin',
    process.env.PATH,
  ].join(delimiter),
  NODE_PATH: modules,
  HOME: process.env.HOME,
  LANG: 'C.UTF-8',
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
});
