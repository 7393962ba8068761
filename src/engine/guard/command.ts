import { analyse, type Language } from '../shell/analyse.ts';
import type { Effect, Hazard } from '../shell/effects.ts';
import { type Limit, MAX_CHARACTERS, MAX_NESTING, MAX_PATHS, MAX_STEPS } from '../shell/limits.ts';
import { MARKS, UNKNOWN } from '../shell/marks.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import { posixSpelling } from '../shell/spelling.ts';
import { askingGitOnce, cachedDisk } from './cached-disk.ts';
import type { Actor, Disk, GuardContext } from './context.ts';
import { isCredential } from './credentials.ts';
import { judgeLoad, judgeSeed } from './dotenv.ts';
import { type Formatting, formattingIn, judgeFormat } from './formatting.ts';
import { judgeClean, judgeDiscard, judgeGit, judgeSwitch, newBranch, writesNothing } from './git-rules.ts';
import { judgeCredential } from './paths.ts';
import { needsApproval, refusal } from './refusals.ts';
import { type ResolvedContext, resolveContext } from './resolved-context.ts';
import { judgeNewFolder, judgeRemoval, judgeShellWrite } from './shell-writes.ts';
import { judgeTaking } from './uncommitted.ts';
import { allow, deny, strictest, type Verdict } from './verdict.ts';

const HAZARDS: Record<Hazard, string> = {
  sudo: 'A mission runs nothing as another user. Do without it, or ask the person to run it.',
  'download-to-shell':
    'This runs downloaded code unread. Use a package manager, or save it in the temp folder and read it first.',
  'mission-control':
    'Only the person may start, end, answer or reconfigure a mission. Say what you need from them; `mission status` shows where it stands.',
};

const LIMITS: Record<Limit, string> = {
  size: `is longer than ${MAX_CHARACTERS} characters`,
  nesting: `nests more than ${MAX_NESTING} levels deep`,
  steps: `takes more than ${MAX_STEPS} steps to analyse`,
  paths: `names more than ${MAX_PATHS} paths`,
};

function judgeEffect(actor: Actor, effect: Effect, resolved: ResolvedContext): Verdict {
  if (effect.kind === 'unknown') return allow('unknown');
  if (effect.kind === 'hazard') return deny(effect.hazard, HAZARDS[effect.hazard]);
  if (effect.kind === 'git') return judgeGit(actor, effect, resolved);
  if (effect.kind === 'take') return judgeTaking(actor, effect, resolved);
  if (effect.kind === 'switch') return judgeSwitch(actor, effect, resolved);
  if (effect.kind === 'format') return judgeFormat(actor, effect, resolved);
  if (effect.kind === 'publish') {
    return needsApproval('publish', actor, `This use of ${effect.program} publishes or changes something remote`);
  }
  const spelt = effect.path.replace(MARKS, '*');
  if (couldBeAnywhere(effect.path))
    return isCredential(spelt) ? refusal('credentials', actor, spelt) : allow('unknown');
  switch (effect.kind) {
    case 'read':
      return judgeCredential(spelt, resolved);
    case 'write':
      return strictest([judgeShellWrite(actor, effect.path, resolved, effect.only), judgeCredential(spelt, resolved)]);
    case 'load':
      return judgeLoad(spelt, resolved);
    case 'seed':
      return judgeSeed(actor, effect.path, resolved);
    case 'clean':
      return judgeClean(actor, effect.path, effect.specs, resolved);
    case 'remove':
      return judgeRemoval(actor, effect.path, resolved);
    case 'make-folder':
      return judgeNewFolder(actor, effect.path, resolved);
    case 'discard':
      return judgeDiscard(actor, effect.path, resolved);
  }
}

/** `branch` is the one that the project will be on, if the command starts a new one. */
export type CommandVerdict = Verdict & { branch?: string; drops?: string[]; formatting?: Formatting };

/** Judges a shell command by its text, before it runs. What the text doesn't show is left to the tree audit. */
export function judgeCommand(
  actor: Actor,
  command: string,
  cwd: string,
  context: GuardContext,
  language: Language = 'bash',
): CommandVerdict {
  const resolved = resolveContext(context);
  const world = {
    home: resolved.home,
    temp: resolved.tempDirs[0] ?? UNKNOWN,
    disk: cachedDisk(resolved.disk),
    manifest: writesNothing(actor) ? undefined : resolved.disk.text,
  };
  const analysis = analyse(command, posixSpelling(cwd), world, language);
  if ('pastLimit' in analysis) {
    const advice = 'Split it into smaller commands, and use the Write tool for large files.';
    return deny('command-limit', `This command ${LIMITS[analysis.pastLimit]}. ${advice}`);
  }
  const { effects } = analysis;
  const dropped = new Set<string>();
  function* verdicts(disk: Disk): Generator<Verdict> {
    for (const effect of effects) {
      const { drops = [], ...verdict }: CommandVerdict = judgeEffect(actor, effect, { ...resolved, disk });
      for (const path of drops) dropped.add(path);
      yield verdict;
    }
  }
  const verdict = askingGitOnce(resolved.disk, (disk) => strictest(verdicts(disk)));
  if (verdict.decision === 'deny') return verdict;
  const branch = newBranch(effects, resolved);
  const formatting = formattingIn(effects);
  return {
    ...verdict,
    ...(branch && { branch }),
    ...(formatting && { formatting }),
    ...(dropped.size > 0 && { drops: [...dropped] }),
  };
}

/** A check runs at the root with no role: it may write only ignored and temporary files, and has nobody to ask. */
export function judgeCheck(command: string, context: GuardContext): Verdict {
  const verdict = judgeCommand({ role: 'other' }, command, context.root, context);
  const changes = verdict.decision === 'ask' || verdict.branch || /^(?:other-writes|git-commit)$/.test(verdict.rule);
  if (!changes) return verdict;
  return deny(
    'check-writes',
    'A check may not change project files, commit, push or publish. Use a form that only reports, such as a dry run, and send output to an ignored file or the temp folder.',
  );
}
