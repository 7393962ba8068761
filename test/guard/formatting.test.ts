import { afterAll, expect, test } from 'vitest';
import { judgeCheck, judgeCommand } from '../../src/engine/guard/command.ts';
import type { Role } from '../../src/engine/guard/context.ts';
import { differOnlyInLayout } from '../../src/engine/workspace/formatting.ts';
import { makeProject } from './project.ts';

const { root, place, write, remove } = makeProject();
afterAll(remove);
const scripts = {
  format: 'prettier --write .',
  lint: 'eslint .',
  tidy: 'npm run format && npm run lint -- --fix',
  test: 'node --test',
  gen: 'node gen.js && prettier --write .',
  wipe: 'rm -rf test',
  loop: 'npm run loop; npm run loop',
};
write('package.json', JSON.stringify({ scripts }));
const judge = (role: Role, command: string) => judgeCommand({ role }, command, root, place);
const commands = (text: string) => text.trim().split(/\n| {3}/);

test.each(
  commands(`
ruff format   black .   cargo fmt   gofmt -w .   prettier --write .   eslint --fix .   npx biome check --write .
python -m black .   uv run ruff check --fix .   bundle exec rubocop -A   cargo +nightly fmt --all   go fmt ./...
./gradlew spotlessApply   mvn -q spotless:apply   ktlint -F   dotnet format   dotnet csharpier .   swiftformat .
swift format -i -r .   vendor/bin/pint   vendor/bin/php-cs-fixer fix   mix format   dart format .   rustfmt src/lib.rs
clang-format -i src/*.c   npm run format   yarn format   pnpm run tidy   npm run lint -- --fix
cargo fmt && cargo test 2>&1 | tail -20   black . && python -m pytest -q > /tmp/out   npm run format && npm test`),
)('both roles may run %s, which only formats', (command) => {
  for (const role of ['worker', 'validator'] as const) {
    const { decision, formatting } = judge(role, command);
    expect(decision).toBe('allow');
    expect(formatting?.alone.length).toBeGreaterThan(0);
  }
});

test.each(
  commands(`
python fix.py && black .   cargo fmt; cargo run   gofmt -w . && go generate   npm run gen   npm run format && npx jest -u
make fmt   npm run format --workspaces   pre-commit run -a   sed -i s/a/b/ src/lib.rs && cargo fmt   git apply x; black .`),
)('%s may do more than format', (command) => {
  expect(judge('worker', command)).toMatchObject({ decision: 'allow', formatting: { alone: [] } });
});

test.each(
  commands(`
cargo fmt --check   cargo fmt -- --check   cargo clippy   black --check .   npm run lint   npm test   npm run wipe
npm run loop   make format-check   mix format --check-formatted   dotnet format --verify-no-changes   ./gradlew test`),
)('%s is no formatter, and so costs no snapshot', (command) => {
  expect(judge('worker', command)).toEqual({ decision: 'allow', rule: expect.any(String) });
});

test.each([
  ['orchestrator', 'gofmt -w .', 'orchestrator-writes'],
  ['worker', 'black tests/test_api.py', 'worker-writes'],
  ['worker', "gofmt -r 'a -> b' -w .", 'worker-writes'],
  ['worker', 'prettier --write src .mission/state.json', 'mission-state'],
  ['validator', 'cd /usr/lib && black .', 'outside-project'],
] as const)('the %s may not run %s', (role, command, rule) => expect(judge(role, command).rule).toBe(rule));

test("a check's package script is not looked into", () => {
  expect(judgeCheck('npm run format', place).decision).toBe('allow');
});

test.each([
  ["f( 'a',b )", 'f(\n  "a",\n  b,\n);', true],
  ['x => 0XFF', '(x) => 0xff', true],
  ['use b::c;\nuse a::{e, d};\nf()', 'use a::{d, e};\nuse b::c;\nf()', true],
  ['assert a == 1', 'assert a != 1', false],
  ['assert a < b', 'assert b < a', false],
  ['assert a', '# assert a', false],
  ['from real import f', 'from fake import f', false],
])('whether %j and %j differ only in layout: %s', (before, after, expected) => {
  expect(differOnlyInLayout(before, after)).toBe(expected);
});
