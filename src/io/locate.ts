import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Env, homeOf, type Site, siteFrom } from './site.ts';

export function siteAt(folder: string, env: Env): Site {
  const root = realpathSync.native(folder);
  const key = createHash('sha256').update(root).digest('hex').slice(0, 16);
  return siteFrom(root, join(homeOf(env), '.mission', 'projects', key), env);
}

/** The nearest folder with a `.mission/`, looking no higher than the repository; otherwise `cwd` itself. */
export function siteAround(cwd: string, env: Env): Site {
  for (let folder = cwd; folder !== dirname(folder) && folder !== homeOf(env); folder = dirname(folder)) {
    if (existsSync(join(folder, '.mission'))) return siteAt(folder, env);
    if (existsSync(join(folder, '.git'))) break;
  }
  return siteAt(cwd, env);
}
