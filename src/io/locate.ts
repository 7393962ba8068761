import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Env, homeOf, type Project, projectFrom } from './project.ts';

/** The native call also settles case, drive letters and short names, so that one folder has one store. */
const real = (path: string): string => realpathSync.native(path);

export const isHome = (folder: string, env: Env): boolean =>
  existsSync(homeOf(env)) && real(folder) === real(homeOf(env));

export function projectAt(folder: string, env: Env): Project {
  const root = real(folder);
  const key = createHash('sha256').update(root).digest('hex').slice(0, 16);
  return projectFrom(root, join(homeOf(env), '.mission', 'projects', key), env);
}

/** The nearest folder with a `.mission/`, looking no higher than the repository; otherwise `cwd` itself. */
export function projectAround(cwd: string, env: Env): Project {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.mission'))) return projectAt(isHome(folder, env) ? cwd : folder, env);
    if (!existsSync(join(folder, '.git'))) continue;
    // `git clean` may have taken its `.mission/` away.
    return projectAt(existsSync(projectAt(folder, env).store) ? folder : cwd, env);
  }
  return projectAt(cwd, env);
}
