import { posix } from 'node:path';
import { affect, take } from '../call.ts';
import type { Reach, Taking } from '../effects.ts';
import { EVERY_FOLDER, isExact, markedGlob, UNKNOWN } from '../marks.ts';
import type { Options } from '../options.ts';
import { locate, type Scope } from '../scope.ts';

const EXCLUDING = /^:(?:[!^]|\([^)]*exclude[^)]*\))/;

const exists = (path: string, scope: Scope): boolean => scope.run.world.disk.kind(locate(path, scope)) !== undefined;

export function topLevel(scope: Scope): string {
  for (let folder = posix.normalize(scope.cwd); isExact(folder) && folder !== '/'; folder = posix.dirname(folder)) {
    if (exists(`${folder}/.git`, scope)) return folder;
  }
  return UNKNOWN;
}

/** In a pathspec a star also crosses folders. */
export function pathspecs(specs: string[], scope: Scope): string[] {
  const included = specs.filter((spec) => !EXCLUDING.test(spec));
  return (included.length === 0 && specs.length > 0 ? ['.'] : included)
    .map((spec) => spec.replace(/^:(?:\/|\(top\))/, () => `${topLevel(scope)}/`).replace(/^:\([^)]*\)/, ''))
    .map((spec) => (/^[^/]*\*[^/]*$/.test(spec) ? `${EVERY_FOLDER}/${markedGlob(spec)}` : markedGlob(spec)));
}

/** Tells a path from a revision. A deleted file is known by its extension. */
export const isPath = (word: string, scope: Scope): boolean =>
  word !== '' && (/\.[a-z]{2,4}$|^:|\*/.test(word) || exists(word, scope));

/** Git's paths are relative to the current folder, which a leading mark would leave open. */
export const located = (path: string): string => (path.startsWith('/') ? path : `./${path}`);

export const named = ({ has }: Options, specs: string[]): string[] =>
  has('pathspec-from-file') ? [located(UNKNOWN)] : specs;

/** With no pathspec, the whole repository is meant. */
export function takeWork(scope: Scope, act: Taking, reach: Reach, specs: string[] = []): void {
  const paths = specs.length > 0 ? pathspecs(specs, scope).map(located) : [topLevel(scope)];
  const excluded = specs.filter((spec) => EXCLUDING.test(spec)).map((spec) => spec.replace(EXCLUDING, ''));
  take(scope, act, reach, paths, pathspecs(excluded, scope));
}

/** Git puts back the committed state of these paths. */
export function discard(scope: Scope, specs: string[], reach: Reach = 'tracked'): undefined {
  affect(scope, 'discard', pathspecs(specs, scope));
  if (specs.length > 0) takeWork(scope, 'drop', reach, specs);
}
