import { absolute, isWindowsPath, posixSpelling } from '../shell/spelling.ts';
import type { Place } from './place.ts';

/** A place whose folders are made real, once for each decision. */
export interface Site extends Place {
  /** The part of a real path below a real folder: empty for the folder itself, undefined for a path elsewhere. */
  below(folder: string, path: string): string | undefined;
}

export function survey(place: Place): Site {
  const real = (folder: string): string => place.disk.real(posixSpelling(folder));
  const foldsCase = isWindowsPath(place.root) || place.disk.ignoresCase();
  const home = real(place.home);
  return {
    ...place,
    root: real(place.root),
    home,
    pluginRoot: real(place.pluginRoot),
    hostDir: real(place.hostDir),
    tempDirs: place.tempDirs.map(real),
    allowedPaths: place.allowedPaths.map((glob) =>
      realGlob(
        glob.replace(/^~(?=[\\/]|$)/, () => home),
        place,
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

const realGlob = (glob: string, place: Place): string => place.disk.real(absolute(glob, place.root));
