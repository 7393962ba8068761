import type { CheckResult } from '../checks/check-result.ts';
import { commandsOf, failedOf } from '../checks/check-result.ts';
import { failureText } from '../checks/wording.ts';
import { gist } from '../gist.ts';
import type { Event } from '../journal/events.ts';
import type { Acceptance } from '../journal/run-outcome.ts';
import type { Lease } from '../mission/state/agents.ts';
import { writersOf } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { deferredChecks, ownChecks } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import { lines } from '../wording.ts';
import { type Assessment, type Evidence, faulted, signatureOf } from './evidence.ts';
import { workerChecksFail } from './refusals.ts';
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
  const { summary, status, testsNeeded, notes } = handoff;
  const handedOff: Event = {
    type: 'handed-off',
    feature: id,
    summary,
    status,
    filesChanged,
    testsNeeded,
    notes,
    tree: evidence.tree,
  };
  const accept = (outcome: Acceptance, event: Event): Assessment => ({ outcome, events: [handedOff, event] });
  const implemented = (extraChecks: string[], deferred: string[]): Event => ({
    type: 'implemented',
    feature: id,
    extraChecks,
    deferred,
  });

  if (status === 'blocked') {
    const failed: Event = {
      type: 'failed',
      feature: id,
      reason: lines(
        `Blocked: ${summary}`,
        feature.toFix?.map((issue) => `Still to fix: ${gist(issueText(issue), 1500)}`),
      ),
      extraChecks: [],
      alone: lease.beside.length > 0,
    };
    return { ...accept('blocked', failed), signature: 'blocked' };
  }
  const failed = failedOf(evidence.results);
  if (!failed.length) return accept('handed-off', implemented([], []));
  const onlyWaits = ({ command }: CheckResult): boolean =>
    !!evidence.awaiting?.includes(command) && !lease.passing.includes(command);
  if (failed.every(onlyWaits)) return accept('needs-tests', implemented([], []));
  const mayNeedTests = !feature.handoffs.some((earlier) => earlier.status === 'needs-tests');
  if (status === 'needs-tests' && mayNeedTests) return accept('needs-tests', implemented(commandsOf(failed), []));
  if (mayBeSiblings(m, lease, feature, failed, evidence.busy))
    return accept('checks-deferred', implemented([], commandsOf(failed)));
  if (onlyLoopFails(feature, failed))
    return accept('iterated', { type: 'iterated', feature: id, reason: failureText(failed) });

  const broke = failed.some(({ command }) => lease.passing.includes(command));
  const reason = workerChecksFail(failed, { broke, sideEffect, mayNeedTests });
  return faulted('checks-failing', reason, signatureOf(failed));
}

/** The last worker to return answers at once for its own check, but not for one that a sibling may have broken. */
function mayBeSiblings(m: Mission, lease: Lease, feature: Feature, failed: CheckResult[], busy: boolean): boolean {
  if (!lease.beside.length) return false;
  if (busy || writersOf(m).length > 1) return true;
  const disputed = new Set(m.features.flatMap(deferredChecks));
  return failed.every(({ command }) => disputed.has(command) || !ownChecks(feature).includes(command));
}

export const onlyLoopFails = ({ spec }: Feature, failed: CheckResult[]): boolean =>
  failed.every(({ command }) => command === spec.loop?.until);
