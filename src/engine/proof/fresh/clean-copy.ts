import { posix } from 'node:path';
import { type CheckResult, commandsOf, passes } from '../../checks/check-result.ts';
import { standingFeatures } from '../../checks/standing.ts';
import { isDotenv } from '../../guard/credentials.ts';
import type { Event } from '../../journal/events.ts';
import { type Feature, inCompletionOrder, ownChecks } from '../../mission/state/feature.ts';
import type { Mission } from '../../mission/state/mission.ts';
import { clip, lines, oneLine } from '../../wording.ts';
import type { Gap } from '../gap.ts';

export const CLEAN_COPY = 'clean-copy';

/** A command that did not pass in a copy. With `noFault`, that says nothing against the work. */
export type Failed = { command: string; output: string; error: string; noFault?: string };

export const failedFrom = ({ command, outcome, output, errors }: CheckResult): Failed => ({
  command,
  output,
  error: errors[0] ?? output,
  noFault: outcome === 'timeout' ? `\`${clip(command, 200)}\` ran out of time (checkTimeoutSeconds)` : undefined,
});

/** The checks that passed in the project and may run again. A side effect's check may repeat the effect. */
export function repeatable(m: Mission, results: CheckResult[]): string[] {
  const once = new Set(m.features.filter(({ spec }) => spec.sideEffect).flatMap(ownChecks));
  return commandsOf(results.filter(passes)).filter((command) => !once.has(command));
}

export const isDotenvPath = (path: string): boolean => isDotenv(posix.basename(path));

export function cleanCopyGap(setup: string, { command, error, noFault }: Failed): Gap {
  const after = command === setup ? '' : `after \`${clip(setup, 200)}\`, `;
  const text = noFault
    ? `The work was not shown to pass in a fresh clone: ${noFault}.`
    : `In a clean copy of the project, ${after}\`${clip(command, 200)}\` fails: ${oneLine(error, 300)}`;
  return { kind: CLEAN_COPY, text };
}

/** Of the features that may be built again: the last whose file the failure names, whose check it is, or of all. */
function likeliest(m: Mission, { command, output }: Failed): Feature | undefined {
  const features = inCompletionOrder(
    standingFeatures(m).filter(({ spec }) => spec.kind === 'work' && !spec.sideEffect),
  );
  return (
    features.findLast(({ files }) => files.some((path) => output.includes(path))) ??
    features.findLast((feature) => ownChecks(feature).includes(command)) ??
    features.at(-1)
  );
}

/** A gap on record shows that a worker has had its chance. */
export function chanceToMend(m: Mission, setup: string, failed: Failed): Event[] {
  const feature = likeliest(m, failed);
  if (!feature || failed.noFault || m.gaps.some(({ kind }) => kind === CLEAN_COPY)) return [];
  const reason = lines(
    `Reopened: the checks pass here, but not in a fresh clone. Mission copied only the files that git would commit, and ran \`${clip(setup, 200)}\`. \`${clip(failed.command, 200)}\` failed there:`,
    clip(failed.output, 1500),
    'The usual cause is a package that is installed here but missing from the manifest or lock file, or a file that git ignores. Declare what is missing; installing it here changes nothing. If the cause is not in the project’s files, change nothing and say so in your handoff.',
  );
  return [{ type: 'reopened', feature: feature.spec.id, cause: 'regression', reason, extraChecks: [] }];
}
