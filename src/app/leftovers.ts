import { join } from 'node:path';
import { redact } from '../engine/evidence/redact.ts';
import { featuresOf, type Lease, type Mission } from '../engine/mission/mission.ts';
import { listed, oneLine } from '../engine/wording.ts';
import { familyOf, type Member, stillLiving } from '../io/process-family.ts';
import { killTree, processTable } from '../io/process-tree.ts';
import { readScratch, writeScratch } from '../io/scratch-file.ts';
import { secretsOf } from '../io/secrets.ts';
import { type ShellProcess, shellProcesses } from '../io/session-processes.ts';
import type { Site } from '../io/site.ts';
import { memoFolder } from './memo.ts';
import { update } from './transact.ts';

// A server that an agent leaves running takes the next one's port, and can answer a check with old code.

type Ledger = {
  /** What ran before the present agents began. Absent once they have been cleared up after. */
  before?: Member[];
  /** Leftovers that were named and not ended. */
  named: (Member & { text: string })[];
};

const ledgerPath = (site: Site): string => join(memoFolder(site), 'processes');
const ledgerOf = (site: Site): Ledger => readScratch(ledgerPath(site)) ?? { named: [] };

/** The processes that are new since `known`, less those that another of them started. */
function newSince(known: Member[], running: ShellProcess[]): ShellProcess[] {
  const roots = stillLiving(known, running).map(({ pid }) => pid);
  const old = new Set(familyOf(roots, running).map(({ pid }) => pid));
  const pids = new Set(running.map(({ pid }) => pid));
  return running.filter(({ pid, parent }) => !old.has(pid) && !pids.has(parent));
}

/**
 * Gives what it ended. The host marks the person's own `!` commands as it does an agent's, and a side effect may be meant to stay up. So
 * where either is possible a leftover is only named.
 */
async function clearUp(site: Site, m: Mission, session: string): Promise<string[]> {
  const ledger = ledgerOf(site);
  if (!ledger.before) return [];
  const left = newSince([...ledger.before, ...ledger.named], await shellProcesses(session));
  if (!left.length) return [];
  const recent = m.runs.slice(-m.settings.maxParallel).filter(({ role }) => role === 'worker');
  const mayStay =
    site.env.CLAUDE_CODE_SESSION_ATTENDED === '1' ||
    featuresOf(
      m,
      recent.flatMap(({ features }) => features),
    ).some(({ spec }) => spec.sideEffect);
  const named = left.map(({ pid, born, command }) => {
    // The host wraps a background command in a long preamble.
    const typed = /\beval '(.*)'/s.exec(command)?.[1] ?? command;
    return { pid, born, text: `process ${pid} (${oneLine(redact(typed, secretsOf(site)), 100)})` };
  });
  const texts = named.map(({ text }) => text);
  if (!mayStay) {
    await Promise.all(left.map(({ pid }) => killTree(pid)));
    return texts;
  }
  writeScratch(ledgerPath(site), { ...ledger, named: [...ledger.named, ...named] });
  const text = `Started while an agent worked, and left running: ${listed(texts)}.`;
  await update(site, () => [{ type: 'alerted', text }]);
  return [];
}

/** Before a gate's checks. Beside other agents of the same session, nobody can say whose a process is. */
export async function endLeftovers(site: Site, m: Mission, { agent }: Lease): Promise<string[]> {
  if (m.mode === 'direct' && agent) return clearUp(site, m, agent);
  return m.leases.length === 1 ? clearUp(site, m, m.owner) : [];
}

/** What the orchestrator starts from here on is its own. */
export function settleLeftovers(site: Site): void {
  writeScratch(ledgerPath(site), { named: ledgerOf(site).named });
}

/** Clears up after agents that never reached their gate, and gives the leftovers that the next agent should know of. */
export async function leftoversAtDispatch(site: Site, m: Mission): Promise<string[]> {
  if (!m.leases.length) {
    await clearUp(site, m, m.owner);
    const before = (await shellProcesses(m.owner)).map(({ pid, born }) => ({ pid, born }));
    writeScratch(ledgerPath(site), { ...ledgerOf(site), before });
  }
  const { named } = ledgerOf(site);
  return named.length ? stillLiving(named, await processTable()).map(({ text }) => text) : [];
}
