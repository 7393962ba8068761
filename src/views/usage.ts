import { AGENT_ROLES } from '../engine/mission/jobs.ts';
import type { Run } from '../engine/mission/state/agents.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { union } from '../engine/union.ts';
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

export const sum = <Item>(items: Item[], amountOf: (item: Item) => number | null | undefined): number =>
  items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);

export type RoleUsage = { role: string; models: string[]; runs: number; ms: number; tokens: number; costUsd: number };

/** The orchestrator's cost is what the agents' leaves of the total, so it includes any helper that it started. */
export function usageByRole({ agents, spending }: Mission, now: number): RoleUsage[] {
  const ofAgents = AGENT_ROLES.map((role) => {
    const runs = agents.runs.filter((run) => run.role === role);
    return {
      role,
      models: union(runs.flatMap(({ model, agent }) => (agent && model) || [])),
      runs: runs.length,
      ms: sum(runs, ({ from, to = now }) => to - from),
      tokens: sum(runs, ({ tokens }) => tokens),
      costUsd: sum(runs, ({ costUsd }) => costUsd),
    };
  });
  const { model, tokens } = spending.orchestrator;
  const agentsUsd = sum(agents.runs, ({ costUsd }) => costUsd);
  // With mods off, `mission run` learns only the whole cost.
  const costUsd = agentsUsd || !agents.runs.length ? Math.max(0, spending.totalUsd - agentsUsd) : 0;
  const own = { role: 'orchestrator', models: model ? [model] : [], runs: 0, ms: 0, tokens, costUsd };
  return [own, ...ofAgents].filter(({ runs, tokens: used }) => runs || used);
}

/** "orchestrator 9,100 tokens ($0.31)", for each role whose tokens are known. */
export const rolesText = (m: Mission, now: number): string =>
  usageByRole(m, now)
    .filter(({ tokens }) => tokens)
    .map(
      ({ role, tokens, costUsd }) =>
        `${role} ${tokens.toLocaleString('en-US')} tokens${costUsd ? ` (${dollars(costUsd)})` : ''}`,
    )
    .join(', ');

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
