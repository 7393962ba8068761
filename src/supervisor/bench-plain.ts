import { randomUUID } from 'node:crypto';
import type { Settings } from '../engine/settings/settings.ts';
import { backOff, type Hosting, runHost } from './host.ts';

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
  const deadline = AbortSignal.timeout(Math.ceil(maxDurationMinutes * 60_000));
  const hosting = { ...outer, signal: AbortSignal.any([outer.signal, deadline]) };
  const base = { session: randomUUID(), model: models.worker, effort: effort.worker, hangMinutes };
  for (let failures = 0; !hosting.signal.aborted; ) {
    const budgetUsd = maxCostUsd === undefined ? undefined : maxCostUsd - hosting.totals.costUsd;
    const resume = failures > 0;
    const ended = await runHost(hosting, { ...base, resume, budgetUsd, prompt: resume ? 'Go on.' : prompt });
    if (deadline.aborted || ended.kind === 'out-of-money') break;
    if (ended.kind === 'fatal') return { outcome: 'configuration', problem: ended.text };
    if (ended.kind !== 'transient') return { outcome: ended.tally.result?.is_error === false ? 'complete' : 'error' };
    failures = await backOff(hosting, ended, failures);
  }
  return { outcome: 'limit' };
}
