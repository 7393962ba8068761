import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyWithoutModule } from '../../src/scripted/without-mods.ts';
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
    children: () => pids('hook-server'),
    guards: () => pids('phase-guard').length + pids('mission-reminder').length,
    all: () => readFileSync(join(folder, 'log'), 'utf8'),
  };
}

export const pluginWithoutModule = () => copyWithoutModule(ROOT, scratch());

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const exists = (...parts: string[]) => existsSync(join(...parts));
