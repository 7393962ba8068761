import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Report } from '../../engine/runners/reading.ts';
import type { OwnSettings } from '../../engine/runners/requests.ts';

const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const MAX_MODULE_DEPTH = 5;
const PYTEST_SETTINGS = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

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

export function ownSettings(cwd: string, env: NodeJS.ProcessEnv): OwnSettings {
  const folders = [cwd, ...pathsIn(cwd).slice(0, 100)];
  const files = folders.flatMap((folder) => PYTEST_SETTINGS.map((name) => join(folder, name))).filter(existsSync);
  return { env, go: textOf(goSettingsFile(env)), pytest: files.map((path) => textOf(path)).join('\n') };
}

function mavenModules(folder: string, depth: number): string[] {
  const below = depth < MAX_MODULE_DEPTH ? pathsIn(folder).filter((path) => existsSync(join(path, 'pom.xml'))) : [];
  return [folder, ...below.flatMap((path) => mavenModules(path, depth + 1))];
}

/** The reports that were asked for in `folder`, and those that Surefire has written in the project since the run began. */
export function reportsOf(folder: string, cwd: string): Report[] {
  const since = statSync(folder).birthtimeMs || statSync(folder).mtimeMs;
  const surefire = mavenModules(cwd, 0)
    .flatMap((module) => ['surefire', 'failsafe'].flatMap((name) => pathsIn(join(module, `target/${name}-reports`))))
    .filter((path) => /TEST-[^/\\]*\.xml$/.test(path));
  const asked = (runner: Report['runner']): Report[] =>
    pathsIn(folder).flatMap((path) => (path.endsWith(`.${runner}`) ? { runner, text: textOf(path) } : []));
  const written = surefire.map((path): Report => ({ runner: 'maven', text: textOf(path, since) }));
  return [...asked('pytest'), ...asked('node'), ...written].filter(({ text }) => text);
}
