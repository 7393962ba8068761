import { startsProduct } from '../../engine/contract/product-use.ts';
import type { ProcessWithCommand } from '../../engine/host/process-family.ts';
import { type Member, stillLiving, withDescendants } from '../../engine/host/process-family.ts';
import type { Lease } from '../../engine/mission/state/agents.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import { modeOf, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { listed, oneLine } from '../../engine/wording.ts';
import { update } from '../mission/transact.ts';
import type { Ports, ProcessNote } from '../ports.ts';

// A server that an agent leaves running takes the next one's port, and can answer a check with old code.

const noteOf = (ports: Ports): ProcessNote => ports.notes.processes.read() ?? { named: [] };

/** The processes that are new since `known`, less those that another of them started. */
function newSince(known: Member[], running: ProcessWithCommand[]): ProcessWithCommand[] {
  const roots = stillLiving(known, running).map(({ pid }) => pid);
  const old = new Set(withDescendants(roots, running).map(({ pid }) => pid));
  const pids = new Set(running.map(({ pid }) => pid));
  return running.filter(({ pid, parent }) => !old.has(pid) && !pids.has(parent));
}

/**
 * Gives what it ended. The host marks the person's own `!` commands as it does an agent's, and a side effect may be meant to stay up. So
 * where either is possible a leftover is only named, unless it is the product, which validators are told to start.
 */
async function clearUp(ports: Ports, m: Mission, session: string): Promise<string[]> {
  const note = noteOf(ports);
  if (!note.before) return [];
  const left = newSince([...note.before, ...note.named], await ports.processes.startedBy(session));
  if (!left.length) return [];
  const recent = m.agents.runs.slice(-m.settings.maxParallel).filter(({ role }) => role === 'worker');
  const mayStay =
    ports.host.attended ||
    featuresOf(
      m,
      recent.flatMap(({ features }) => features),
    ).some(({ spec }) => spec.sideEffect);
  const start = m.agents.runs.at(-1)?.role === 'validator' ? m.planning.plan?.start : undefined;
  const found = left.map(({ pid, born, command }) => {
    // The host wraps a background command in a long preamble.
    const typed = /\beval '(.*)'/s.exec(command)?.[1] ?? command;
    const text = `process ${pid} (${oneLine(redact(typed, ports.secrets.all()), 100)})`;
    return { pid, born, text, stays: mayStay && !(start && startsProduct(typed, start)) };
  });
  const ended = found.filter(({ stays }) => !stays);
  await Promise.all(ended.map(({ pid }) => ports.processes.kill(pid)));
  const named = found.flatMap(({ stays, ...process }) => (stays ? process : []));
  if (named.length) {
    ports.notes.processes.write({ ...note, named: [...note.named, ...named] });
    const text = `Started while an agent worked, and left running: ${listed(named.map(({ text }) => text))}.`;
    await update(ports, () => [{ type: 'alerted', text }]);
  }
  return ended.map(({ text }) => text);
}

/** Before a gate's checks. Beside other agents of the same session, nobody can say whose a process is. */
export async function endLeftovers(ports: Ports, m: Mission, { agent }: Lease): Promise<string[]> {
  if (modeOf(m) === 'direct' && agent) return clearUp(ports, m, agent);
  return m.agents.leases.length === 1 ? clearUp(ports, m, ownerOf(m)) : [];
}

/** What the orchestrator starts from here on is its own. */
export function settleLeftovers(ports: Ports): void {
  ports.notes.processes.write({ named: noteOf(ports).named });
}

/** Clears up after agents that never reached their gate, and gives the leftovers that the next agent should know of. */
export async function leftoversAtDispatch(ports: Ports, m: Mission): Promise<string[]> {
  if (!m.agents.leases.length) {
    await clearUp(ports, m, ownerOf(m));
    const before = (await ports.processes.startedBy(ownerOf(m))).map(({ pid, born }) => ({ pid, born }));
    ports.notes.processes.write({ ...noteOf(ports), before });
  }
  const { named } = noteOf(ports);
  return named.length ? stillLiving(named, await ports.processes.living()).map(({ text }) => text) : [];
}
