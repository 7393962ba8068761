import { posix } from 'node:path';
import type { Effect } from '../shell/effects.ts';
import { isExact, MARKS } from '../shell/marks.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import { mayChange } from './areas.ts';
import type { Actor } from './place.ts';
import { ROLE_ADVICE, shown } from './refusals.ts';
import { judgeFiles, judgeShellWrite } from './shell-writes.ts';
import type { Site } from './site.ts';
import { allow, ask, deny, type Verdict } from './verdict.ts';
import { isScratch } from './zones.ts';

const writesNothing = ({ role }: Actor): boolean => role === 'orchestrator' || role === 'other';

function judgeUncommitted(actor: Actor, folder: string, site: Site, advice: string): Verdict {
  const others = site.disk
    .uncommitted()
    .filter((path) => folder === '' || path.startsWith(`${folder}/`))
    .find((path) => !mayChange(actor, path, site.testGlobs));
  return others
    ? deny('destructive-git', `This would take away someone else's uncommitted work in ${shown(others)}. ${advice}`)
    : allow('own-area');
}

export function judgeDiscard(actor: Actor, path: string, site: Site): Verdict {
  if (!isExact(path) || site.disk.kind(path) !== 'folder') return judgeShellWrite(actor, path, site);
  const real = site.disk.real(path);
  const advice = 'Name each file of your own that you want to restore.';
  if (site.below(real, site.root) !== undefined) {
    return deny('destructive-git', `This would drop all uncommitted work in the project, whoever did it. ${advice}`);
  }
  const folder = site.below(site.root, real);
  const verdict = judgeFiles(actor, [posix.join(real, '…')], site);
  return folder === undefined || verdict.decision === 'deny' ? verdict : judgeUncommitted(actor, folder, site, advice);
}

export function judgeGit(actor: Actor, { path, act, name }: Extract<Effect, { kind: 'git' }>, site: Site): Verdict {
  if (act === 'push') return ask('git-push', 'This pushes commits to a remote, which needs your approval.');
  if (act === 'force-push') {
    return deny('destructive-git', "This would overwrite or delete a remote's history. Leave that to the person.");
  }
  const folder = couldBeAnywhere(path) ? undefined : site.disk.real(path.replace(MARKS, '…'));
  // A folder above the project may be the top of the repository that holds it.
  const elsewhere =
    folder && site.below(site.root, folder) === undefined && site.below(folder, site.root) === undefined;
  if (elsewhere && isScratch(folder, site)) return allow('scratch');
  if (act === 'destroy') {
    const advice = 'Make a new commit or restore your own files by name; to experiment, clone into the temp folder.';
    return deny('destructive-git', `This use of git ${name} can lose commits or uncommitted work. ${advice}`);
  }
  if (folder === undefined) return allow('unknown');
  if (elsewhere) return judgeFiles(actor, [posix.join(folder, '…')], site);
  if (act === 'commit' && writesNothing(actor)) {
    return deny('git-commit', 'Only workers and validators commit. Leave the changes, or ask for it in a dispatch.');
  }
  if (writesNothing(actor))
    return deny(`${actor.role}-writes`, `git ${name} changes working files. ${ROLE_ADVICE[actor.role]}`);
  if (act !== 'stash') return allow('git');
  return judgeUncommitted(actor, '', site, 'Stash only your own files, with `git stash push -- <files>`.');
}
