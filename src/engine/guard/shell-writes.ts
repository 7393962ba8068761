import { posix } from 'node:path';
import { EVERY_FOLDER, EVERY_NAME, isExact, isVague, knownStart, loosened, MARKS } from '../shell/marks.ts';
import { existing } from '../shell/matching.ts';
import { isCache } from './areas.ts';
import type { Actor } from './context.ts';
import { refusal } from './refusals.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { allow, strictest, type Verdict } from './verdict.ts';
import { judgeRealWrites } from './zones.ts';

/** Stands in for a name that isn't known, and reads as that in a refusal. */
const ANY = '…';
const USER_CACHE = /^(?:\.cache|Library\/Caches)(?:\/|$)/;

/** The plan is checked as it is written, which only the Write and Edit tools allow. */
export function judgeEach(actor: Actor, paths: string[], resolved: ResolvedContext): Verdict[] {
  return judgeRealWrites(actor, paths, resolved).map((verdict) =>
    verdict.rule === 'plan' ? refusal('mission-state', actor, '.mission/features.json') : verdict,
  );
}

export const judgeFiles = (actor: Actor, paths: string[], resolved: ResolvedContext): Verdict =>
  strictest(judgeEach(actor, paths, resolved));

export const isAreaRefusal = (verdict: Verdict): boolean =>
  verdict.decision === 'deny' && /-writes$|^feature-files$/.test(verdict.rule);

const judgeInside = (actor: Actor, folder: string, resolved: ResolvedContext): Verdict =>
  judgeFiles(actor, [posix.join(folder, ANY)], resolved);

export const filesMatching = (pattern: string, resolved: ResolvedContext, hidden: boolean): string[] =>
  existing(pattern, resolved.disk, hidden).filter((path) => resolved.disk.kind(path) === 'file');

export const everythingIn = (folder: string): string => `${folder}/${EVERY_FOLDER}/${EVERY_NAME}`;

/** A path that is partly unknown is refused only if no likely value of it is allowed. */
function judgeVague(actor: Actor, path: string, resolved: ResolvedContext): Verdict {
  const known = knownStart(path);
  const cut = known.lastIndexOf('/');
  const folder = resolved.disk.real(known.slice(0, cut) || '/');
  const rest = loosened(path.slice(cut + 1));
  const inProject = resolved.below(resolved.root, folder);
  if (inProject === undefined && resolved.below(folder, resolved.root) !== undefined) return allow('unknown');
  const verdict = judgeFiles(actor, [posix.join(folder, rest.replace(MARKS, ANY))], resolved);
  if (!isAreaRefusal(verdict) || actor.role === 'orchestrator' || actor.role === 'other') return verdict;
  if (inProject === '' && rest.replace(MARKS, '') === '') return allow('unknown');
  if (verdict.rule === 'feature-files' && actor.files?.some((glob) => glob.startsWith(inProject ?? ''))) {
    return allow('unknown');
  }
  const name = posix.basename(rest).replace(MARKS, EVERY_NAME);
  const candidates = filesMatching(`${folder}/${EVERY_FOLDER}/${name}`, resolved, false);
  return judgeEach(actor, candidates, resolved).some(({ rule }) => rule === 'own-area') ? allow('unknown') : verdict;
}

export function judgeShellWrite(actor: Actor, path: string, resolved: ResolvedContext, only?: RegExp): Verdict {
  if (isVague(path)) return judgeVague(actor, path, resolved);
  if (isExact(path)) {
    const real = resolved.disk.real(path);
    return resolved.disk.kind(real) === 'folder'
      ? judgeRemoval(actor, real, resolved)
      : judgeFiles(actor, [real], resolved);
  }
  const files = filesMatching(path, resolved, !only).filter((file) => only?.test(file) ?? true);
  return judgeFiles(actor, files.map(resolved.disk.real), resolved);
}

/** Git doesn't see an empty folder, so making one is held back only where nobody writes. */
export function judgeNewFolder(actor: Actor, path: string, resolved: ResolvedContext): Verdict {
  if (!isExact(path) || resolved.disk.kind(path) === 'folder') return allow('folder');
  const folder = resolved.disk.real(path);
  if (resolved.below(resolved.root, folder)?.match(/^\.mission(?:\/(?:worker-logs|reports))?$/)) return allow('folder');
  if (USER_CACHE.test(resolved.below(resolved.home, folder) ?? '')) return allow('folder');
  const verdict = judgeInside(actor, folder, resolved);
  return isAreaRefusal(verdict) ? allow('folder') : verdict;
}

function judgeFolderRemoval(actor: Actor, folder: string, resolved: ResolvedContext): Verdict {
  const holds = (other: string): boolean => resolved.below(folder, other) !== undefined;
  if (holds(resolved.root)) return refusal('whole-project', actor, folder);
  if (holds(resolved.pluginRoot)) return refusal('plugin', actor, folder);
  if (holds(resolved.home)) return refusal('outside-project', actor, folder);
  const verdict = judgeInside(actor, folder, resolved);
  const dependsOnFiles = verdict.rule === 'own-area' || isAreaRefusal(verdict);
  if (!dependsOnFiles || isCache(resolved.below(resolved.root, folder) ?? '')) return verdict;
  if (resolved.disk.kind(`${folder}/.git`) === 'folder') return judgeFiles(actor, [`${folder}/.git`], resolved);
  return judgeFiles(actor, filesMatching(everythingIn(folder), resolved, true), resolved);
}

export function judgeRemoval(actor: Actor, path: string, resolved: ResolvedContext): Verdict {
  if (isVague(path)) return judgeVague(actor, path, resolved);
  const { disk } = resolved;
  const entries = (isExact(path) ? [path] : existing(path, disk, true)).map((entry) =>
    entry.endsWith('/') ? disk.real(entry) : posix.join(disk.real(posix.dirname(entry)), posix.basename(entry)),
  );
  // A missing path with no extension is most likely a build folder that is cleared just in case.
  const isFolder = (entry: string): boolean =>
    disk.kind(entry) === undefined
      ? posix.extname(entry) === ''
      : disk.kind(entry) === 'folder' && resolved.below(entry, disk.real(entry)) === '';
  function* verdicts(): Generator<Verdict> {
    yield judgeFiles(
      actor,
      entries.filter((entry) => !isFolder(entry)),
      resolved,
    );
    for (const folder of entries.filter(isFolder)) yield judgeFolderRemoval(actor, folder, resolved);
  }
  return strictest(verdicts());
}
