import { posix } from 'node:path';
import { NOT_SEARCHED } from '../ecosystems/folders.ts';
import type { Effect } from '../shell/effects.ts';
import { isExact, MARKS } from '../shell/marks.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import type { Actor } from './context.ts';
import { isDotenv } from './credentials.ts';
import { needsApproval, ROLE_ADVICE } from './refusals.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { everythingIn, filesMatching, judgeFiles, judgeRemoval, judgeShellWrite } from './shell-writes.ts';
import { allow, deny, strictest, type Verdict } from './verdict.ts';
import { isScratch } from './zones.ts';

export const writesNothing = ({ role }: Actor): boolean => role === 'orchestrator' || role === 'other';

export function judgeDiscard(actor: Actor, path: string, resolved: ResolvedContext): Verdict {
  if (!isExact(path) || resolved.disk.kind(path) !== 'folder') return judgeShellWrite(actor, path, resolved);
  const real = resolved.disk.real(path);
  const advice = 'Name each file of your own that you want to restore.';
  if (resolved.below(real, resolved.root) !== undefined) {
    return deny('destructive-git', `This would drop all uncommitted work in the project, whoever did it. ${advice}`);
  }
  return judgeFiles(actor, [posix.join(real, '…')], resolved);
}

/** `git clean -X` is judged as the removal of what it would delete. */
export function judgeClean(actor: Actor, folder: string, specs: string[], resolved: ResolvedContext): Verdict {
  const entries = resolved.disk.ignoredEntries(folder, specs)?.map((entry) => posix.join(folder, entry));
  if (!entries) return deny('destructive-git', 'Git will not say what this would delete. Remove the files by name.');
  const dotenvs = entries
    .filter((entry) => entry.endsWith('/') && !NOT_SEARCHED.has(posix.basename(entry)))
    .flatMap((entry) => filesMatching(everythingIn(entry.slice(0, -1)), resolved, true))
    .filter((path) => isDotenv(posix.basename(path)));
  const verdict = strictest([...entries, ...dotenvs].map((path) => judgeRemoval(actor, path, resolved)));
  if (verdict.decision === 'allow') return verdict;
  const advice = 'Name only the folders of build output, as in `git clean -fdX build`.';
  return deny('destructive-git', `This would delete more than output. ${advice} ${verdict.reason}`);
}

const folderOf = (path: string, resolved: ResolvedContext): string | undefined =>
  couldBeAnywhere(path) ? undefined : resolved.disk.real(path.replace(MARKS, '…'));

/** A folder above the project may be the top of the repository that holds it. */
export const isElsewhere = (folder: string, resolved: ResolvedContext): boolean =>
  resolved.below(resolved.root, folder) === undefined && resolved.below(folder, resolved.root) === undefined;

type Switch = Extract<Effect, { kind: 'switch' }>;

/** A new branch at the present commit changes no file. Any other switch takes the mission's work from under it. */
export function judgeSwitch(actor: Actor, { path, target, branch }: Switch, resolved: ResolvedContext): Verdict {
  const folder = folderOf(path, resolved);
  if (folder === undefined) return allow('unknown');
  if (isElsewhere(folder, resolved)) return judgeFiles(actor, [posix.join(folder, '…')], resolved);
  if (branch !== undefined && !isExact(branch)) {
    return deny('git-switch', "Write the new branch's name out, so that the mission can follow it.");
  }
  const parsed = (...args: string[]): string | undefined => resolved.disk.revParse(folder, ...args);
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
export function newBranch(effects: Effect[], resolved: ResolvedContext): string | undefined {
  const { repositoryOf } = resolved.disk;
  return effects
    .filter((effect) => effect.kind === 'switch')
    .findLast(
      ({ path, branch }) =>
        branch && repositoryOf(folderOf(path, resolved) ?? resolved.root) === repositoryOf(resolved.root),
    )?.branch;
}

export function judgeGit(
  actor: Actor,
  { path, act, name }: Extract<Effect, { kind: 'git' }>,
  resolved: ResolvedContext,
): Verdict {
  if (act === 'push') return needsApproval('git-push', actor, 'This pushes commits to a remote');
  if (act === 'force-push') {
    return deny('destructive-git', "This would overwrite or delete a remote's history. Leave that to the person.");
  }
  const folder = folderOf(path, resolved);
  const elsewhere = folder && isElsewhere(folder, resolved);
  if (elsewhere && isScratch(folder, resolved)) return allow('scratch');
  if (act === 'destroy') {
    const advice = 'Make a new commit or restore your own files by name; to experiment, clone into the temp folder.';
    return deny('destructive-git', `This use of git ${name} can lose commits or uncommitted work. ${advice}`);
  }
  if (folder === undefined) return allow('unknown');
  if (elsewhere) return judgeFiles(actor, [posix.join(folder, '…')], resolved);
  if (act === 'commit' && writesNothing(actor)) {
    return deny('git-commit', 'Only workers and validators commit. Leave the changes, or ask for it in a dispatch.');
  }
  if (writesNothing(actor))
    return deny(`${actor.role}-writes`, `git ${name} changes working files. ${ROLE_ADVICE[actor.role]}`);
  return allow('git');
}
