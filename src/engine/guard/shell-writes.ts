import { posix } from 'node:path';
import { EVERY_FOLDER, EVERY_NAME, isExact, isVague, knownStart, loosened, MARKS } from '../shell/marks.ts';
import { existing } from '../shell/matching.ts';
import { isCache } from './areas.ts';
import type { Actor } from './place.ts';
import { refusal } from './refusals.ts';
import type { Site } from './site.ts';
import { allow, strictest, type Verdict } from './verdict.ts';
import { judgeRealWrites } from './zones.ts';

/** Stands in for a name that isn't known, and reads as that in a refusal. */
const ANY = '…';

/** The plan is checked as it is written, which only the Write and Edit tools allow. */
function judgeEach(actor: Actor, paths: string[], site: Site): Verdict[] {
  return judgeRealWrites(actor, paths, site).map((verdict) =>
    verdict.rule === 'plan' ? refusal('mission-state', actor, '.mission/features.json') : verdict,
  );
}

export const judgeFiles = (actor: Actor, paths: string[], site: Site): Verdict =>
  strictest(judgeEach(actor, paths, site));

const isAreaRefusal = (verdict: Verdict): boolean =>
  verdict.decision === 'deny' && /-writes$|^feature-files$/.test(verdict.rule);

const judgeInside = (actor: Actor, folder: string, site: Site): Verdict =>
  judgeFiles(actor, [posix.join(folder, ANY)], site);

const filesMatching = (pattern: string, site: Site, hidden: boolean): string[] =>
  existing(pattern, site.disk, hidden).filter((path) => site.disk.kind(path) === 'file');

const everythingIn = (folder: string): string => `${folder}/${EVERY_FOLDER}/${EVERY_NAME}`;

/** A path that is partly unknown is refused only if no likely value of it is allowed. */
function judgeVague(actor: Actor, path: string, site: Site): Verdict {
  const known = knownStart(path);
  const cut = known.lastIndexOf('/');
  const folder = site.disk.real(known.slice(0, cut) || '/');
  const rest = loosened(path.slice(cut + 1));
  const inProject = site.below(site.root, folder);
  if (inProject === undefined && site.below(folder, site.root) !== undefined) return allow('unknown');
  const verdict = judgeFiles(actor, [posix.join(folder, rest.replace(MARKS, ANY))], site);
  if (!isAreaRefusal(verdict) || actor.role === 'orchestrator' || actor.role === 'other') return verdict;
  if (inProject === '' && rest.replace(MARKS, '') === '') return allow('unknown');
  if (verdict.rule === 'feature-files' && actor.files?.some((glob) => glob.startsWith(inProject ?? ''))) {
    return allow('unknown');
  }
  const name = posix.basename(rest).replace(MARKS, EVERY_NAME);
  const candidates = filesMatching(`${folder}/${EVERY_FOLDER}/${name}`, site, false);
  return judgeEach(actor, candidates, site).some(({ rule }) => rule === 'own-area') ? allow('unknown') : verdict;
}

export function judgeShellWrite(actor: Actor, path: string, site: Site, only?: RegExp): Verdict {
  if (isVague(path)) return judgeVague(actor, path, site);
  if (isExact(path)) {
    const real = site.disk.real(path);
    return site.disk.kind(real) === 'folder' ? judgeRemoval(actor, real, site) : judgeFiles(actor, [real], site);
  }
  const files = filesMatching(path, site, !only).filter((file) => only?.test(file) ?? true);
  return judgeFiles(actor, files.map(site.disk.real), site);
}

/** Git doesn't see an empty folder, so making one is held back only where nobody writes. */
export function judgeNewFolder(actor: Actor, path: string, site: Site): Verdict {
  if (!isExact(path) || site.disk.kind(path) === 'folder') return allow('folder');
  const folder = site.disk.real(path);
  if (site.below(site.root, folder)?.match(/^\.mission(?:\/(?:worker-logs|reports))?$/)) return allow('folder');
  const verdict = judgeInside(actor, folder, site);
  return isAreaRefusal(verdict) ? allow('folder') : verdict;
}

function judgeFolderRemoval(actor: Actor, folder: string, site: Site): Verdict {
  const holds = (other: string): boolean => site.below(folder, other) !== undefined;
  if (holds(site.root)) return refusal('whole-project', actor, folder);
  if (holds(site.pluginRoot)) return refusal('plugin', actor, folder);
  if (holds(site.home)) return refusal('outside-project', actor, folder);
  const verdict = judgeInside(actor, folder, site);
  const dependsOnFiles = verdict.rule === 'own-area' || isAreaRefusal(verdict);
  if (!dependsOnFiles || isCache(site.below(site.root, folder) ?? '')) return verdict;
  if (site.disk.kind(`${folder}/.git`) === 'folder') return judgeFiles(actor, [`${folder}/.git`], site);
  return judgeFiles(actor, filesMatching(everythingIn(folder), site, true), site);
}

export function judgeRemoval(actor: Actor, path: string, site: Site): Verdict {
  if (isVague(path)) return judgeVague(actor, path, site);
  const { disk } = site;
  const entries = (isExact(path) ? [path] : existing(path, disk, true)).map((entry) =>
    entry.endsWith('/') ? disk.real(entry) : posix.join(disk.real(posix.dirname(entry)), posix.basename(entry)),
  );
  // A missing path with no extension is most likely a build folder that is cleared just in case.
  const isFolder = (entry: string): boolean =>
    disk.kind(entry) === undefined
      ? posix.extname(entry) === ''
      : disk.kind(entry) === 'folder' && site.below(entry, disk.real(entry)) === '';
  function* verdicts(): Generator<Verdict> {
    yield judgeFiles(
      actor,
      entries.filter((entry) => !isFolder(entry)),
      site,
    );
    for (const folder of entries.filter(isFolder)) yield judgeFolderRemoval(actor, folder, site);
  }
  return strictest(verdicts());
}
