import { absolute, isWindowsPath, posixSpelling } from '../shell/spelling.ts';
import type { GuardContext } from './context.ts';

/** A place whose folders are made real, once for each decision. */
export interface ResolvedContext extends GuardContext {
  /** The part of a real path below a real folder: empty for the folder itself, undefined for a path elsewhere. */
  below(folder: string, path: string): string | undefined;
}

export function resolveContext(context: GuardContext): ResolvedContext {
  const real = (folder: string): string => context.disk.real(posixSpelling(folder));
  const foldsCase = isWindowsPath(context.root) || context.disk.ignoresCase();
  const home = real(context.home);
  return {
    ...context,
    root: real(context.root),
    home,
    pluginRoot: real(context.pluginRoot),
    hostDir: real(context.hostDir),
    tempDirs: context.tempDirs.map(real),
    allowedPaths: context.allowedPaths.map((glob) =>
      realGlob(
        glob.replace(/^~(?=[\\/]|$)/, () => home),
        context,
      ),
    ),
    below(folder, path) {
      const prefix = folder.endsWith('/') ? folder : `${folder}/`;
      const start = `${path}/`.slice(0, prefix.length);
      const same = foldsCase ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
      return same ? path.slice(prefix.length) : undefined;
    },
  };
}

const realGlob = (glob: string, context: GuardContext): string => context.disk.real(absolute(glob, context.root));
