import { faultsText, testsText } from '../../checks/wording.ts';
import type { Question } from '../../journal/events.ts';
import { clip, lines, listed } from '../../wording.ts';
import { type Budget, budgetText } from '../schedule/budgets.ts';
import type { Feature } from '../state/feature.ts';
import { needs } from '../state/feature.ts';
import type { Mission } from '../state/mission.ts';

/** `sandbox` means that the commands would leave one. */
export type Consent = { commands: string[]; concerns?: string[]; sandbox?: boolean };

const lastFinding = (feature: Feature): string => (feature.setback ? `\n${clip(feature.setback.text, 600)}` : '');
const about = ({ spec }: Feature, kind: Question['kind'], text: string, options?: string[]): Question => ({
  kind,
  feature: spec.id,
  text,
  options,
});

export const budgetQuestion = (budget: Budget): Question => ({
  kind: 'budget',
  text: `A budget is spent: ${budgetText(budget)}. Renew it and go on?`,
});

export const SANDBOX_NOTICE =
  'Claude Code’s sandbox is on, but hooks run outside it. So would these checks, and the agents’ code that they start.';

export const consentQuestion = ({ commands, concerns = [], sandbox }: Consent): Question => ({
  kind: 'consent',
  text: lines('The plan needs your approval.', concerns, sandbox && SANDBOX_NOTICE),
  options: ['yes', 'no'],
  commands,
  sandbox,
});

/** `mayBeOutput` are those of the paths that the person can put down to a program. */
export const notMineQuestion = (role: string, paths: string[], mayBeOutput: string[]): Question => ({
  kind: 'not-mine',
  text: lines(
    `${listed(paths)} changed while a ${role} ran, and it says that it did not do that, or the file is large or holds a secret, and so has no copy. Nothing was undone. Keep or mend the change. Go on?`,
    mayBeOutput.length > 0 &&
      `If a program such as a server keeps writing ${listed(mayBeOutput, 40)}, say "output", and changes there are no longer validated.`,
  ),
  paths: mayBeOutput.length ? mayBeOutput : undefined,
});

export const outputQuestion = (paths: string[], when: string): Question => ({
  kind: 'output',
  text: `${listed(paths, 40)} changed ${when}. Do the checks or another program write that (yes), or was someone editing (no)? After a yes, what they write there is no longer validated.`,
  options: ['yes', 'no'],
  paths,
});

export function unusableCheckQuestion({ baseline: { faults }, settings }: Mission): Question {
  const seconds = settings.checkTimeoutSeconds;
  const remedy = faults.some(({ kind }) => kind === 'too-slow')
    ? `Raise the limit first, as in \`mission config checkTimeoutSeconds=${seconds * 4}\`, or have the plan changed.`
    : 'Mend that first, or have the plan changed, unless a feature will see to it.';
  return {
    kind: 'unusable-check',
    text: `${faultsText(faults, seconds)} No worker could make that pass. ${remedy} Go on?`,
  };
}

export const oldFailuresQuestion = (names: string[]): Question => ({
  kind: 'old-failures',
  text: `All else passes, but these tests failed before the mission and still do: ${testsText(names, 40)}. Finish with them failing (yes), or have them mended (no)?`,
  options: ['yes', 'no'],
});

export const branchQuestion = (from: string, branch: string): Question => ({
  kind: 'branch',
  text: `The mission's work is on ${from}, and the project is now on ${branch}. Switch back and go on, or move the mission to ${branch} (yes)?`,
  options: ['yes'],
  branch,
});

/** What a person must say before this ready feature can go on, if anything. */
export function questionOn(feature: Feature): Question | undefined {
  const { id, kind, question, description, loop, sideEffect } = feature.spec;
  if (needs(feature, 'route')) return routeQuestion(feature);
  if (kind === 'checkpoint') return about(feature, 'checkpoint', `Checkpoint ${id}: ${question ?? description}`);
  if (sideEffect && feature.started)
    return about(
      feature,
      'side-effect',
      `${id} has a side effect that may already have happened, so it is not run again unasked. Did it happen (done), should it run again (again), or be left out (skip)?${lastFinding(feature)}`,
      ['done', 'again', 'skip'],
    );
  if (loop && feature.iterations >= loop.maxIterations)
    return about(
      feature,
      'loop',
      `${id} ran ${feature.iterations} times and \`${loop.until}\` still fails. Try again (yes), or leave it out (skip)?${lastFinding(feature)}`,
    );
  if (needs(feature, 'approval'))
    return about(
      feature,
      'stuck',
      `${id} keeps failing the same way. Try again (yes), or leave it out (skip)?${lastFinding(feature)}`,
    );
  return undefined;
}

export const cannotStartQuestion = (feature: Feature): Question =>
  about(feature, 'stuck', `${feature.spec.id} cannot start. Mend the plan, or say "skip".`);

function routeQuestion(feature: Feature): Question {
  const { id, question, description, routes = {} } = feature.spec;
  const choices = Object.entries(routes).map(([label, { when }]) => `\n  ${label}${when ? `: ${when}` : ''}`);
  return about(
    feature,
    'decision',
    `Decision ${id}: ${question ?? description}${choices.join('')}`,
    Object.keys(routes),
  );
}
