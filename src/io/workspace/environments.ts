import { posix } from 'node:path';
import { MARKS_A_PACKAGE } from '../../engine/ecosystems/folders.ts';
import type { RawPath } from '../git/git.ts';

// A Python environment can have any name, and can share its folder with the project's own files. So only the parts that
// an installer fills are left out of snapshots, and never a file that git tracks.

/** As patterns for git, which then need not walk the bulk of an environment. */
export const INSTALLED_PACKAGES = ['**/lib*/p*[0-9]*/site-packages', '**/Lib/site-packages'];
const INSTALLED_PACKAGE = /(?:^|\/)(?:lib[^/]*\/p[^/]*\d[^/]*|Lib)\/site-packages\//;

const MARKER = 'pyvenv.cfg';
const PART = /^(?:pyvenv\.cfg|lib64|\.lock|CACHEDIR\.TAG)$|^(?:bin|Scripts|[Ii]nclude|share|etc|man)\//;

/** Whether an environment's installer made an untracked path. The two lists are all that a folder holds. */
export function environmentPartsIn(tracked: RawPath[], untracked: RawPath[]): (path: RawPath) => boolean {
  const isProjects = (folder: RawPath): boolean =>
    tracked.some((path) => path.startsWith(folder)) ||
    untracked.some((path) => path === folder + posix.basename(path) && MARKS_A_PACKAGE.test(posix.basename(path)));
  const folders = untracked
    .filter((path) => path.endsWith(`/${MARKER}`))
    .map((path) => path.slice(0, -MARKER.length))
    .filter((folder) => !isProjects(folder));
  return (path) =>
    INSTALLED_PACKAGE.test(path) ||
    folders.some((folder) => path.startsWith(folder) && PART.test(path.slice(folder.length)));
}
