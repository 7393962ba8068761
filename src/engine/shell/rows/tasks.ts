import { posix } from 'node:path';
import type { Row, Rows } from '../call.ts';
import type { Effect } from '../effects.ts';
import { PastLimit } from '../limits.ts';
import { isExact, UNKNOWN } from '../marks.ts';
import { emit, type Scope, subshell } from '../scope.ts';
import { shellQuoted } from '../spelling.ts';
import { formatsHere } from './formatter.ts';
import { runScript } from './interpreters.ts';

const MAX_SCRIPT_DEPTH = 4;
const UPDATES_EXPECTATIONS = /^-u$|update|bless|accept|snapshot|regen/i;
const FORMAT_TASK = /(?:^|[:_-])(?:fmt|format|prettier|fix|autocorrect)(?:$|[:_-](?!check))/i;

/** A program that builds or tests. It leaves source and tests alone, unless told to rewrite what the tests expect. */
export const testRunner: Row = ({ args, scope }) => {
  if (args.some((arg) => arg.startsWith('-') && UPDATES_EXPECTATIONS.test(arg))) emit(scope, { kind: 'unknown' });
};

/** A task whose commands can't be read. Its name may still say that it formats. */
export function runUnreadTask(names: string[], scope: Scope): void {
  emit(scope, { kind: 'unknown' });
  if (scope.run.world.manifest && names.some((name) => FORMAT_TASK.test(name))) formatsHere(scope, /(?:)/);
}

/** The scripts of the nearest package, and its folder. */
function packageAt({ cwd, run: { world } }: Scope): { folder: string; scripts: Record<string, unknown> } | undefined {
  if (!world.manifest || !isExact(cwd)) return undefined;
  for (let folder = posix.normalize(cwd); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    const text = world.manifest(posix.join(folder, 'package.json'));
    if (text === undefined) continue;
    try {
      return { folder, scripts: { ...JSON.parse(text).scripts } };
    } catch {
      // The package manager will say what is wrong with it.
      return undefined;
    }
  }
  return undefined;
}

/** What a package script would do, as far as it can be read. */
function effectsOfScript(name: string, args: string[], scope: Scope): Effect[] {
  const found = packageAt(scope);
  const { [`pre${name}`]: before, [name]: main, [`post${name}`]: after } = found?.scripts ?? {};
  if (!found || typeof main !== 'string') return [{ kind: 'unknown' }];
  const text = [before, [main, ...args.map(shellQuoted)].join(' '), after].filter(Boolean).join('\n');
  const { world, depth } = scope.run;
  // Scripts may call each other in a circle.
  const manifest = depth < MAX_SCRIPT_DEPTH ? world.manifest : undefined;
  const run = { ...scope.run, world: { ...world, manifest }, effects: new Map<string, Effect>() };
  try {
    runScript(text, { ...subshell(scope), cwd: found.folder, run }, UNKNOWN);
    return [...run.effects.values()];
  } catch (error) {
    if (error instanceof PastLimit) return [{ kind: 'unknown' }];
    throw error;
  }
}

/** A script is the project's own, so nothing in it is refused. It is read only to learn whether formatters run alone. */
export function runPackageScript(name: string, args: string[], scope: Scope): void {
  for (const effect of effectsOfScript(name, args, scope)) {
    if (effect.kind === 'format') formatsHere(scope, effect.only);
    else if (effect.kind !== 'read') runUnreadTask([name], scope);
  }
}

export const TASKS: Rows = {
  'pytest unittest mypy pyright flake8 jest vitest mocha ava rspec phpunit pest ctest': testRunner,
  'make just task rake composer turbo nx lerna tox nox hatch': ({ args, scope }) => runUnreadTask(args, scope),
  'pre-commit': ({ scope }) => runUnreadTask(['format'], scope),
};
