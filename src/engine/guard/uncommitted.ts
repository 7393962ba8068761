import { posix } from 'node:path';
import type { Effect, Reach } from '../shell/effects.ts';
import { EVERY_FOLDER, EVERY_NAME, isExact, knownStart, MARKS } from '../shell/marks.ts';
import { fits } from '../shell/matching.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import { mayChange } from './areas.ts';
import type { Actor } from './context.ts';
import { isElsewhere, writesNothing } from './git-rules.ts';
import { shown } from './refusals.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { allow, deny, type Verdict } from './verdict.ts';

type Take = Extract<Effect, { kind: 'take' }>;

const REACHES: Reach[] = ['staged', 'tracked', 'untracked'];

/** The files that one path of a command stands for. Git stops at the edge of a repository. */
function extentOf(path: string, resolved: ResolvedContext): { repository?: string; covers(file: string): boolean } {
  const cut = isExact(path) && resolved.disk.kind(path) === 'folder' ? path.length : knownStart(path).lastIndexOf('/');
  const folder = resolved.disk.real(path.slice(0, cut) || '/');
  const rest = path.slice(cut).replaceAll(`${EVERY_FOLDER}/`, EVERY_NAME).replace(MARKS, EVERY_NAME);
  const pattern = posix.join(folder, rest).replace(/\/$/, '');
  return {
    repository: resolved.disk.repositoryOf(folder),
    covers: (file) => fits(file, pattern) || fits(file, `${pattern}/${EVERY_NAME}`),
  };
}

function refusalFor({ act }: Take, path: string): Verdict {
  return act === 'commit'
    ? deny(
        'git-commit',
        `This would stage or commit the person's uncommitted work in ${shown(path)}. Leave that file out, even if you changed it too: \`git add <files> && git commit -m <message> -- <files>\`.`,
      )
    : deny(
        'destructive-git',
        `This would take away someone else's uncommitted work in ${shown(path)}. Undo your own edits there with Edit, and name only files that you alone changed. To see the committed state, clone into the temp folder.`,
      );
}

/** An agent may drop only what it alone has changed, and may commit anyone's work but the person's. `drops` are the files. */
export function judgeTaking(actor: Actor, effect: Take, resolved: ResolvedContext): Verdict & { drops?: string[] } {
  const { act, reach } = effect;
  // The write or the commit itself is refused to these.
  if (writesNothing(actor)) return allow('git');
  const extents = effect.paths
    .filter((path) => !couldBeAnywhere(path))
    .map((path) => extentOf(path, resolved))
    .filter(({ repository }) => repository !== undefined && !isElsewhere(repository, resolved));
  if (extents.length === 0) return allow('git');
  const earlier = new Set(resolved.earlierWork?.()[act === 'commit' ? 'persons' : 'anyones']);
  if (act !== 'drop' && earlier.size === 0) return allow('git');
  const isOthers = (path: string): boolean =>
    earlier.has(path) || (act === 'drop' && (path.startsWith('../') || !mayChange(actor, path, resolved.layout)));
  const spared = effect.except.map((path) => extentOf(path, resolved));
  const drops: string[] = [];

  for (const entry of resolved.disk.uncommitted()) {
    const top = posix.resolve(resolved.root, entry.repository);
    const inRepository = extents.filter(({ repository }) => repository === top);
    if (inRepository.length === 0) continue;
    if (entry.state === 'unknown') {
      const advice = 'Do without this command, and say so in your reply: the person can mend it.';
      return deny('destructive-git', `Git will not say what is uncommitted here: ${shown(entry.problem)}. ${advice}`);
    }
    const file = posix.join(resolved.root, entry.path);
    const isReached = REACHES.indexOf(entry.state) <= REACHES.indexOf(reach);
    const isNamed = inRepository.some(({ covers }) => covers(file)) && !spared.some(({ covers }) => covers(file));
    if (!isReached || !isNamed) continue;
    if (isOthers(entry.path)) return refusalFor(effect, entry.path);
    if (act === 'drop') drops.push(entry.path);
  }
  return { ...allow('git'), drops };
}
