import { areaRule, inFiles, outOfWorktree } from './areas.ts';
import { isCredential, isHomeCredential } from './credentials.ts';
import type { Actor } from './place.ts';
import { refusal } from './refusals.ts';
import type { Site } from './site.ts';
import { allow, type Verdict } from './verdict.ts';

const HOST_NOTES = /^(?:plans|agent-memory|projects\/[^/]+\/memory)(?:\/|$)/;

/** Only an entry of `allowedPaths` that itself names a credential lifts the rule: a whole folder does not. */
export function isGuardedCredential(path: string, site: Site): boolean {
  const inHome = site.below(site.home, path);
  if (inHome !== undefined && isHomeCredential(inHome)) return !site.allowedPaths.includes(path);
  if (!isCredential(site.below(site.root, path) ?? path)) return false;
  // Python environments are often kept in a folder named `.env`.
  if (/\.env$/.test(path) && site.disk.kind(path) === 'folder') return false;
  return !inFiles(path, site.allowedPaths.filter(isCredential));
}

/** The home folder may be under the temp folder, or the other way round: the nearer one counts. */
export function isScratch(path: string, site: Site): boolean {
  if (site.below(site.root, path) !== undefined) return false;
  const inHome = site.below(site.home, path) !== undefined;
  return site.tempDirs.some(
    (temp) => site.below(temp, path) !== undefined && (!inHome || site.below(site.home, temp) !== undefined),
  );
}

function isPluginFile(path: string, site: Site): boolean {
  const inPlugin = site.below(site.pluginRoot, path);
  if (inPlugin === undefined) return false;
  const holdsProject = site.below(site.pluginRoot, site.root) !== undefined;
  return !holdsProject || /^(?:hooks|dist)(?:\/|$)/i.test(inPlugin);
}

/** The verdict on writing one real path, and, if git ignoring it would lift a refusal, the path to ask git about. */
function judgeZone(actor: Actor, path: string, site: Site): { verdict: Verdict; unlessIgnored?: string } {
  const inProject = site.below(site.root, path);
  const name = inProject ?? path;
  if (isGuardedCredential(path, site)) return { verdict: refusal('credentials', actor, name) };
  if (isPluginFile(path, site)) return { verdict: refusal('plugin', actor, name) };
  const inHost = site.below(site.hostDir, path);
  const projectInHost = inProject !== undefined && site.below(site.hostDir, site.root) !== undefined;
  if (inHost !== undefined && (!projectInHost || /^settings(?:\.local)?\.json$/i.test(inHost))) {
    return { verdict: HOST_NOTES.test(inHost) ? allow('host-notes') : refusal('host-settings', actor, name) };
  }
  const inHome = site.below(site.home, path)?.toLowerCase();
  if (inHome === '.claude.json') return { verdict: refusal('host-settings', actor, name) };
  if (inProject !== undefined) {
    const rule = areaRule(actor, inProject, site.testGlobs, true);
    if (!rule) return { verdict: allow(inProject === '.mission/features.json' ? 'plan' : 'own-area') };
    const verdict = refusal(rule, actor, name);
    return rule === 'role' || rule === 'feature-files' ? { verdict, unlessIgnored: outOfWorktree(name) } : { verdict };
  }
  if (/^\.mission(?:\/|$)/.test(inHome ?? '')) return { verdict: refusal('mission-settings', actor, name) };
  if (isScratch(path, site)) return { verdict: allow('scratch') };
  if (inFiles(path, site.allowedPaths)) return { verdict: allow('allowed-path') };
  return { verdict: refusal('outside-project', actor, name) };
}

/** A verdict for each real path, in order. Git is asked once, and only about paths that would otherwise be refused. */
export function judgeRealWrites(actor: Actor, paths: string[], site: Site): Verdict[] {
  const judged = paths.map((path) => judgeZone(actor, path, site));
  const doubtful = judged.flatMap(({ unlessIgnored }) => (unlessIgnored ? [unlessIgnored] : []));
  const ignored = new Set(doubtful.length > 0 ? site.disk.ignored(doubtful) : []);
  return judged.map(({ verdict, unlessIgnored }) =>
    unlessIgnored && ignored.has(unlessIgnored) ? allow('ignored-output') : verdict,
  );
}
