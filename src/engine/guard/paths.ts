import { absolute } from '../shell/spelling.ts';
import type { Actor, Place } from './place.ts';
import { refusal } from './refusals.ts';
import { type Site, survey } from './site.ts';
import { allow, strictest, type Verdict } from './verdict.ts';
import { isGuardedCredential, judgeRealWrites } from './zones.ts';

function located(path: string, cwd: string, place: Place): string {
  const expanded = path.replace(/^~(?=[\\/]|$)/, () => place.home);
  return absolute(expanded, cwd);
}

/** A link is refused for its own name as well as its target's: `.env` often points into a vault. */
export function judgeCredential(path: string, site: Site): Verdict {
  const cut = path.lastIndexOf('/');
  const entry = site.disk.real(path.slice(0, cut) || '/').replace(/\/$/, '') + path.slice(cut);
  const secret = [site.disk.real(path), entry].find((name) => isGuardedCredential(name, site));
  return secret ? refusal('credentials', { role: 'other' }, site.below(site.root, secret) ?? secret) : allow('read');
}

export function judgeRead(path: string, cwd: string, place: Place): Verdict {
  return judgeCredential(located(path, cwd, place), survey(place));
}

export function judgeWrite(actor: Actor, path: string, cwd: string, place: Place): Verdict {
  const site = survey(place);
  const target = located(path, cwd, place);
  return strictest([...judgeRealWrites(actor, [place.disk.real(target)], site), judgeCredential(target, site)]);
}

/** The real path relative to the project's root, with forward slashes; undefined outside the project. */
export function projectPath(path: string, cwd: string, place: Place): string | undefined {
  const site = survey(place);
  return site.below(site.root, place.disk.real(located(path, cwd, place)));
}
