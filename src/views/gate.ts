import { outcomeText, ownChecks, standingChecks } from '../engine/checks/results.ts';
import { budgetText, spentBudgets } from '../engine/mission/schedule/budgets.ts';
import { blockersOf, openChildren } from '../engine/mission/schedule/graph.ts';
import { checkOf, type Feature, isSettled, type Mission, union } from '../engine/mission/state/mission.ts';
import { counted, lines, listed, oneLine } from '../engine/wording.ts';
import { holderText, nextText } from './next-line.ts';

const SHOWN = 40;

const capped = (items: string[], noun: string): string[] =>
  items.length > SHOWN ? [...items.slice(0, SHOWN), `And ${counted(items.length - SHOWN, `more ${noun}`)}.`] : items;

function needOf({ spec, status, findings }: Feature, blockers: string[]): string {
  if (status === 'in-progress') return 'is with a worker.';
  if (status === 'implemented') return 'needs a validator’s PASS.';
  if (blockers.length) return `waits for ${listed(blockers)}.`;
  if (status === 'failed') return `failed: ${oneLine(findings ?? '', 200)}`;
  return spec.kind === 'work' ? 'needs a worker.' : `is an open ${spec.kind}.`;
}

function checkObstacles(m: Mission, tree: string): string[] {
  const open = m.features.filter((feature) => !isSettled(feature));
  const awaited = open.flatMap((feature) => [...ownChecks(feature), ...feature.owed]);
  return union(standingChecks(m), awaited).flatMap((command) => {
    const known = checkOf(m, command);
    if (!known) return `\`${oneLine(command, 160)}\` has not run yet.`;
    if (known.result.outcome === 'pass') return [];
    const { failing } = known.result;
    const text = `${outcomeText(known.result)}${failing.length ? `: ${listed(failing, 3)}` : ''}`;
    return `${oneLine(text, 300)}${known.tree === tree ? '' : ' (files have changed since)'}.`;
  });
}

function obstacles(m: Mission, tree: string, now: number): string[] {
  const children = openChildren(m);
  const open = m.features.filter((feature) => !isSettled(feature));
  const budgets = m.active && open.length ? spentBudgets(m, now).filter(({ hard }) => hard) : [];
  return [
    ...m.questions.map(({ text }) => `A question waits for you: ${oneLine(text, 300)}`),
    ...budgets.map((budget) => `A budget is spent: ${budgetText(budget)}.`),
    ...(m.plan ? [] : ['There is no plan yet.']),
    ...m.leases.map((lease) => `The ${holderText(lease)} is running.`),
    ...capped(
      open.map((each) => `${each.spec.id} ${needOf(each, blockersOf(m, each, children))}`),
      'feature',
    ),
    ...capped(checkObstacles(m, tree), 'check'),
    ...(m.plan && !open.length && m.passTree !== tree ? ['No validator has passed the files as they are now.'] : []),
  ];
}

/** What stands between now and completion, going by the record. */
export function gateText(m: Mission, tree: string, archived: boolean, now: number): string {
  if (m.completedAt) return `Mission ${m.id} is complete.`;
  const found = obstacles(m, tree, now);
  const ended = archived
    ? 'It was archived unfinished.'
    : 'It is stopped. Resume it with /enter-mission or `mission run`.';
  return lines(
    found.length
      ? `Between mission ${m.id} and completion:`
      : `Nothing on record holds mission ${m.id} back. At the next stop every check runs afresh, and must pass.`,
    found.map((obstacle) => `- ${obstacle}`),
    m.lastGate && `Last gate (${m.lastGate.gate}): ${m.lastGate.action}, by the rule ${m.lastGate.rule}.`,
    m.active && !archived
      ? found.length &&
          !m.questions.length &&
          `For the orchestrator, ${nextText({ ...m, tree }, now).replace('Next', 'next')}`
      : ended,
  );
}
