import { setTimeout as sleep } from 'node:timers/promises';
import { roleOfType } from '../../engine/host/agent-type.ts';
import { callerOf } from '../../engine/host/caller.ts';
import { leaseOf } from '../../engine/mission/state/agents.ts';
import { readScratch } from '../../io/files/scratch-file.ts';
import { fileSafe } from '../../io/host/markers.ts';
import { agentFile } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import type { HookCall } from '../hooks/hook-call.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import type { GuardState } from '../store/guard-state.ts';
import { guardStateOf } from './read-guard-state.ts';

const WAIT_MS = 3000;

/**
 * Links an agent to its lease when its first call comes before PostToolUse has. Only the host's own record of the
 * dispatch counts: hooks run in no fixed order, so a guess would swap leases.
 */
export async function bindCaller(project: Project, call: HookCall): Promise<GuardState> {
  const { agent = '', transcript = '' } = call;
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(50)) {
    const id = readScratch<{ toolUseId?: string }>(agentFile(transcript, fileSafe(agent), 'meta.json'))?.toolUseId;
    if (id)
      await update(portsOf(project), (m) => {
        const lease = leaseOf(m, id);
        return lease && !lease.agent && lease.role === roleOfType(call.agentType)
          ? [{ type: 'bound', lease: id, agent, background: false }]
          : [];
      });
    const guardState = await guardStateOf(project);
    const caller = callerOf(guardState, call);
    if (id || caller.kind !== 'other' || !caller.unbound || Date.now() > deadline) return guardState;
  }
}
