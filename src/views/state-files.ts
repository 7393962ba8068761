import { SEVERITIES } from '../engine/gate/replies.ts';
import { waitsForPerson } from '../engine/mission/state/conversation.ts';
import { statusOf } from '../engine/mission/state/feature.ts';
import { isActive, isComplete, ownerOf, phaseOf } from '../engine/mission/state/lifecycle.ts';
import { type Mission, roundOf } from '../engine/mission/state/mission.ts';
import { changedTestsIn } from '../engine/proof/changed-tests.ts';
import { unprovenIn } from '../engine/proof/unproven.ts';
import { holderText, nextText } from './next-line.ts';

const PHASES_KEPT = 1000;

const iso = (at: number | undefined): string | undefined => (at === undefined ? undefined : new Date(at).toISOString());

export type Trend = { round: number; total: number } & Record<Lowercase<(typeof SEVERITIES)[number]>, number>;

export function issuesTrend(m: Mission): Trend[] {
  return m.findings.reports.map(({ issues }, index) => {
    const [low = 0, medium = 0, high = 0, critical = 0] = SEVERITIES.map(
      (level) => issues.filter(({ severity }) => severity === level).length,
    );
    return { round: index + 1, critical, high, medium, low, total: issues.length };
  });
}

export function currentAction(m: Mission, now: number): string {
  if (!isActive(m)) return isComplete(m) ? 'complete' : 'stopped';
  if (m.agents.leases.length) return m.agents.leases.map(holderText).join('; ');
  return waitsForPerson(m) ? 'waiting for the person' : nextText(m, now);
}

export function stateOf(m: Mission, now: number): Record<string, unknown> {
  const phase = phaseOf(m);
  const { end } = m.lifecycle;
  const holder = m.agents.leases.find((lease) => lease.role === phase);
  return {
    id: m.id,
    active: isActive(m),
    phase,
    task: m.task,
    round: roundOf(m),
    startedAt: iso(m.lifecycle.startedAt),
    persistence: m.settings.persistence,
    currentAction: currentAction(m, now),
    models: m.settings.models,
    plan: m.planning.file === undefined ? undefined : { file: m.planning.file, version: m.planning.plan?.version },
    phaseLock: {
      phase,
      lockedAt: iso(m.lifecycle.phases.at(-1)?.at),
      lockedBy: holder ? (holder.agent ?? holder.id) : ownerOf(m),
    },
    phaseHistory: m.lifecycle.phases.slice(-PHASES_KEPT).map(({ phase: each, at }) => ({ phase: each, at: iso(at) })),
    issuesTrend: issuesTrend(m),
    unproven: unprovenIn(m),
    changedTests: changedTestsIn(m),
    completedAt: iso(end?.kind === 'completed' ? end.at : undefined),
    endedAt: iso(end?.kind === 'exited' ? end.at : undefined),
  };
}

export function featuresFile(m: Mission): Record<string, unknown> {
  const features = m.features.map((feature) => {
    const { spec, assignee, handoffs } = feature;
    const last = handoffs.at(-1);
    const handoff = last && {
      summary: last.summary,
      filesChanged: last.filesChanged,
      testsNeeded: last.testsNeeded,
      status: last.status,
    };
    return {
      ...spec,
      kind: spec.kind === 'work' ? undefined : spec.kind,
      status: statusOf(feature),
      assignee: assignee ?? null,
      handoff: handoff ?? null,
    };
  });
  return { ...m.planning.plan, features };
}
