import { affect, isFolder, type Row, type Rows } from '../call.ts';
import { EVERY_FOLDER, EVERY_NAME, markedGlob } from '../marks.ts';
import { readOptions } from '../options.ts';
import { emit, locate } from '../scope.ts';

interface Formatter {
  /** The files that it changes when given a folder. */
  only: RegExp;
  /** The options that make it write. Without this, it writes unless an `unless` option is given. */
  when?: string;
  unless?: string;
  valued?: string;
  /** Whether it takes the current folder when no file is named; the others then read their input. */
  defaultsHere?: boolean;
}

const formatter =
  ({ only, when, unless = '', valued = '', defaultsHere = false }: Formatter): Row =>
  ({ args, scope }) => {
    const options = readOptions(args, `config ${valued}`);
    if ((when && !options.has(when)) || options.has(`help version ${unless}`)) return;
    const targets = options.operands.length === 0 && defaultsHere ? ['.'] : options.operands;
    for (const target of targets.filter((word) => word !== '-' && !word.startsWith('!'))) {
      const path = target.replace(/\/\.\.\.$/, '/');
      const pattern = isFolder(path, scope) ? `${path}/${EVERY_FOLDER}/${EVERY_NAME}` : markedGlob(path);
      emit(scope, { kind: 'write', path: locate(pattern, scope), only });
    }
  };

/** A program whose first argument picks the row. */
const subcommands =
  (rows: Rows): Row =>
  (call) => {
    const [name = '', ...args] = call.args;
    return Object.hasOwn(rows, name) ? rows[name]?.({ ...call, args }) : undefined;
  };

const SCRIPTS = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const WEB = /\.(?:[cm]?[jt]sx?|vue|jsonc?|s?css|less|html|mdx?|ya?ml)$/;
const PYTHON = /\.pyi?$/;
const GO = /\.go$/;
const RUST = /\.rs$/;
const RUFF = { only: PYTHON, valued: 'select ignore extend-select exclude line-length', defaultsHere: true };

const biome = formatter({ only: /\.(?:[cm]?[jt]sx?|jsonc?|css)$/, when: 'write fix apply', defaultsHere: true });
const cargoFix =
  (when?: string): Row =>
  (call) => {
    const args = call.args.filter((arg) => /^--\w/.test(arg));
    return formatter({ only: RUST, when, unless: 'check', defaultsHere: true })({ ...call, args });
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
  'gofmt goimports gofumpt': formatter({ only: GO, when: 'w', valued: 'r' }),
  go: subcommands({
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
    fmt: cargoFix(),
    fix: cargoFix(),
    clippy: cargoFix('fix'),
    add: ({ scope }) => affect(scope, 'write', ['Cargo.toml']),
    remove: ({ scope }) => affect(scope, 'write', ['Cargo.toml']),
  }),
  'clang-format': (call) => {
    const args = call.args.filter((arg) => !/^-\w\w/.test(arg));
    return formatter({ only: /\.[ch](?:pp|c)?$/, when: 'i', unless: 'n dry-run', valued: 'style' })({ ...call, args });
  },
  shfmt: formatter({ only: /\.(?:ba)?sh$/, when: 'w write', valued: 'i' }),
  rubocop: formatter({ only: /\.rb$/, when: 'a A autocorrect autocorrect-all', valued: 'c only', defaultsHere: true }),
};
