import picomatch from 'picomatch';
import { WRITABLE_CACHE } from '../ecosystems/folders.ts';
import type { Actor } from './context.ts';
import { isCredential } from './credentials.ts';

/** The rules that refuse a change to a project path. */
export type AreaRule = 'credentials' | 'git-folder' | 'host-settings' | 'mission-state' | 'role' | 'feature-files';

const WORKTREES = /^(?:\.claude\/worktrees\/[^/]+\/)+/i;
const MAX_MATCHERS = 1000;
const matchers = new Map<string, (path: string) => boolean>();

function matches(path: string, glob: string): boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    if (matchers.size >= MAX_MATCHERS) matchers.clear();
    // Without strictSlashes, `test/**` would also match a script named `test`.
    matcher = picomatch(glob, { dot: true, strictSlashes: true, nonegate: true, windows: false });
    matchers.set(glob, matcher);
  }
  return matcher(path);
}

const trimmed = (glob: string): string => glob.replace(/^\.(?:\/|$)/, '').replace(/\/$/, '');

/** As in `.gitignore`, a glob without a slash matches a file's name in any folder. */
export function isTest(path: string, testGlobs: string[]): boolean {
  return testGlobs.some((glob) => {
    if (glob.endsWith('/')) return inFiles(path, [glob]);
    return glob !== '' && matches(path, glob.includes('/') ? glob : `**/${glob}`);
  });
}

/** A bare folder name covers what is under it. Names such as `app/[id]` or `app/(shop)` also match as plain text. */
export function inFiles(path: string, globs: string[]): boolean {
  return globs.map(trimmed).some((glob) => {
    if (glob === '' || path === glob || path.startsWith(`${glob}/`)) return true;
    return matches(path, glob) || (!glob.endsWith('*') && matches(path, `${glob}/**`));
  });
}

/** False only when no path can match both lists. An empty list is an unknown scope, which may overlap anything. */
export function mayOverlap(globsA: string[], globsB: string[]): boolean {
  if (globsA.length === 0 || globsB.length === 0) return true;
  const stemsB = globsB.map(stem);
  return globsA.map(stem).some((a) => stemsB.some((b) => a.startsWith(b) || b.startsWith(a)));
}

/** The text that every match of the glob starts with, given a closing slash. */
function stem(glob: string): string {
  const text = trimmed(glob).toLowerCase();
  if (text === '' || text.includes('..')) return '';
  const wild = text.search(/[*?[{(!+@\\|]/);
  return wild < 0 ? `${text}/` : text.slice(0, wild);
}

/** The path that a file in one of the host's worktrees has in the project itself. */
export const outOfWorktree = (path: string): string => path.replace(WORKTREES, '');

export const isCache = (path: string): boolean => WRITABLE_CACHE.test(path);

/** The rule that holds a project path back from everyone, or from all but the role that keeps notes there. */
function protectedBy(actor: Actor, path: string): AreaRule | undefined {
  if (/(?:^|\/)\.git(?:\/|$)/i.test(path)) return 'git-folder';
  if (/^\.claude\/settings(?:\.local)?\.json$/i.test(path)) return 'host-settings';
  if (!/^\.mission(?:\/|$)/i.test(path)) return undefined;
  if (actor.role === 'orchestrator' && path === '.mission/features.json') return undefined;
  if (actor.role === 'worker' && path.startsWith('.mission/worker-logs/')) return undefined;
  if (actor.role === 'validator' && /^\.mission\/reports\/(?!round-\d+\.md$)/i.test(path)) return undefined;
  return 'mission-state';
}

/** The rule that refuses this change, git's ignore list aside. `credentialAllowed` is the person's own exemption. */
export function areaRule(
  actor: Actor,
  projectPath: string,
  testGlobs: string[],
  credentialAllowed = false,
): AreaRule | undefined {
  const path = outOfWorktree(projectPath);
  if (!credentialAllowed && isCredential(path)) return 'credentials';
  const rule = protectedBy(actor, path);
  if (rule) return rule;
  if (/^\.mission\//i.test(path)) return path === projectPath ? undefined : 'mission-state';
  if (isCache(path) || /^\.claude\/agent-memory(?:-local)?\//.test(path)) return undefined;
  if (actor.role === 'validator') return isTest(path, testGlobs) ? undefined : 'role';
  if (actor.role !== 'worker' || isTest(path, testGlobs)) return 'role';
  return actor.files?.length && !inFiles(path, actor.files) ? 'feature-files' : undefined;
}

/** Whether a role may change a file that git sees. `path` is relative to the project's root. */
export function mayChange(actor: Actor, path: string, testGlobs: string[]): boolean {
  return areaRule(actor, path, testGlobs) === undefined;
}
