import { affect, type Row, type Rows } from '../call.ts';
import { emit } from '../scope.ts';
import { type Formatter, formatsHere, formatter } from './formatter.ts';
import { runUnreadTask, testRunner } from './tasks.ts';

/** A program whose first argument picks the row. */
const subcommands =
  (rows: Rows, otherwise: Row = ({ args, scope }) => runUnreadTask(args.slice(0, 2), scope)): Row =>
  (call) => {
    // Cargo's toolchain comes first: `cargo +nightly fmt`.
    const [name = '', ...args] = call.args.slice(call.args[0]?.startsWith('+') ? 1 : 0);
    const row = Object.entries(rows).find(([names]) => names.split(' ').includes(name))?.[1];
    return row ? row({ ...call, args }) : otherwise(call);
  };

const SCRIPTS = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const WEB = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|graphql|json[c5]?|s?css|less|html|mdx?|ya?ml)$/;
const PYTHON = /\.pyi?$/;
const GO = /\.go$/;
const RUST = /\.rs$/;
const JVM = /\.(?:java|kts?|scala|sbt|groovy|gradle)$/;
const DOTNET = /\.(?:cs|vb|fs[ix]?)$/;
const SWIFT = /\.swift$/;
const RUBY = /\.(?:rb|rake|gemspec|ru)$|(?:^|\/)(?:Gem|Rake)file$/;
const PHP = /\.php$/;
const DART = /\.dart$/;
const C = /\.(?:[ch](?:pp|xx|c|h)?|mm?|cu|proto)$/;
const RUFF = { only: PYTHON, valued: 'select ignore extend-select exclude line-length', defaultsHere: true };

const biome = formatter({ only: /\.(?:[cm]?[jt]sx?|jsonc?|css)$/, when: 'write fix apply', defaultsHere: true });
const wholeProject = (only: RegExp, more: Partial<Formatter> = {}): Row =>
  formatter({ only, alwaysHere: true, ...more });
const swiftFormat = formatter({ only: SWIFT, when: 'i in-place', valued: 'configuration' });

const JVM_FORMAT =
  /(?:^|:)(?:spotless\w*Apply|kt(?:lint|fmt)Format|formatKotlin|googleJavaFormat|scalafmt(?:All|Sbt)?)$|^(?:spotless|spring-javaformat):apply$|^(?:fmt|formatter|ktlint):format$/;

/** Gradle, Maven and sbt take a list of tasks. */
const jvmBuild: Row = ({ args, scope }) => {
  for (const task of args.filter((arg) => !arg.startsWith('-'))) {
    if (JVM_FORMAT.test(task)) formatsHere(scope, JVM);
    else if (!/(?:^|:)(?:test|check|build|compile|verify)$/.test(task)) emit(scope, { kind: 'unknown' });
  }
};

