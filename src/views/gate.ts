import { passes } from '../engine/checks/check-result.ts';
import { standingChecks } from '../engine/checks/standing.ts';
import { faultsText, resultText } from '../engine/checks/wording.ts';
import { budgetText, spentBudgets } from '../engine/mission/schedule/budgets.ts';
import { latestCheck } from '../engine/mission/state/checks.ts';
import { hasQuestion } from '../engine/mission/state/conversation.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { allChecks, isSettled, statusOf } from '../engine/mission/state/feature.ts';
import { blockersOf, openChildren } from '../engine/mission/state/graph.ts';
import { isActive, isComplete } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { hasPlan } from '../engine/mission/state/mission.ts';
import { union } from '../engine/union.ts';
import { counted, lines, listed, oneLine } from '../engine/wording.ts';
import { holderText, stepText } from './next-line.ts';
import { actionText } from './outcomes.ts';
import { unprovenClause } from './unproven.ts';

const SHOWN = 40;

const capped = (items: string[], noun: string): string[] =>
  items.length > SHOWN ? [...items.slice(0, SHOWN), `And ${counted(items.length - SHOWN, `more ${noun}`)}.`] : items;

function needOf(feature: Feature, blockers: string[]): string {
  const { spec, setback } = feature;
  const status = statusOf(feature);
  if (status === 'in-progress') return 'is with a worker.';
  if (status === 'implemented') return 'needs a validator’s PASS.';
  if (blockers.length) return `waits for ${listed(blockers)}.`;
  if (status === 'failed') return `failed: ${oneLine(setback?.text ?? '', 200)}`;
  return spec.kind === 'work' ? 'needs a worker.' : `is an open ${spec.kind}.`;
}

function checkObstacles(m: Mission, tree: string): string[] {
  const open = m.features.filter((feature) => !isSettled(feature));
  const awaited = open.flatMap(allChecks);
  return union(standingChecks(m), awaited).flatMap((command) => {
    const known = latestCheck(m, command);
    if (!known) return `\`${oneLine(command, 160)}\` has not run yet.`;
    if (passes(known.result)) return [];
    const { failing } = known.result;
    const text = `${resultText(known.result)}${failing.length ? `: ${listed(failing, 3)}` : ''}`;
    return `${oneLine(text, 300)}${known.tree === tree ? '' : ' (files have changed since)'}.`;
  });
}

function obstacles(m: Mission, tree: string, now: number): string[] {
  const children = openChildren(m);
  const open = m.features.filter((feature) => !isSettled(feature));
  const budgets = isActive(m) && open.length ? spentBudgets(m, now).filter(({ hard }) => hard) : [];
  return [
    ...m.conversation.questions.map(({ text }) => `A question waits for you: ${oneLine(text, 300)}`),
    ...budgets.map((budget) => `A budget is spent: ${budgetText(budget)}.`),
    ...(m.baseline.faults.length && !hasQuestion(m)
      ? [faultsText(m.baseline.faults, m.settings.checkTimeoutSeconds)]
      : []),
    ...(hasPlan(m) ? [] : ['There is no plan yet.']),
    ...m.agents.leases.map((lease) => `The ${holderText(lease)} is running.`),
    ...capped(
      open.map((each) => `${each.spec.id} ${needOf(each, blockersOf(m, each, children))}`),
      'feature',
    ),
    ...capped(checkObstacles(m, tree), 'check'),
    ...(hasPlan(m) && !open.length && m.workspace.passTree !== tree
      ? ['No validator has passed the files as they are now.']
      : []),
  ];
}

/** What stands between now and completion, going by the record. */
export function gateText(m: Mission, tree: string, archived: boolean, now: number): string {
  if (isComplete(m)) return `Mission ${m.id} is complete${unprovenClause(m)}.`;
  const found = obstacles(m, tree, now);
  const ended = archived
    ? 'It was archived unfinished.'
    : 'It is stopped. Resume it with /enter-mission or `mission run`.';
  return lines(
    found.length
      ? `Between mission ${m.id} and completion:`
      : `Nothing on record holds mission ${m.id} back. At the next stop every check runs afresh, and must pass.`,
    found.map((obstacle) => `- ${obstacle}`),
    m.gates.last &&
      `Last gate (${m.gates.last.gate}): ${actionText(m.gates.last.outcome)}, by the rule ${m.gates.last.outcome.rule}.`,
    isActive(m) && !archived
      ? found.length &&
          !hasQuestion(m) &&
          `For the orchestrator, next: ${stepText({ ...m, workspace: { ...m.workspace, tree } }, now)}`
      : ended,
  );
}
