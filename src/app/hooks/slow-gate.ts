import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { undelivered } from '../../engine/gate/undelivered.ts';
import { leaseOf } from '../../engine/mission/state/agents.ts';
import { maskKnown } from '../../engine/secrets/redact.ts';
import { withLock } from '../../io/files/lock.ts';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { fileSafe } from '../../io/host/markers.ts';
import { pluginRoot } from '../../io/plugin-root.ts';
import { runOutsideTree } from '../../io/process/outside-tree.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import type { LastMessage } from '../jev/consult.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';

// At its stall timeout the host kills a background agent, its SubagentStop hook and all that descends from the hook.
// So the gate runs in a process outside that tree, and whoever learns that the agent has gone waits for its verdict.

/** An agent's last message, kept until the verdict on it has reached someone. */
type PendingGate = { lease: string; agent: string; ending: LastMessage; bypass?: boolean; verdict?: Reply };

const folderOf = (project: Project): string => join(project.store, 'gates');
const pendingPath = (project: Project, lease: string): string => join(folderOf(project), `${fileSafe(lease)}.json`);

const judge = async (project: Project, { lease, ending, bypass }: PendingGate): Promise<Reply> =>
  (await (await import('../gates/handoff.ts')).judgeAgent(portsOf({ ...project, bypass }), lease, ending)) ?? {};

/** Whoever comes first runs the gate, and the others wait. One that died leaves it to the next. */
export function verdictOn(project: Project, lease: string): Promise<Reply> {
  const path = pendingPath(project, lease);
  return withLock(`${path}.lock`, Infinity, async () => {
    const pending = readScratch<PendingGate>(path);
    if (!pending || pending.verdict) return pending?.verdict ?? {};
    const verdict = await judge(project, pending).catch((error) =>
      project.signal?.aborted ? {} : Promise.reject(error),
    );
    writeScratch(path, { ...pending, verdict });
    return verdict;
  });
}

const takeVerdict = (project: Project, lease: string): Promise<Reply> =>
  verdictOn(project, lease).finally(() => rmSync(pendingPath(project, lease), { force: true }));

/** `judgeAgent`, for a hook that the host may kill. */
export async function judgeApart(project: Project, lease: string, agent: string, ending: LastMessage): Promise<Reply> {
  // Only known values are masked here, since masking by shape could break the reply's JSON.
  const message = maskKnown(ending.message, secretsOf(project));
  const pending = { lease, agent, ending: { ...ending, message }, bypass: project.bypass };
  if (!writeScratch(pendingPath(project, lease), pending)) return judge(project, pending);
  await runOutsideTree([join(pluginRoot(), 'dist', 'gate.cjs'), project.root, project.store, lease], project.env);
  return takeVerdict(project, lease);
}

/** Waits for the gates of the agents that have gone, and returns their banners. Call it before ending their leases. */
export async function awaitGates(project: Project, isGone: (agent: string) => boolean): Promise<string[]> {
  const folder = folderOf(project);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  const banners: string[] = [];
  for (const { lease, agent } of names.flatMap((name) => readScratch<PendingGate>(join(folder, name)) ?? [])) {
    if (!isGone(agent)) continue;
    const { block, banner } = await takeVerdict(project, lease);
    if (banner) banners.push(banner);
    if (block) await update(portsOf(project), (m) => undelivered(m, leaseOf(m, lease), block));
  }
  return banners;
}
