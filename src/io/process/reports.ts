import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Report } from '../../engine/runners/reading.ts';
import type { OwnSettings } from '../../engine/runners/requests.ts';

const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const MAX_MODULE_DEPTH = 5;
const PYTEST_SETTINGS = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];
const SCRIPTS = [
  { file: 'package.json', runBy: /\b(?:p?npm|yarn|bun|make)\b|--run\b/ },
  { file: 'Makefile', runBy: /\bmake\b/ },
];

/** A file that can't be read only leaves less known: the output and the exit code still decide. */
function textOf(path: string, since = 0): string {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_REPORT_BYTES && stat.mtimeMs >= since ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Where `go env -w` writes. */
function goSettingsFile(env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  const usual = process.platform === 'darwin' ? join(home, 'Library/Application Support') : env.XDG_CONFIG_HOME;
  return env.GOENV || join(env.APPDATA || usual || join(home, '.config'), 'go/env');
}

/** A check may change its folder before it starts a runner, so each name is tried in the project's top two levels. */
function filesNear(cwd: string, names: string[]): string[] {
  const folders = [cwd, ...pathsIn(cwd).slice(0, 100)];
  return [...new Set(folders.flatMap((folder) => names.map((name) => resolve(folder, name))))].filter(existsSync);
}

export function ownSettings(command: string, cwd: string, env: NodeJS.ProcessEnv): OwnSettings {
  const textsOf = (names: string[]): string =>
    filesNear(cwd, names)
      .map((path) => textOf(path))
      .join('\n');
  const scripts = SCRIPTS.filter(({ runBy }) => runBy.test(command)).map(({ file }) => file);
  return { env, go: textOf(goSettingsFile(env)), pytest: textsOf(PYTEST_SETTINGS), scripts: textsOf(scripts) };
}

function mavenModules(folder: string, depth: number): string[] {
  const below = depth < MAX_MODULE_DEPTH ? pathsIn(folder).filter((path) => existsSync(join(path, 'pom.xml'))) : [];
  return [folder, ...below.flatMap((path) => mavenModules(path, depth + 1))];
}

/** The reports that were asked for in `folder`, and those written in the project since the run began. */
export function reportsOf(folder: string, cwd: string, ownPytest: string[]): Report[] {
  const since = statSync(folder).birthtimeMs || statSync(folder).mtimeMs;
  const surefire = mavenModules(cwd, 0)
    .flatMap((module) => ['surefire', 'failsafe'].flatMap((name) => pathsIn(join(module, `target/${name}-reports`))))
    .filter((path) => /TEST-[^/\\]*\.xml$/.test(path));
  const asked = (runner: Report['runner']): Report[] =>
    pathsIn(folder).flatMap((path) => (path.endsWith(`.${runner}`) ? { runner, text: textOf(path) } : []));
  const written = (runner: Report['runner'], paths: string[]): Report[] =>
    paths.map((path) => ({ runner, text: textOf(path, since) }));
  return [
    ...(['pytest', 'node', 'go', 'piped'] as const).flatMap(asked),
    ...written('pytest', filesNear(cwd, ownPytest)),
    ...written('maven', surefire),
  ].filter(({ text }) => text);
}
