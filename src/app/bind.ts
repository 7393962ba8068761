import { setTimeout as sleep } from 'node:timers/promises';
import { roleOfType } from '../engine/mission/agent-type.ts';
import { callerOf } from '../engine/mission/caller.ts';
import { leaseOf } from '../engine/mission/mission.ts';
import { fileSafe } from '../io/markers.ts';
import { readScratch } from '../io/scratch-file.ts';
import type { Site } from '../io/site.ts';
import { agentFile } from '../io/transcript.ts';
import type { HookCall } from './hook-call.ts';
import { update } from './transact.ts';
import { type Watch, watchOf } from './watch.ts';

const WAIT_MS = 3000;

/**
 * Links an agent to its lease when its first call comes before PostToolUse has. Only the host's own record of the
 * dispatch counts: hooks run in no fixed order, so a guess would swap leases.
 */
export async function bindCaller(site: Site, call: HookCall): Promise<Watch> {
  const { agent = '', transcript = '' } = call;
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(50)) {
    const id = readScratch<{ toolUseId?: string }>(agentFile(transcript, fileSafe(agent), 'meta.json'))?.toolUseId;
    if (id)
      await update(site, (m) => {
        const lease = leaseOf(m, id);
        return lease && !lease.agent && lease.role === roleOfType(call.agentType)
          ? [{ type: 'bound', lease: id, agent, background: false }]
          : [];
      });
    const watch = await watchOf(site);
    const caller = callerOf(watch, call);
    if (id || caller.kind !== 'other' || !caller.unbound || Date.now() > deadline) return watch;
  }
}
