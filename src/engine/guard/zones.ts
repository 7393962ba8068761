import { inFiles } from '../ecosystems/globs.ts';
import { areaRule, outOfWorktree } from './areas.ts';
import type { Actor } from './context.ts';
import { isCredential, isHomeCredential, isTestKey } from './credentials.ts';
import { refusal } from './refusals.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { allow, type Verdict } from './verdict.ts';

const HOST_NOTES = /^(?:plans|agent-memory|projects\/[^/]+\/memory)(?:\/|$)/;

/** Only an entry of `allowedPaths` that itself names a credential lifts the rule: a whole folder does not. */
export function isGuardedCredential(path: string, resolved: ResolvedContext): boolean {
  const inHome = resolved.below(resolved.home, path);
  if (inHome !== undefined && isHomeCredential(inHome)) return !resolved.allowedPaths.includes(path);
  const inProject = resolved.below(resolved.root, path);
  if (!isCredential(inProject ?? path)) return false;
  // A key that is kept out of git may be a real one, wherever it lies.
  if (inProject && isTestKey(inProject, resolved.layout) && !resolved.disk.ignored([inProject]).length) return false;
  // Python environments are often kept in a folder named `.env`.
  if (/\.env$/.test(path) && resolved.disk.kind(path) === 'folder') return false;
  return !inFiles(path, resolved.allowedPaths.filter(isCredential));
}

/** The home folder may be under the temp folder, or the other way round: the nearer one counts. */
export function isScratch(path: string, resolved: ResolvedContext): boolean {
  if (resolved.below(resolved.root, path) !== undefined) return false;
  const inHome = resolved.below(resolved.home, path) !== undefined;
  return resolved.tempDirs.some(
    (temp) =>
      resolved.below(temp, path) !== undefined && (!inHome || resolved.below(resolved.home, temp) !== undefined),
  );
}

function isPluginFile(path: string, resolved: ResolvedContext): boolean {
  const inPlugin = resolved.below(resolved.pluginRoot, path);
  if (inPlugin === undefined) return false;
  const holdsProject = resolved.below(resolved.pluginRoot, resolved.root) !== undefined;
  return !holdsProject || /^(?:hooks|dist)(?:\/|$)/i.test(inPlugin);
}

/** The verdict on writing one real path, and, if git ignoring it would lift a refusal, the path to ask git about. */
function judgeZone(
  actor: Actor,
  path: string,
  resolved: ResolvedContext,
): { verdict: Verdict; unlessIgnored?: string } {
  const inProject = resolved.below(resolved.root, path);
  const name = inProject ?? path;
  if (isGuardedCredential(path, resolved)) return { verdict: refusal('credentials', actor, name) };
  if (isPluginFile(path, resolved)) return { verdict: refusal('plugin', actor, name) };
  const inHost = resolved.below(resolved.hostDir, path);
  const projectInHost = inProject !== undefined && resolved.below(resolved.hostDir, resolved.root) !== undefined;
  if (inHost !== undefined && (!projectInHost || /^settings(?:\.local)?\.json$/i.test(inHost))) {
    return { verdict: HOST_NOTES.test(inHost) ? allow('host-notes') : refusal('host-settings', actor, name) };
  }
  const inHome = resolved.below(resolved.home, path)?.toLowerCase();
  if (inHome === '.claude.json') return { verdict: refusal('host-settings', actor, name) };
  if (inProject !== undefined) {
    const rule = areaRule(actor, inProject, resolved.layout, true);
    if (!rule) return { verdict: allow(inProject === '.mission/features.json' ? 'plan' : 'own-area') };
    const verdict = refusal(rule, actor, name, resolved.tempDirs[0]);
    return rule === 'role' || rule === 'feature-files' ? { verdict, unlessIgnored: outOfWorktree(name) } : { verdict };
  }
  if (/^\.mission(?:\/|$)/.test(inHome ?? '')) return { verdict: refusal('mission-settings', actor, name) };
  if (isScratch(path, resolved)) return { verdict: allow('scratch') };
  if (inFiles(path, resolved.allowedPaths)) return { verdict: allow('allowed-path') };
  return { verdict: refusal('outside-project', actor, name) };
}

/** A verdict for each real path, in order. Git is asked once, and only about paths that would otherwise be refused. */
export function judgeRealWrites(actor: Actor, paths: string[], resolved: ResolvedContext): Verdict[] {
  const judged = paths.map((path) => judgeZone(actor, path, resolved));
  const doubtful = judged.flatMap(({ unlessIgnored }) => (unlessIgnored ? [unlessIgnored] : []));
  const ignored = new Set(doubtful.length > 0 ? resolved.disk.ignored(doubtful) : []);
  return judged.map(({ verdict, unlessIgnored }) =>
    unlessIgnored && ignored.has(unlessIgnored) ? allow('ignored-output') : verdict,
  );
}
