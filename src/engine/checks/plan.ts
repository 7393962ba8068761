import { milestoneEndedSince, milestoneOf } from '../contract/milestones.ts';
import type { CheckGroup } from '../mission/jobs.ts';
import { JOBS } from '../mission/jobs.ts';
import type { Lease } from '../mission/state/agents.ts';
import { hasBegun, writersOf } from '../mission/state/agents.ts';
import { latestCheck } from '../mission/state/checks.ts';
import type { Feature } from '../mission/state/feature.ts';
import { allChecks, deferredChecks, featuresOf, isSettled, ownChecks } from '../mission/state/feature.ts';
import { familyOf, lineageOf } from '../mission/state/graph.ts';
import type { Mission } from '../mission/state/mission.ts';
import { hasPlan, wideChecks } from '../mission/state/mission.ts';
import { union } from '../union.ts';
import type { CheckResult } from './check-result.ts';
import { passes } from './check-result.ts';
import { brokenByOthers } from './regressions.ts';
import { needsWork, standingChecks } from './standing.ts';
import { touchedFeatures } from './touched.ts';

/** Every moment at which the engine runs checks. */
export type Occasion =
  /** A plan has been accepted. */
  | { kind: 'baseline' }
  /** Before an agent starts, to learn what it must not break. */
  | { kind: 'dispatch'; features: string[] }
  /** `changed` are the paths that differ from the agent's dispatch. */
  | { kind: 'handoff'; lease: Lease; changed: string[] }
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
  /** A test that fails is no agent's doing. */
  baseline?: boolean;
};

type Handoff = Extract<Occasion, { kind: 'handoff' }>;

/** A project-wide check that took longer is slow: it runs when a milestone ends, or after so many features that have none. */
const QUICK_MS = 10_000;
const FEATURES_BETWEEN_SLOW_RUNS = 8;

export const NO_CHECKS: CheckPlan = { commands: [], reuse: 'none', reopens: false };

/** The one place that chooses which checks run. */
export function planChecks(m: Mission, occasion: Occasion): CheckPlan {
  const atGate = (commands: string[][]): CheckPlan => ({
    commands: union(...commands),
    reuse: 'passes',
    reopens: false,
  });
  switch (occasion.kind) {
    case 'baseline':
      return {
        commands: hasBegun(m) ? [] : wideChecks(m).filter((command) => lacksBaseline(m, command)),
        reuse: 'none',
        reopens: false,
        baseline: true,
      };
    case 'dispatch': {
      // Beside running agents the tree is half written, so only the feature's own check is tried, to see it fail.
      const quiet = !writersOf(m).length;
      const commands = union(featuresOf(m, occasion.features).flatMap(ownChecks), quiet ? dueChecks(m) : []);
      return { commands, reuse: 'any', reopens: quiet };
    }
    case 'handoff':
      return atGate(JOBS[occasion.lease.job].checks.map((group) => GROUPS[group](m, occasion)));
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

export const isQuick = (m: Mission, command: string): boolean => (latestCheck(m, command)?.result.ms ?? 0) <= QUICK_MS;

/** One that ran out of time runs again only under a higher limit. */
function lacksBaseline(m: Mission, command: string): boolean {
  if (m.baseline.faults.some((fault) => fault.command === command)) return false;
  const known = latestCheck(m, command);
  if (known?.result.outcome === 'timeout') return known.result.ms < m.settings.checkTimeoutSeconds * 1000;
  return !known;
}

/** What runs between agents. Nobody knows what a change from outside may have broken, so then every feature's check does. */
function dueChecks(m: Mission): string[] {
  const isSlowRunDue = (lastRun = 0): boolean =>
    milestoneEndedSince(m, lastRun) ||
    m.features.filter((each) => (each.completedAt ?? 0) > lastRun && !milestoneOf(m, each)).length >=
      FEATURES_BETWEEN_SLOW_RUNS;
  const wide = wideChecks(m);
  return standingChecks(m).filter((command) =>
    wide.includes(command)
      ? isQuick(m, command) || isSlowRunDue(latestCheck(m, command)?.at)
      : m.workspace.unseen.length > 0,
  );
}

const GROUPS: Record<CheckGroup, (m: Mission, handoff: Handoff) => string[]> = {
  features: (m, { lease }) => featuresOf(m, lease.features).flatMap(allChecks),
  closing: (m, { lease }) => closingChecks(m, featuresOf(m, lease.features)),
  'at-risk': checksAtRisk,
};

/** Of the checks that passed at its dispatch, those that this agent is likeliest to have broken, or was seen to. */
function checksAtRisk(m: Mission, { lease, changed }: Handoff): string[] {
  const passing = new Set(lease.passing);
  const chosen = new Set([...quickChecks(m), ...touchedFeatures(m, lease, changed).flatMap(ownChecks)]);
  const isFailing = (command: string): boolean => {
    const known = latestCheck(m, command);
    return known !== undefined && !passes(known.result);
  };
  const others = brokenByOthers(m, lease);
  return standingChecks(m).filter(
    (command) => passing.has(command) && !others.has(command) && (chosen.has(command) || isFailing(command)),
  );
}

const quickChecks = (m: Mission): string[] => wideChecks(m).filter((command) => isQuick(m, command));

/** The quick checks of the mission, and the checks of includes, in which these features are the last open ones. */
function closingChecks(m: Mission, features: Feature[]): string[] {
  const closes = (scope: Feature[]): boolean =>
    scope.every((each) => isSettled(each) || each.spec.kind === 'group' || features.includes(each));
  const groups = features.flatMap((feature) => lineageOf(m, feature)).filter(({ spec }) => spec.kind === 'group');
  const closing = groups.filter((group) => closes(familyOf(m, group.spec.id)));
  return union(closing.flatMap(ownChecks), closes(m.features) ? quickChecks(m) : []);
}

/** The known result, if the plan lets it stand in for a run. */
export const reusable = ({ reuse }: CheckPlan, known: CheckResult | undefined): CheckResult | undefined =>
  reuse === 'any' || (reuse === 'passes' && known && passes(known)) ? known : undefined;
