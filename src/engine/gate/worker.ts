import type { CheckResult } from '../checks/check-result.ts';
import { commandsOf, failedOf, failureText, ownChecks } from '../checks/results.ts';
import type { Event } from '../journal/events.ts';
import { type Feature, type Lease, type Mission, writersOf } from '../mission/state/mission.ts';
import { lines, oneLine } from '../wording.ts';
import { type Assessment, type Evidence, faulted, signatureOf } from './evidence.ts';
import { type Handoff, issueText } from './replies.ts';

export function assessHandoff(
  m: Mission,
  lease: Lease,
  feature: Feature,
  handoff: Handoff,
  evidence: Evidence<unknown>,
  filesChanged: string[],
): Assessment {
  const { id, sideEffect } = feature.spec;
  const { summary, status, testsNeeded } = handoff;
  const handedOff: Event = {
    type: 'handed-off',
    feature: id,
    summary,
    status,
    filesChanged,
    testsNeeded,
    tree: evidence.tree,
  };
  const accept = (how: string, event: Event, rest: Partial<Assessment> = {}): Assessment => ({
    success: false,
    how,
    accepted: [handedOff, event],
    ...rest,
  });
  const implemented = (owed: string[], deferred: string[]): Event => ({
    type: 'implemented',
    feature: id,
    owed,
    deferred,
  });

  if (status === 'blocked') {
    const failed: Event = {
      type: 'failed',
      feature: id,
      reason: lines(
        `Blocked: ${summary}`,
        feature.toFix?.map((issue) => `Still to fix: ${oneLine(issueText(issue), 500)}`),
      ),
      owed: [],
      alone: lease.beside.length > 0,
    };
    return accept('blocked', failed, { signature: 'blocked' });
  }
  const failed = failedOf(evidence.results);
  if (!failed.length) return accept('handed off', implemented([], []), { success: true });
  const mayNeedTests = !feature.handoffs.some((earlier) => earlier.status === 'needs-tests');
  if (status === 'needs-tests' && mayNeedTests) return accept('needs tests', implemented(commandsOf(failed), []));
  if (mayBeSiblings(m, lease, feature, failed, evidence.busy))
    return accept('handed off, checks deferred', implemented([], commandsOf(failed)));
  if (onlyLoopFails(feature, failed))
    return accept('iterated', { type: 'iterated', feature: id, reason: failureText(failed) });

  const broke = failed.some(({ command }) => lease.passing.includes(command));
  const reason = lines(
    broke && 'A check that passed before your changes fails now.',
    failureText(failed),
    `Fix the cause${sideEffect ? ', without repeating the side effect,' : ''} and hand off again.`,
    `If a test is missing or wrong, use "status":"${mayNeedTests ? 'needs-tests' : 'blocked'}" with "testsNeeded":["what and why"], and a validator sees to it. If you cannot go on, use "blocked" and say why.`,
  );
  return faulted('checks-failing', reason, signatureOf(failed));
}

/** The last worker to return answers at once for its own check, but not for one that a sibling may have broken. */
function mayBeSiblings(m: Mission, lease: Lease, feature: Feature, failed: CheckResult[], busy: boolean): boolean {
  if (!lease.beside.length) return false;
  if (busy || writersOf(m).length > 1) return true;
  const disputed = new Set(m.features.flatMap((other) => other.deferred));
  return failed.every(({ command }) => disputed.has(command) || !ownChecks(feature).includes(command));
}

export const onlyLoopFails = ({ spec }: Feature, failed: CheckResult[]): boolean =>
  failed.every(({ command }) => command === spec.loop?.until);
