import type { HandoffDecision } from '../engine/gate/handoff.ts';
import type { GateOutcome } from '../engine/jev/receipt.ts';
import type { Acceptance, Interruption, RunOutcome } from '../engine/journal/run-outcome.ts';
import { budgetText, spentBudgets } from '../engine/mission/schedule/budgets.ts';
import { engineDispatches, untoldRuns } from '../engine/mission/schedule/by-engine.ts';
import { nextStep } from '../engine/mission/schedule/next-step.ts';
import type { Lease } from '../engine/mission/state/agents.ts';
import { featuresOf, isCompleted, isLeftOut } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { counted, duration, lines, listed, oneLine } from '../engine/wording.ts';
import { stillFailing } from './baseline.ts';
import { holderText, progressText } from './next-line.ts';
import { elapsedOf } from './status.ts';
import { unprovenClause, unprovenLines } from './unproven.ts';

const RUN_OUTCOMES: Record<Acceptance | Interruption, string> = {
  'handed-off': 'handed off',
  'needs-tests': 'needs tests',
  'checks-deferred': 'handed off, checks deferred',
  iterated: 'iterated',
  blocked: 'blocked',
  'wrote-tests': 'wrote tests first',
  pass: 'PASS',
  fail: 'FAIL',
  'pass-set-aside': 'PASS set aside: checks fail beside a worker',
  advised: 'advised',
  planned: 'planned',
  'dispatch-failed': 'dispatch failed',
  'never-started': 'never started',
  'failed-to-run': 'failed to run',
  'no-reply': 'ended with no reply',
  killed: 'was killed',
  'turn-limit': 'reached its turn limit',
  'usage-limit': 'met a usage limit',
  'out-of-money': 'spent its share of maxCostUsd',
  'session-ended': 'its session ended',
  'run-stopped': 'the run stopped',
  'mission-exited': 'mission exited',
  'branch-switched': 'was not judged: the branch was switched',
  'checks-unapproved': 'was not judged: its checks wait for approval',
  'refused-too-late': 'was refused after Claude Code had ended it',
};

/** Follows "The worker on cart: ". */
export function runOutcomeText(outcome: RunOutcome): string {
  if (outcome.kind === 'gave-up') return `failed (${outcome.rule})`;
  return outcome.kind === 'other' ? outcome.text : RUN_OUTCOMES[outcome.kind];
}

/** What a gate did: "give-up, false claim, then debug, noted stuck". */
export function actionText({ action, falseClaim, next, noted = [] }: GateOutcome): string {
  const then = next === 'change-approach' ? 'change approach' : next && `then ${next}`;
  return [action, falseClaim && 'false claim', then, ...noted.map((id) => `noted ${id}`)].filter(Boolean).join(', ');
}

/** The budgets that only warn. */
export const pastBudgets = (m: Mission, now: number): string[] =>
  spentBudgets(m, now).flatMap((budget) =>
    budget.hard || budget.key === 'maxJevCalls' ? [] : `Past ${budgetText(budget)}.`,
  );

/** How the engine judged these leases, which may differ from what their agents said. */
export function newsOf(m: Mission, leases: string[], now: number): string | undefined {
  const runs = m.agents.runs.filter(({ id }) => leases.includes(id));
  const ended = runs.flatMap((run) => (run.outcome ? `The ${holderText(run)}: ${runOutcomeText(run.outcome)}.` : []));
  const notes = [
    m.dispatching.refusal &&
      `Claude Code refused the engine an agent (${oneLine(m.dispatching.refusal, 300)}), so dispatch this one yourself.`,
    [...runs, ...untoldRuns(m)].some(({ outcome }) => outcome?.kind === 'blocked') &&
      'If another worker would be blocked too, change the plan or ask with NEEDS HUMAN.',
    m.conversation.spoke &&
      !engineDispatches(m) &&
      'If the person asked for a pause or stopped the agent, just end your turn.',
  ];
  return [...ended, ...pastBudgets(m, now), ...notes].filter(Boolean).join(' ') || undefined;
}

export function handoffBanner(m: Mission, lease: Lease, decision: HandoffDecision): string {
  const [mark, text] =
    decision.kind === 'sent-back' ? ['↩', `sent back (${decision.rule})`] : ['■', runOutcomeText(decision.outcome)];
  return `${mark} ${holderText(lease)}: ${text} · ${progressText(m)}`;
}

/** `ended` are the processes that the agent left running. */
export const sentBackText = ({ rule, reason }: { rule: string; reason: string }, ended: string[]): string =>
  lines(
    `[MISSION GUARD] sent back (${rule}): ${reason}`,
    ended.length &&
      `The engine ended ${listed(ended)} before the checks. If a check needs that running, it must start it itself.`,
  );

/** Why there is work left at a stop that the orchestrator could not know of. */
export function newWorkText(m: Mission, now: number): string {
  const step = nextStep(m, now);
  const [offer] = step.kind === 'dispatch' ? step.offers : [];
  if (offer?.job === 'revalidate')
    return m.workspace.passTree === m.workspace.tree
      ? 'No validator has answered for the whole task.'
      : 'Files changed after the last PASS.';
  const [setback] = featuresOf(m, offer?.features ?? []).flatMap((feature) => feature.setback ?? []);
  return setback?.cause === 'regression' ? (setback.text.split('\n')[0] ?? '') : '';
}

export function completionText(m: Mission, now: number): string {
  const unproven = unprovenClause(m);
  const old = stillFailing(m).length;
  const left = m.features.filter(isLeftOut).length;
  const done = counted(m.features.filter(isCompleted).length, 'feature');
  const head = `[MISSION] ${unproven ? '!' : '✓'} Complete${unproven}: ${done}${left ? ` (and ${left} that you left out)` : ''} in ${duration(elapsedOf(m, now))}.`;
  const tail = `${old ? `${counted(old, 'test that failed before it still fails', 'tests that failed before it still fail')}. ` : ''}Read .mission/summary.md.`;
  return unproven ? lines(head, unprovenLines(m), tail) : `${head} ${tail}`;
}