export const FORMATTERS: Rows = {
  prettier: formatter({
    only: WEB,
    when: 'w write',
    valued: 'ignore-path parser plugin log-level print-width tab-width trailing-comma',
  }),
  'eslint oxlint standard': formatter({
    only: SCRIPTS,
    when: 'fix',
    valued: 'c f ext rule format ignore-pattern max-warnings',
    defaultsHere: true,
  }),
  stylelint: formatter({ only: /\.(?:s?css|less)$/, when: 'fix' }),
  markdownlint: formatter({ only: /\.md$/, when: 'f fix', valued: 'c' }),
  biome: subcommands({ check: biome, format: biome, lint: biome }),
  deno: subcommands({ fmt: formatter({ only: WEB, unless: 'check', defaultsHere: true }) }),
  black: formatter({ only: PYTHON, unless: 'check diff c code', valued: 'l t c line-length target-version exclude' }),
  isort: formatter({ only: PYTHON, unless: 'c check check-only diff d stdout', valued: 'l profile' }),
  'autopep8 yapf autoflake': formatter({ only: PYTHON, when: 'i in-place', valued: 'max-line-length style' }),
  ruff: subcommands({
    format: formatter({ ...RUFF, unless: 'check diff' }),
    check: formatter({ ...RUFF, when: 'fix fix-only', unless: 'diff' }),
  }),
  'gofmt goimports gofumpt': formatter({ only: GO, when: 'w', valued: 'r local', edits: 'r' }),
  'golangci-lint': subcommands({ fmt: wholeProject(GO, { unless: 'd diff' }), run: wholeProject(GO, { when: 'fix' }) }),
  go: subcommands({
    'test build vet': testRunner,
    fmt: formatter({ only: GO, unless: 'n', defaultsHere: true }),
    get: ({ scope }) => affect(scope, 'write', ['go.mod']),
    mod: ({ args: [verb = '', ...rest], scope }) =>
      affect(
        scope,
        'write',
        /^(?:init|tidy|edit)$/.test(verb) && !/-(?:diff|json|print)/.test(rest.join()) ? ['go.mod'] : [],
      ),
  }),
  rustfmt: formatter({ only: RUST, unless: 'check emit', valued: 'edition' }),
  cargo: subcommands({
    'test build check nextest': testRunner,
    'fmt fix': wholeProject(RUST, { unless: 'check' }),
    clippy: wholeProject(RUST, { when: 'fix' }),
    add: ({ scope }) => affect(scope, 'write', ['Cargo.toml']),
    remove: ({ scope }) => affect(scope, 'write', ['Cargo.toml']),
  }),
  'clang-format': (call) => {
    const args = call.args.filter((arg) => !/^-\w\w/.test(arg));
    return formatter({ only: C, when: 'i', unless: 'n dry-run', valued: 'style' })({ ...call, args });
  },
  shfmt: formatter({ only: /\.(?:ba)?sh$/, when: 'w write', valued: 'i' }),
  dprint: subcommands({ fmt: wholeProject(WEB) }),
  rubocop: formatter({
    only: RUBY,
    when: 'a A x autocorrect autocorrect-all auto-correct fix-layout',
    valued: 'c f only except format',
    defaultsHere: true,
  }),
  standardrb: formatter({ only: RUBY, when: 'fix fix-unsafely', defaultsHere: true }),
  'gradle gradlew mvn mvnw sbt': jvmBuild,
  'google-java-format': formatter({ only: JVM, when: 'i r replace' }),
  ktlint: formatter({ only: JVM, when: 'F format', defaultsHere: true }),
  'ktfmt scalafmt': formatter({ only: JVM, unless: 'n dry-run check test', defaultsHere: true }),
  dotnet: subcommands({
    'test build': testRunner,
    format: wholeProject(DOTNET, { unless: 'verify-no-changes' }),
    csharpier: (call) => call.start(['csharpier', ...call.args]),
  }),
  'csharpier fantomas': subcommands({ check: () => {} }, wholeProject(DOTNET, { unless: 'check' })),
  swift: subcommands({ 'test build': testRunner, format: (call) => call.start(['swift-format', ...call.args]) }),
  'swift-format': subcommands({ format: swiftFormat }, swiftFormat),
  swiftformat: formatter({ only: SWIFT, unless: 'lint dryrun', valued: 'swiftversion rules disable' }),
  swiftlint: wholeProject(SWIFT, { when: 'fix autocorrect' }),
  'php-cs-fixer': subcommands({
    fix: formatter({ only: PHP, unless: 'dry-run', valued: 'rules', defaultsHere: true }),
  }),
  'pint phpcbf': formatter({ only: PHP, unless: 'test', valued: 'preset', defaultsHere: true }),
  mix: subcommands({
    'test compile': testRunner,
    format: formatter({ only: /\.(?:exs?|heex)$/, unless: 'check-formatted dry-run', defaultsHere: true }),
  }),
  'dart flutter': subcommands({
    'test analyze': testRunner,
    format: formatter({ only: DART, unless: 'o output', valued: 'l o line-length output' }),
    fix: wholeProject(DART, { when: 'apply' }),
  }),
};
