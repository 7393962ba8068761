import { affect, inFolder, type Row, type Rows } from '../call.ts';
import { UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import { publishes } from '../publishers.ts';
import { emit, subshell } from '../scope.ts';
import { runScript } from './interpreters.ts';
import { runPackageScript, runUnreadTask } from './tasks.ts';

const FOLDER = 'C prefix cwd dir directory';
const VALUED = `${FOLDER} w F workspace filter registry with python`;

const execute: Row = ({ args, scope, start }) => {
  const options = readOptions(args, `p c package call from ${VALUED}`, true);
  const [script] = options.values('c call');
  return script === undefined ? start(options.operands) : runScript(script, subshell(scope), UNKNOWN);
};

interface Manager {
  manifest: string;
  /** The subcommands that run the program named next. */
  runs: RegExp;
  /** Whether an unknown subcommand is an installed program, as in `yarn prettier`. */
  runsBare?: boolean;
}

const WORKSPACES = 'w F r workspace workspaces filter recursive';
const CHANGES = /^(?:i|install|add|rm|remove|un|uninstall|version)$/;
const BARE_PROGRAMS = /^(?:prettier|eslint|biome|stylelint|rimraf|mission|claude)$/;

/** An install of what the manifest already lists writes only ignored folders, so anyone may run it. */
const manager =
  ({ manifest, runs, runsBare = false }: Manager): Row =>
  (call) => {
    const leading = readOptions(call.args, VALUED, true);
    const [verb = '', ...args] = leading.operands;
    const scope = inFolder(call.scope, leading.values(FOLDER));
    const start: typeof call.start = (argv) => call.start(argv, scope);
    if (runs.test(verb)) return execute({ ...call, args, scope, start });
    if (runsBare && (BARE_PROGRAMS.test(verb) || publishes(verb, args))) return start(leading.operands);
    const options = readOptions(call.args, `${VALUED} omit include loglevel`);
    const [, object] = options.operands;
    const [script = '', ...passed] = options.operands.slice(/^run(?:-script)?$/.test(verb) ? 1 : 0);
    if (manifest !== 'package.json' || options.has(WORKSPACES)) runUnreadTask([script], scope);
    else if (CHANGES.test(verb)) emit(scope, { kind: 'unknown' });
    else
      runPackageScript(
        script,
        runsBare ? call.args.slice(call.args.indexOf(script) + 1) : passed,
        inFolder(call.scope, options.values(FOLDER)),
      );
    const changes =
      verb === 'init' || (CHANGES.test(verb) && object) || (verb === 'pkg' && /^(?:set|delete)$/.test(object ?? ''));
    if (changes && !options.has('g global no-save dry-run help')) {
      affect(inFolder(call.scope, options.values(FOLDER)), 'write', [manifest]);
    }
  };

export const PACKAGES: Rows = {
  'npx pnpx bunx uvx': execute,
  tsc: ({ args, scope }) => affect(scope, 'write', args.includes('--init') ? ['tsconfig.json'] : []),
  npm: manager({ manifest: 'package.json', runs: /^(?:exec|x)$/ }),
  'pnpm yarn bun': manager({ manifest: 'package.json', runs: /^(?:exec|dlx|x)$/, runsBare: true }),
  'uv poetry pdm': manager({ manifest: 'pyproject.toml', runs: /^run$/ }),
  'pipx pipenv bundle': (call) =>
    /^(?:run|exec)$/.test(call.args[0] ?? '')
      ? execute({ ...call, args: call.args.slice(1) })
      : emit(call.scope, { kind: 'unknown' }),
};
