import { randomUUID } from 'node:crypto';
import type { Settings } from '../engine/settings/settings.ts';
import { type Hosting, runHost } from './host.ts';
import { backOff, isPassing } from './waits.ts';

/**
 * Claude Code with no plugin, on the workers' model. It gets a mission's limits of time and money and the same patience
 * with the service, but no restart: stopping early is what is being compared.
 */
export async function runPlain(
  outer: Hosting,
  prompt: string,
  settings: Settings,
): Promise<{ outcome: string; problem?: string }> {
  const { models, effort, hangMinutes, maxCostUsd, maxDurationMinutes } = settings;
  const base = { session: randomUUID(), model: models.worker, effort: effort.worker, hangMinutes };
  let leftMs = maxDurationMinutes * 60_000;
  for (let failures = 0, resume = false; leftMs > 0 && !outer.signal.aborted; resume = true) {
    const from = performance.now();
    const deadline = AbortSignal.timeout(Math.ceil(leftMs));
    const hosting = { ...outer, signal: AbortSignal.any([outer.signal, deadline]) };
    const budgetUsd = maxCostUsd === undefined ? undefined : maxCostUsd - hosting.totals.costUsd;
    const ended = await runHost(hosting, { ...base, resume, budgetUsd, prompt: resume ? 'Go on.' : prompt });
    if (deadline.aborted || ended.kind === 'out-of-money') break;
    if (ended.kind === 'fatal') return { outcome: 'configuration', problem: ended.text };
    if (!isPassing(ended)) return { outcome: ended.tally.result?.is_error === false ? 'complete' : 'error' };
    const waitedMs = outer.totals.waitedMs;
    failures = await backOff(ended.kind === 'limited' ? outer : hosting, ended, failures);
    leftMs -= performance.now() - from - (outer.totals.waitedMs - waitedMs);
  }
  return { outcome: 'limit' };
}
