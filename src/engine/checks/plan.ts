import type { CheckGroup } from '../mission/jobs.ts';
import { JOBS } from '../mission/jobs.ts';
import type { Lease } from '../mission/state/agents.ts';
import { writersOf } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { allChecks, deferredChecks, featuresOf, isSettled, ownChecks } from '../mission/state/feature.ts';
import { familyOf, lineageOf } from '../mission/state/graph.ts';
import type { Mission } from '../mission/state/mission.ts';
import { hasPlan, wideChecks } from '../mission/state/mission.ts';
import { union } from '../union.ts';
import type { CheckResult } from './check-result.ts';
import { needsWork, standingChecks } from './standing.ts';

/** Every moment at which the engine runs checks. */
export type Occasion =
  /** Before an agent starts, to learn what it must not break. */
  | { kind: 'dispatch'; features: string[] }
  | { kind: 'handoff'; lease: Lease }
  /** The last of several workers has returned. */
  | { kind: 'recheck'; features: string[] }
  /** Someone ticks off an entry of the host's task list that names these features. */
  | { kind: 'task'; features: string[] }
  /** The orchestrator ends its turn while the mission cannot complete. */
  | { kind: 'stop' }
  | { kind: 'completion' };

export type CheckPlan = {
  commands: string[];
  /** Which known results for the same tree spare a run. A gate reuses only passes: no agent is refused on an old failure. */
  reuse: 'any' | 'passes' | 'none';
  /** A failure reopens the finished feature that it belongs to. */
  reopens: boolean;
};

export const NO_CHECKS: CheckPlan = { commands: [], reuse: 'none', reopens: false };

/** The one place that chooses which checks run. */
export function planChecks(m: Mission, occasion: Occasion): CheckPlan {
  const atGate = (commands: string[][]): CheckPlan => ({
    commands: union(...commands),
    reuse: 'passes',
    reopens: false,
  });
  switch (occasion.kind) {
    case 'dispatch': {
      // Beside running agents the tree is half written, so only the feature's own check is tried, to see it fail.
      const quiet = !writersOf(m).length;
      const commands = union(featuresOf(m, occasion.features).flatMap(ownChecks), quiet ? standingChecks(m) : []);
      return { commands, reuse: 'any', reopens: quiet };
    }
    case 'handoff':
      return atGate(JOBS[occasion.lease.job].checks.map((group) => GROUPS[group](m, occasion.lease)));
    case 'recheck':
      return atGate(featuresOf(m, occasion.features).map(deferredChecks));
    case 'task':
      return atGate(featuresOf(m, occasion.features).map(ownChecks));
    case 'stop': {
      const workRemains = !hasPlan(m) || m.agents.leases.length > 0 || m.features.some(needsWork);
      return workRemains ? NO_CHECKS : { commands: standingChecks(m), reuse: 'passes', reopens: true };
    }
    case 'completion':
      return { commands: standingChecks(m), reuse: 'none', reopens: true };
  }
}

const GROUPS: Record<CheckGroup, (m: Mission, lease: Lease) => string[]> = {
  features: (m, lease) => featuresOf(m, lease.features).flatMap(allChecks),
  closing: (m, lease) => closingChecks(m, featuresOf(m, lease.features)),
  'passed-at-dispatch': (m, lease) => {
    const passing = new Set(lease.passing);
    return standingChecks(m).filter((command) => passing.has(command));
  },
};

/** The checks of the mission and of includes in which these features are the last open ones. */
function closingChecks(m: Mission, features: Feature[]): string[] {
  const closes = (scope: Feature[]): boolean =>
    scope.every((each) => isSettled(each) || each.spec.kind === 'group' || features.includes(each));
  const groups = features.flatMap((feature) => lineageOf(m, feature)).filter(({ spec }) => spec.kind === 'group');
  const closing = groups.filter((group) => closes(familyOf(m, group.spec.id)));
  return union(closing.flatMap(ownChecks), closes(m.features) ? wideChecks(m) : []);
}

/** The known result, if the plan lets it stand in for a run. */
export const reusable = ({ reuse }: CheckPlan, known: CheckResult | undefined): CheckResult | undefined =>
  reuse === 'any' || (reuse === 'passes' && known?.outcome === 'pass') ? known : undefined;
