import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GuardContext } from '../../engine/guard/context.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import { pluginRoot } from '../../io/plugin-root.ts';
import type { Project } from '../../io/project.ts';
import { realDisk } from '../../io/workspace/disk.ts';

export function guardContextOf(
  { root, home, env }: Project,
  { layout, allowedPaths }: Pick<GuardContext, 'layout' | 'allowedPaths'>,
): GuardContext {
  return {
    root,
    home,
    pluginRoot: env.CLAUDE_PLUGIN_ROOT ?? pluginRoot(),
    tempDirs: [tmpdir(), '/tmp', '/var/tmp'],
    hostDir: env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'),
    layout,
    allowedPaths,
    disk: realDisk(root),
  };
}

/** For judging a read, which no layout changes. */
export const readContextOf = (project: Project, { testGlobs, allowedPaths }: Settings): GuardContext =>
  guardContextOf(project, { layout: { testGlobs }, allowedPaths });
