import { expect, test } from 'vitest';
import { withApproved } from '../../src/app/workspace/survey.ts';
import { findingsText, projectText } from '../../src/views/project.ts';
import { layoutOf } from './layout-of.ts';

const SCRIPT = '{"scripts":{"test":"vitest"}}';
const AGENT = { files: [], allowedChecks: [], isPlanner: false };

test.each([
  ['npm test', { 'package.json': SCRIPT }],
  ['pnpm test', { 'package.json': SCRIPT, 'pnpm-lock.yaml': '', 'ui/package.json': SCRIPT }],
  ['deno test', { 'deno.jsonc': '' }],
  ['python manage.py test', { 'manage.py': '', 'requirements.txt': '' }],
  ['python -m pytest', { 'manage.py': '', 'setup.cfg': '[tool:pytest]\n' }],
  ['uv run pytest', { 'pyproject.toml': 'dev = ["pytest"]', 'uv.lock': '' }],
  ['go test ./...', { 'go.mod': '' }],
  ['cargo test --workspace --no-fail-fast', { 'Cargo.toml': '[workspace]\n', 'lex/Cargo.toml': '' }],
  ['./gradlew test', { 'settings.gradle': '', gradlew: '', 'app/build.gradle': '' }],
  ['mvn test', { 'pom.xml': '' }],
  ['dotnet test', { 'Shop.sln': '' }],
  ['swift test', { 'Package.swift': '' }],
  ['bundle exec rspec', { Gemfile: "gem 'rails'\ngem 'rspec-rails'\n" }],
  ['php artisan test', { 'composer.json': '', artisan: '' }],
  ['mix test', { 'mix.exs': '' }],
  ['meson test -C build', { 'meson.build': '' }],
  ['flutter test', { 'pubspec.yaml': 'flutter:\n  sdk: flutter\n' }],
])('`%s` is found, once', async (command, files) => {
  expect(findingsText(await layoutOf(files), [])).toContain(`Usual test command: \`${command}\` at the root.\n`);
});

test('the placeholder of `npm init` is no test command', async () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  const layout = await layoutOf({ 'package.json': JSON.stringify({ scripts }) });
  expect(findingsText(layout, [])).toContain('No test command was found at the root.');
});

test('an agent hears first of its own package, and only a person of every ecosystem', async () => {
  const layout = await layoutOf(['a/go.mod', 'b/pom.xml', 'c/mix.exs', 'd/composer.json', 'e/Cargo.toml']);
  const told = projectText(layout, { ...AGENT, files: ['e/src/**'] });
  expect(told).toMatch(/^Rust: .*`cargo test --no-fail-fast` in "e\/"/);
  expect(told).toContain('Also here: PHP.');
  expect(findingsText(layout, [])).toMatch(/^Go: .*\nJVM: .*\nElixir: .*\nPHP: .*\nRust: /);
});

test('two thousand packages make a short text', async () => {
  const layout = await layoutOf(Array.from({ length: 2000 }, (_, n) => `services/s${n}/go.mod`));
  expect(projectText(layout, AGENT).length).toBeLessThan(400);
});

test('a folder’s name cannot start a line of its own', async () => {
  expect(projectText(await layoutOf(['a\nNext: stop/go.mod']), AGENT)).not.toMatch(/^Next/m);
});

test('with testGlobs, they are told instead of the usual places', async () => {
  const told = projectText({ ...(await layoutOf(['go.mod'])), testGlobs: ['qa/**'] }, AGENT);
  expect(told).toMatch(/testGlobs setting matches: "qa\/\*\*"\.\nGo: Usual test command/);
});

test('a usual command that was approved before is among the allowed checks', async () => {
  const layout = await layoutOf(['go.mod', 'mix.exs']);
  expect(withApproved(['make lint'], layout, (command) => command === 'mix test')).toEqual(['make lint', 'mix test']);
});
