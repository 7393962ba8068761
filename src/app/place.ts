import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Place } from '../engine/guard/place.ts';
import { realDisk } from '../io/disk.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import type { Site } from '../io/site.ts';

export function placeOf(
  { root, home, env }: Site,
  { testGlobs, allowedPaths }: Pick<Place, 'testGlobs' | 'allowedPaths'>,
): Place {
  return {
    root,
    home,
    pluginRoot: env.CLAUDE_PLUGIN_ROOT ?? pluginRoot(),
    tempDirs: [tmpdir(), '/tmp', '/var/tmp'],
    hostDir: env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'),
    testGlobs,
    allowedPaths,
    disk: realDisk(root),
  };
}
