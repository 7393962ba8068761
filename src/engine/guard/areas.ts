import { WRITABLE_CACHE } from '../ecosystems/folders.ts';
import { inFiles } from '../ecosystems/globs.ts';
import { mayHoldInlineTests, type Side } from '../ecosystems/inline-tests.ts';
import type { Layout } from '../ecosystems/layout.ts';
import { isTest } from '../ecosystems/layout.ts';
import type { Actor } from './context.ts';
import { isCredential, isTestKey } from './credentials.ts';

/** The rules that refuse a change to a project path. */
export type AreaRule = 'credentials' | 'git-folder' | 'host-settings' | 'mission-state' | 'role' | 'feature-files';

const WORKTREES = /^(?:\.claude\/worktrees\/[^/]+\/)+/i;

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
  layout: Layout,
  credentialAllowed = false,
): AreaRule | undefined {
  const path = outOfWorktree(projectPath);
  if (!credentialAllowed && isCredential(path) && !isTestKey(path, layout)) return 'credentials';
  const rule = protectedBy(actor, path);
  if (rule) return rule;
  if (/^\.mission\//i.test(path)) return path === projectPath ? undefined : 'mission-state';
  if (isCache(path) || /^\.claude\/agent-memory(?:-local)?\//.test(path)) return undefined;
  if (actor.role === 'validator') return isTest(path, layout) ? undefined : 'role';
  if (actor.role !== 'worker' || isTest(path, layout)) return 'role';
  return actor.files?.length && !inFiles(path, actor.files) ? 'feature-files' : undefined;
}

/** Whether a role may change a file that git sees. `path` is relative to the project's root. */
export function mayChange(actor: Actor, path: string, layout: Layout): boolean {
  return areaRule(actor, path, layout) === undefined;
}

/** `mayChange`, for a change that may say which side of a file with inline tests it is on. */
export function mayMake(actor: Actor, { path, side }: { path: string; side?: Side }, layout: Layout): boolean {
  if (!side || !isShared(path, layout)) return mayChange(actor, path, layout);
  if (actor.role === 'validator') return side === 'tests' || side === 'neither';
  return (side === 'source' || side === 'neither') && mayChange(actor, path, layout);
}

/** Whether a worker and a validator each have a part of this file. */
export const isShared = (path: string, layout: Layout): boolean =>
  mayHoldInlineTests(path) && areaRule({ role: 'validator' }, path, layout) === 'role';
