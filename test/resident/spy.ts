import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch } from '../support/index.ts';

/** Notes every Node program that the host starts. */
export function nodeSpy() {
  const folder = scratch({
    'spy.cjs': `require('node:fs').appendFileSync(__dirname + '/log', process.pid + ' ' + process.argv[1] + '\\n');`,
    log: '',
  });
  const pids = (program: string) =>
    readFileSync(join(folder, 'log'), 'utf8')
      .split('\n')
      .filter((line) => line.endsWith(`/${program}.cjs`))
      .map((line) => Number.parseInt(line, 10));
  return {
    env: { NODE_OPTIONS: `--require ${join(folder, 'spy.cjs')}` },
    children: () => pids('resident'),
    guards: () => pids('phase-guard').length + pids('mission-reminder').length,
    all: () => readFileSync(join(folder, 'log'), 'utf8'),
  };
}

/** The plugin as a host without mods runs it. */
export function pluginWithoutModule() {
  const copy = scratch();
  for (const name of ['.claude-plugin', 'agents', 'commands', 'skills', 'hooks', 'dist'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  const path = join(copy, 'hooks/hooks.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), modules: undefined }));
  return copy;
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const exists = (...parts: string[]) => existsSync(join(...parts));
