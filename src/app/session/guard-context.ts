import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GuardContext } from '../../engine/guard/context.ts';
import { pluginRoot } from '../../io/plugin-root.ts';
import type { Project } from '../../io/project.ts';
import { realDisk } from '../../io/workspace/disk.ts';

export function guardContextOf(
  { root, home, env }: Project,
  { testGlobs, allowedPaths }: Pick<GuardContext, 'testGlobs' | 'allowedPaths'>,
): GuardContext {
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
