import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Env } from '../project.ts';

/** The project's folder and its copy's. */
export type Move = { root: string; folder: string };

/** Files in which installers and build tools record the project's path. In any other, `/app` may be a URL. */
const RECORDS_PATHS = new RegExp(
  [
    /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$/,
    /(?:^|\/)(?:pyvenv\.cfg|_+editable_[^/]*\.py|\.modules\.yaml|package_config\.json|\.env(?:\.[^/]+)?)$/,
    /(?:^|\/)(?:CMakeCache\.txt|Makefile2?|config\.status|libtool|link\.txt|compile_commands\.json)$/,
    /(?:^|\/)obj\/[^/]+\.(?:json|props|targets)$/,
    /\.(?:pth|egg-link|cmake|make|ninja|d)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

const POINTS_GIT_ELSEWHERE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;

export const recordsPaths = (path: string): boolean => RECORDS_PATHS.test(path);

const climbs = (path: string): boolean => path.split(sep)[0] === '..' || isAbsolute(path);

export const isWithin = (folder: string, path: string): boolean => !climbs(relative(folder, path));

/** Text in which the project's path, where it is no part of another path, has become the copy's. */
export function relocated(text: string, { root, folder }: Move): string {
  const literal = root.replace(/[^\w/]/g, (character) => (character < '\x80' ? `\\${character}` : character));
  return text.replace(new RegExp(`(?<=^|[^\\w.~-]|\\s-[A-Za-z])${literal}(?![\\w.-])`, 'g'), () => folder);
}

/** A check's environment in the copy. A list of folders in `added` goes before the one that is there. */
export function relocatedEnv(env: Env, move: Move, added: Record<string, string> = {}): Env {
  const moved: Env = isWithin(move.root, move.folder)
    ? env
    : Object.fromEntries(
        Object.entries(env)
          .filter(([name]) => !POINTS_GIT_ELSEWHERE.test(name))
          .map(([name, value]) => [name, value && relocated(value, move)]),
      );
  const joined = Object.entries(added).map(([name, value]) => [
    name,
    name.endsWith('PATH') && moved[name] ? value + delimiter + moved[name] : value,
  ]);
  return { ...moved, ...Object.fromEntries(joined) };
}

/** The end of a link may not exist yet, and a build would create it. */
const realPath = (path: string): string =>
  existsSync(path) || path === dirname(path)
    ? realpathSync.native(path)
    : join(realPath(dirname(path)), basename(path));

/** Where the copy's link at `path` must lead. Undefined for a link to a folder above the project, which leads back in. */
export function relocatedLink(path: string, target: string, { root, folder }: Move): string | undefined {
  if (!isAbsolute(target) && !climbs(join(dirname(path), target))) return target;
  const named = resolve(root, dirname(path), target);
  const end = isWithin(root, named) ? named : realPath(named);
  if (isWithin(root, end)) return join(folder, relative(root, end));
  return isWithin(end, root) ? undefined : named;
}
