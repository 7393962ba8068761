import { idsOf, isSettled } from '../state/feature.ts';
import { modeOf } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';

const STEPS_PER_FEATURE = 10;

export type Budget = { key: string; used: number; limit: number; hard: boolean; of?: string };

export function budgetsOf(m: Mission, now: number): Budget[] {
  const { settings } = m;
  const { spent } = m.spending;
  const strict = settings.persistence !== 'relentless';
  const unattended = modeOf(m) !== 'interactive';
  const open = m.features.filter((feature) => !isSettled(feature));
  const rounds = open.reduce((most, feature) => Math.max(most, feature.rounds), 0);
  const [of] = rounds ? idsOf(open.filter((feature) => feature.rounds === rounds)) : [];
  const maxSteps = settings.maxSteps ?? STEPS_PER_FEATURE * Math.max(1, m.features.length);
  // A usage limit stops the clock until the mission next moves, which after a laptop's sleep is long past the reset.
  const minutes = ((m.spending.limit?.until ?? now) - spent.since) / 60_000;
  const budgets: Budget[] = [
    { key: 'maxDurationMinutes', used: minutes, limit: settings.maxDurationMinutes, hard: strict || unattended },
    { key: 'maxRounds', used: rounds, limit: settings.maxRounds, hard: strict, of },
    { key: 'maxSteps', used: spent.steps, limit: maxSteps, hard: true },
    { key: 'maxBlocksPerSession', used: spent.blocks, limit: settings.maxBlocksPerSession, hard: true },
    { key: 'maxJevCalls', used: spent.jevCalls, limit: settings.maxJevCalls, hard: unattended },
  ];
  if (settings.maxCostUsd !== undefined)
    budgets.push({ key: 'maxCostUsd', used: spent.costUsd, limit: settings.maxCostUsd, hard: true });
  return budgets;
}

/** A limit of zero is not spent until something has been used, or no mission with one could start. */
export const spentBudgets = (m: Mission, now: number): Budget[] =>
  budgetsOf(m, now).filter(({ used, limit }) => used > 0 && used >= limit);

export const budgetText = ({ key, used, limit, of }: Budget): string =>
  `${key} ${Number(used.toFixed(key === 'maxCostUsd' ? 4 : 1))}/${limit}${of ? ` (${of})` : ''}`;
