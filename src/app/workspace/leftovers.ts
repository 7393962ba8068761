import { join } from 'node:path';
import { featuresOf, type Lease, type Mission } from '../../engine/mission/state/mission.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { listed, oneLine } from '../../engine/wording.ts';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { familyOf, type Member, stillLiving } from '../../io/process/family.ts';
import { type ShellProcess, shellProcesses } from '../../io/process/session-processes.ts';
import { killTree, processTable } from '../../io/process/tree.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { update } from '../mission/transact.ts';
import { memoFolder } from '../session/memo.ts';

// A server that an agent leaves running takes the next one's port, and can answer a check with old code.

type Ledger = {
  /** What ran before the present agents began. Absent once they have been cleared up after. */
  before?: Member[];
  /** Leftovers that were named and not ended. */
  named: (Member & { text: string })[];
};

const ledgerPath = (project: Project): string => join(memoFolder(project), 'processes');
const ledgerOf = (project: Project): Ledger => readScratch(ledgerPath(project)) ?? { named: [] };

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
async function clearUp(project: Project, m: Mission, session: string): Promise<string[]> {
  const ledger = ledgerOf(project);
  if (!ledger.before) return [];
  const left = newSince([...ledger.before, ...ledger.named], await shellProcesses(session));
  if (!left.length) return [];
  const recent = m.runs.slice(-m.settings.maxParallel).filter(({ role }) => role === 'worker');
  const mayStay =
    project.env.CLAUDE_CODE_SESSION_ATTENDED === '1' ||
    featuresOf(
      m,
      recent.flatMap(({ features }) => features),
    ).some(({ spec }) => spec.sideEffect);
  const named = left.map(({ pid, born, command }) => {
    // The host wraps a background command in a long preamble.
    const typed = /\beval '(.*)'/s.exec(command)?.[1] ?? command;
    return { pid, born, text: `process ${pid} (${oneLine(redact(typed, secretsOf(project)), 100)})` };
  });
  const texts = named.map(({ text }) => text);
  if (!mayStay) {
    await Promise.all(left.map(({ pid }) => killTree(pid)));
    return texts;
  }
  writeScratch(ledgerPath(project), { ...ledger, named: [...ledger.named, ...named] });
  const text = `Started while an agent worked, and left running: ${listed(texts)}.`;
  await update(project, () => [{ type: 'alerted', text }]);
  return [];
}

/** Before a gate's checks. Beside other agents of the same session, nobody can say whose a process is. */
export async function endLeftovers(project: Project, m: Mission, { agent }: Lease): Promise<string[]> {
  if (m.mode === 'direct' && agent) return clearUp(project, m, agent);
  return m.leases.length === 1 ? clearUp(project, m, m.owner) : [];
}

/** What the orchestrator starts from here on is its own. */
export function settleLeftovers(project: Project): void {
  writeScratch(ledgerPath(project), { named: ledgerOf(project).named });
}

/** Clears up after agents that never reached their gate, and gives the leftovers that the next agent should know of. */
export async function leftoversAtDispatch(project: Project, m: Mission): Promise<string[]> {
  if (!m.leases.length) {
    await clearUp(project, m, m.owner);
    const before = (await shellProcesses(m.owner)).map(({ pid, born }) => ({ pid, born }));
    writeScratch(ledgerPath(project), { ...ledgerOf(project), before });
  }
  const { named } = ledgerOf(project);
  return named.length ? stillLiving(named, await processTable()).map(({ text }) => text) : [];
}
