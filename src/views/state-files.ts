import { SEVERITIES } from '../engine/gate/replies.ts';
import { type Mission, phaseOf, roundOf } from '../engine/mission/state/mission.ts';
import { holderText, nextText } from './next-line.ts';

const PHASES_KEPT = 1000;

const iso = (at: number | undefined): string | undefined => (at === undefined ? undefined : new Date(at).toISOString());

export type Trend = { round: number; total: number } & Record<Lowercase<(typeof SEVERITIES)[number]>, number>;

export function issuesTrend(m: Mission): Trend[] {
  return m.reports.map(({ issues }, index) => {
    const [low = 0, medium = 0, high = 0, critical = 0] = SEVERITIES.map(
      (level) => issues.filter(({ severity }) => severity === level).length,
    );
    return { round: index + 1, critical, high, medium, low, total: issues.length };
  });
}

export function currentAction(m: Mission, now: number): string {
  if (!m.active) return m.completedAt ? 'complete' : 'stopped';
  if (m.leases.length) return m.leases.map(holderText).join('; ');
  return m.questions.length || m.paused ? 'waiting for the person' : nextText(m, now);
}

export function stateOf(m: Mission, now: number): Record<string, unknown> {
  const phase = phaseOf(m);
  const holder = m.leases.find((lease) => lease.role === phase);
  return {
    id: m.id,
    active: m.active,
    phase,
    task: m.task,
    round: roundOf(m),
    startedAt: iso(m.startedAt),
    persistence: m.settings.persistence,
    currentAction: currentAction(m, now),
    models: m.settings.models,
    plan: m.planFile === undefined ? undefined : { file: m.planFile, version: m.plan?.version },
    phaseLock: { phase, lockedAt: iso(m.phases.at(-1)?.at), lockedBy: holder ? (holder.agent ?? holder.id) : m.owner },
    phaseHistory: m.phases.slice(-PHASES_KEPT).map(({ phase: each, at }) => ({ phase: each, at: iso(at) })),
    issuesTrend: issuesTrend(m),
    completedAt: iso(m.completedAt),
    endedAt: iso(m.endedAt),
  };
}

export function featuresFile(m: Mission): Record<string, unknown> {
  const features = m.features.map(({ spec, status, assignee, handoffs }) => {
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
      status,
      assignee: assignee ?? null,
      handoff: handoff ?? null,
    };
  });
  return { ...m.plan, features };
}
