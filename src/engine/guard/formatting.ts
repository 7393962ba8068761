import { mayHoldInlineTests } from '../ecosystems/inline-tests.ts';
import type { Effect } from '../shell/effects.ts';
import { isExact, MARKS } from '../shell/marks.ts';
import { couldBeAnywhere } from '../shell/scope.ts';
import type { Actor } from './context.ts';
import { writesNothing } from './git-rules.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { isAreaRefusal, judgeEach, judgeShellWrite } from './shell-writes.ts';
import { allow, deny, strictest, type Verdict } from './verdict.ts';

type Format = Extract<Effect, { kind: 'format' }>;

/**
 * A command that runs formatters. `alone` holds patterns for the files that nothing else in it can have written, and is
 * empty if another of its programs may write anywhere.
 */
export type Formatting = { alone: string[] };

/**
 * Workers and validators may format each other's files along with their own, but none that is closed to both. To name
 * only the other role's files is to set out to change them.
 */
export function judgeFormat(actor: Actor, effect: Format, resolved: ResolvedContext): Verdict {
  const paths = effect.paths.filter((path) => !couldBeAnywhere(path));
  if (writesNothing(actor)) return strictest(paths.map((path) => judgeShellWrite(actor, path, resolved, effect.only)));
  const real = paths.map((path) => resolved.disk.real(path.replace(MARKS, '…')));
  const verdicts = judgeEach(actor, real, resolved);
  const namesFiles = effect.paths.every((path) => isExact(path) && !mayHoldInlineTests(path));
  const refused = namesFiles && verdicts.every(isAreaRefusal) && verdicts[0];
  if (refused && refused.decision === 'deny')
    return deny(refused.rule, `${refused.reason} You may run a formatter over a folder or the whole project.`);
  return strictest([allow('formatter'), ...verdicts.filter((verdict) => !isAreaRefusal(verdict))]);
}

export function formattingIn(effects: Effect[]): Formatting | undefined {
  const handled = effects.flatMap((effect) => (effect.kind === 'format' ? [effect.only] : []));
  if (handled.length === 0) return undefined;
  const staysClear = (effect: Effect): boolean =>
    effect.kind === 'write'
      ? isExact(effect.path) && !handled.some((only) => only.test(effect.path))
      : /^(?:format|read|make-folder)$/.test(effect.kind);
  return { alone: effects.every(staysClear) ? [...new Set(handled.map(({ source }) => source))] : [] };
}
