import type { Event, EventOf } from '../../journal/events.ts';
import { evolveAgents, noAgents } from './agents.ts';
import { evolveBaseline, noBaseline } from './baseline.ts';
import { evolveChecks, noChecks } from './checks.ts';
import { evolveContract, noContract } from './contract.ts';
import { evolveConversation, noConversation } from './conversation.ts';
import { evolveDispatching, noDispatching } from './dispatching.ts';
import { evolveFeatures } from './feature-transitions.ts';
import { evolveFindings } from './findings.ts';
import { evolveGaps } from './gaps.ts';
import { evolveGates, noGates } from './gates.ts';
import { evolveJev } from './jev.ts';
import { evolveLifecycle, lifecycleFrom } from './lifecycle.ts';
import type { Mission } from './mission.ts';
import { evolvePlanning } from './planning.ts';
import { evolveSpending, noSpending } from './spending.ts';
import { evolveWorkspace, workspaceAt } from './workspace.ts';

export function begin(
  { id, task, tree, settings, own, owner, hostPid, mode }: EventOf<'started'>,
  at: number,
): Mission {
  return {
    id,
    task,
    settings,
    ownSettings: own,
    lifecycle: lifecycleFrom({ owner, hostPid, mode }, at),
    contract: noContract(),
    planning: {},
    features: [],
    agents: noAgents(),
    dispatching: noDispatching(),
    workspace: workspaceAt(tree),
    baseline: noBaseline(),
    checks: noChecks(),
    findings: { reports: [], flags: [], notes: [] },
    gaps: [],
    conversation: noConversation(),
    spending: noSpending(at),
    gates: noGates(),
    jev: { calls: 0, failures: 0 },
  };
}

/**
 * Applies an event in place: copying a large mission for each of 100,000 events would make replay quadratic.
 * Each reducer changes only its own part. It comes before the parts that it reads, so it sees them as they were;
 * only the checks come after the plan and the baseline, by which their results are judged.
 */
export function evolve(m: Mission, event: Event, at: number): void {
  if (event.type === 'configured') [m.settings, m.ownSettings] = [event.settings, event.own];
  evolveContract(m, event);
  evolvePlanning(m, event);
  evolveSpending(m, event, at);
  evolveGates(m, event);
  evolveFindings(m, event);
  m.gaps = evolveGaps(m, event);
  m.features = evolveFeatures(m, event, at);
  evolveDispatching(m, event);
  evolveAgents(m, event, at);
  evolveBaseline(m, event);
  evolveChecks(m, event, at);
  evolveWorkspace(m, event);
  evolveConversation(m, event, at);
  evolveJev(m, event);
  evolveLifecycle(m, event, at);
}
