import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { maskKnown } from '../engine/evidence/redact.ts';
import { undelivered } from '../engine/gate/undelivered.ts';
import { leaseOf } from '../engine/mission/mission.ts';
import { withLock } from '../io/lock.ts';
import { fileSafe } from '../io/markers.ts';
import { runOutsideTree } from '../io/outside-tree.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import { readScratch, writeScratch } from '../io/scratch-file.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import type { Ending } from './handoff-gate.ts';
import type { Reply } from './reply.ts';
import { update } from './transact.ts';

// At its stall timeout the host kills a background agent, its SubagentStop hook and all that descends from the hook.
// So the gate runs in a process outside that tree, and whoever learns that the agent has gone waits for its verdict.

/** An agent's last message, kept until the verdict on it has reached someone. */
type Job = { lease: string; agent: string; ending: Ending; bypass?: boolean; verdict?: Reply };

const folderOf = (site: Site): string => join(site.store, 'gates');
const jobPath = (site: Site, lease: string): string => join(folderOf(site), `${fileSafe(lease)}.json`);

const judge = async (site: Site, { lease, ending, bypass }: Job): Promise<Reply> =>
  (await (await import('./handoff-gate.ts')).judgeAgent({ ...site, bypass }, lease, ending)) ?? {};

/** Whoever comes first runs the gate, and the others wait. One that died leaves it to the next. */
export function verdictOn(site: Site, lease: string): Promise<Reply> {
  const path = jobPath(site, lease);
  return withLock(`${path}.lock`, Infinity, async () => {
    const job = readScratch<Job>(path);
    if (!job || job.verdict) return job?.verdict ?? {};
    const verdict = await judge(site, job).catch((error) => (site.signal?.aborted ? {} : Promise.reject(error)));
    writeScratch(path, { ...job, verdict });
    return verdict;
  });
}

const takeVerdict = (site: Site, lease: string): Promise<Reply> =>
  verdictOn(site, lease).finally(() => rmSync(jobPath(site, lease), { force: true }));

/** `judgeAgent`, for a hook that the host may kill. */
export async function judgeApart(site: Site, lease: string, agent: string, ending: Ending): Promise<Reply> {
  // Only known values are masked here, since masking by shape could break the reply's JSON.
  const message = maskKnown(ending.message, secretsOf(site));
  const job = { lease, agent, ending: { ...ending, message }, bypass: site.bypass };
  if (!writeScratch(jobPath(site, lease), job)) return judge(site, job);
  await runOutsideTree([join(pluginRoot(), 'dist', 'gate.cjs'), site.root, site.store, lease], site.env);
  return takeVerdict(site, lease);
}

/** Waits for the gates of the agents that have gone, and returns their banners. Call it before ending their leases. */
export async function awaitGates(site: Site, isGone: (agent: string) => boolean): Promise<string[]> {
  const folder = folderOf(site);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  const banners: string[] = [];
  for (const { lease, agent } of names.flatMap((name) => readScratch<Job>(join(folder, name)) ?? [])) {
    if (!isGone(agent)) continue;
    const { block, banner } = await takeVerdict(site, lease);
    if (banner) banners.push(banner);
    if (block) await update(site, (m) => undelivered(m, leaseOf(m, lease), block));
  }
  return banners;
}
