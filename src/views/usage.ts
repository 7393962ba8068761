import type { Run } from '../engine/mission/state/agents.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { counted, duration } from '../engine/wording.ts';

export type FeatureUsage = { models: string[]; tokens: number; ms: number; costUsd: number; attempts: number };

/** What each feature's agents used. A validator's run is shared equally among its features. */
export function usageByFeature(m: Mission, now: number): Map<string, FeatureUsage> {
  const usage = new Map(
    m.features.map(({ spec, attempts }) => [
      spec.id,
      { models: [] as string[], tokens: 0, ms: 0, costUsd: 0, attempts },
    ]),
  );
  for (const run of m.agents.runs) for (const id of run.features) add(usage.get(id), run, now);
  return usage;
}

function add(sum: FeatureUsage | undefined, run: Run, now: number): void {
  if (!sum) return;
  const share = 1 / run.features.length;
  if (run.model && run.agent && !sum.models.includes(run.model)) sum.models.push(run.model);
  sum.tokens += (run.tokens ?? 0) * share;
  sum.costUsd += (run.costUsd ?? 0) * share;
  sum.ms += ((run.to ?? now) - run.from) * share;
}

export const dollars = (amount: number): string => `$${amount.toFixed(amount < 0.1 ? 4 : 2)}`;

export function usageText(usage: FeatureUsage | undefined): string {
  if (!usage?.attempts) return '';
  const { attempts, ms, tokens, costUsd, models } = usage;
  return [
    counted(attempts, 'attempt'),
    duration(ms),
    tokens && counted(Math.round(tokens), 'token'),
    costUsd && dollars(costUsd),
    models.join(' + '),
  ]
    .filter(Boolean)
    .join(', ');
}
