import { posix } from 'node:path';
import type { Effect } from '../shell/effects.ts';
import { isExact, MARKS } from '../shell/marks.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import type { Actor } from './place.ts';
import { needsApproval, ROLE_ADVICE } from './refusals.ts';
import { judgeFiles, judgeShellWrite } from './shell-writes.ts';
import type { Site } from './site.ts';
import { allow, deny, type Verdict } from './verdict.ts';
import { isScratch } from './zones.ts';

export const writesNothing = ({ role }: Actor): boolean => role === 'orchestrator' || role === 'other';

export function judgeDiscard(actor: Actor, path: string, site: Site): Verdict {
  if (!isExact(path) || site.disk.kind(path) !== 'folder') return judgeShellWrite(actor, path, site);
  const real = site.disk.real(path);
  const advice = 'Name each file of your own that you want to restore.';
  if (site.below(real, site.root) !== undefined) {
    return deny('destructive-git', `This would drop all uncommitted work in the project, whoever did it. ${advice}`);
  }
  return judgeFiles(actor, [posix.join(real, '…')], site);
}

const folderOf = (path: string, site: Site): string | undefined =>
  couldBeAnywhere(path) ? undefined : site.disk.real(path.replace(MARKS, '…'));

/** A folder above the project may be the top of the repository that holds it. */
export const isElsewhere = (folder: string, site: Site): boolean =>
  site.below(site.root, folder) === undefined && site.below(folder, site.root) === undefined;

type Switch = Extract<Effect, { kind: 'switch' }>;

/** A new branch at the present commit changes no file. Any other switch takes the mission's work from under it. */
export function judgeSwitch(actor: Actor, { path, target, branch }: Switch, site: Site): Verdict {
  const folder = folderOf(path, site);
  if (folder === undefined) return allow('unknown');
  if (isElsewhere(folder, site)) return judgeFiles(actor, [posix.join(folder, '…')], site);
  if (branch !== undefined && !isExact(branch)) {
    return deny('git-switch', "Write the new branch's name out, so that the mission can follow it.");
  }
  const parsed = (...args: string[]): string | undefined => site.disk.revParse(folder, ...args);
  const staysPut = (): boolean =>
    branch === undefined
      ? target === parsed('--abbrev-ref', 'HEAD')
      : parsed('--verify', `${target}^{commit}`) === (parsed('HEAD') ?? '');
  if (/^(?:HEAD|@)$/.test(target) || (isExact(target) && staysPut())) return allow('git');
  return deny(
    'git-switch',
    'The mission stays on this branch. Read another with `git show <rev>:<file>`, or try it in a clone in the temp folder; `git switch -c <name>` starts a new one here. To restore a file, put `--` before its name.',
  );
}

/** The last branch that these effects start in the project's own repository. */
export function newBranch(effects: Effect[], site: Site): string | undefined {
  const { repositoryOf } = site.disk;
  return effects
    .filter((effect) => effect.kind === 'switch')
    .findLast(
      ({ path, branch }) => branch && repositoryOf(folderOf(path, site) ?? site.root) === repositoryOf(site.root),
    )?.branch;
}

export function judgeGit(actor: Actor, { path, act, name }: Extract<Effect, { kind: 'git' }>, site: Site): Verdict {
  if (act === 'push') return needsApproval('git-push', actor, 'This pushes commits to a remote');
  if (act === 'force-push') {
    return deny('destructive-git', "This would overwrite or delete a remote's history. Leave that to the person.");
  }
  const folder = folderOf(path, site);
  const elsewhere = folder && isElsewhere(folder, site);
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
  return allow('git');
}
