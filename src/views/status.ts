import { failuresFirst } from '../engine/checks/check-result.ts';
import { resultText } from '../engine/checks/wording.ts';
import { budgetsOf, budgetText, spentBudgets } from '../engine/mission/schedule/budgets.ts';
import { nextStep } from '../engine/mission/schedule/next-step.ts';
import { runOf } from '../engine/mission/state/agents.ts';
import { latestChecks } from '../engine/mission/state/checks.ts';
import { waitsForPerson } from '../engine/mission/state/conversation.ts';
import type { Feature, Status } from '../engine/mission/state/feature.ts';
import { isSettled, routeOf, statusOf } from '../engine/mission/state/feature.ts';
import { isActive, isComplete, phaseOf } from '../engine/mission/state/lifecycle.ts';
import { type Mission, roundOf } from '../engine/mission/state/mission.ts';
import { redact } from '../engine/secrets/redact.ts';
import { duration, lines, oneLine } from '../engine/wording.ts';
import { runningText } from './baseline.ts';
import { holderText, pauseText, progressText, stepText } from './next-line.ts';
import { plain } from './plain.ts';
import { issuesTrend, stateOf } from './state-files.ts';
import { unprovenClause, unprovenLines } from './unproven.ts';
import { dollars, rolesText, usageByFeature, usageByRole, usageText } from './usage.ts';

const FEATURES_SHOWN = 40;
const CHECKS_SHOWN = 10;

export const MARKS: Record<Status, string> = {
  completed: '✓',
  'in-progress': '⟳',
  implemented: '⟳',
  pending: '○',
  failed: '✗',
  skipped: '–',
};

export const elapsedOf = (m: Mission, now: number): number => (m.lifecycle.end?.at ?? now) - m.lifecycle.startedAt;

export function stateText(feature: Feature): string {
  const route = routeOf(feature);
  return route ? `took ${route}` : statusOf(feature);
}

export const featureLine = (feature: Feature): string =>
  `${MARKS[statusOf(feature)]} ${feature.spec.id} (${stateText(feature)}): ${oneLine(feature.spec.description, 80)}`;

/** A long plan shows the stretch where the work is. */
export function featuresInView(m: Mission, count = FEATURES_SHOWN): Feature[] {
  const firstOpen = m.features.findIndex((feature) => !isSettled(feature));
  const start = Math.max(0, Math.min(firstOpen < 0 ? Infinity : firstOpen - 3, m.features.length - count));
  return m.features.slice(start, start + count);
}

export function lastAnswersText(m: Mission): string | undefined {
  const { last } = m.jev;
  if (!last?.ok) return undefined;
  const answers = Object.entries(last.answers).map(([id, answer]) => {
    if (answer.type === 'noul') return `${id} ${answer.noul}`;
    return answer.type === 'score' ? `${id} ${answer.score}/4` : `${id} ${answer.choice}`;
  });
  return answers.join(', ');
}

/** `jevOff` is why this process could not ask Jev. The session's hooks may have a key that a terminal lacks. */
function jevText(m: Mission, jevOff: string | undefined): string {
  const { last, calls } = m.jev;
  if (last && !last.ok && last.cause !== 'not-asked')
    return `its last call failed (${last.cause}: ${oneLine(last.detail, 120)}), so checks alone decided`;
  if (last?.ok && m.settings.jev.mode !== 'off')
    return `on (${m.settings.jev.mode}), ${calls} calls; last answers: ${lastAnswersText(m)}`;
  return jevOff ? `off (${jevOff}); checks alone decide` : `on (${m.settings.jev.mode})`;
}

/** `status` is given for a line about one feature. */
export type StatusLine = { text: string; status?: Status };

export function statusLines(m: Mission, now: number, jevOff: string | undefined): StatusLine[] {
  const usage = usageByFeature(m, now);
  const shown = featuresInView(m);
  const checks = failuresFirst(latestChecks(m).map(({ result }) => result));
  const state = isComplete(m) ? `complete${unprovenClause(m)}` : isActive(m) ? `phase ${phaseOf(m)}` : 'stopped';
  const over = isActive(m) ? spentBudgets(m, now).map(({ key }) => key) : [];
  const { totalUsd } = m.spending;
  const figures = [
    state,
    `round ${roundOf(m)}`,
    duration(elapsedOf(m, now)),
    progressText(m),
    totalUsd && dollars(totalUsd),
  ];
  const head = lines(
    `Mission ${m.id}: ${oneLine(m.task, 200)}`,
    figures.filter(Boolean).join(' · '),
    isComplete(m) && unprovenLines(m),
  );
  const features = shown.map((feature) => ({
    text: plain(`  ${featureLine(feature)}${feature.attempts ? ` [${usageText(usage.get(feature.spec.id))}]` : ''}`),
    status: statusOf(feature),
  }));
  const trend = issuesTrend(m).map(({ total }) => total);
  const used = rolesText(m, now);
  const tail = lines(
    m.features.length > shown.length && `  and ${m.features.length - shown.length} more in .mission/features.json`,
    m.agents.leases.map(
      (lease) => `Running: ${holderText(lease)} (${runOf(m, lease.id)?.model}, ${duration(now - lease.at)})`,
    ),
    checks.slice(0, CHECKS_SHOWN).map((result) => `Check: ${oneLine(redact(resultText(result), []), 160)}`),
    checks.length > CHECKS_SHOWN && `and ${checks.length - CHECKS_SHOWN} more checks`,
    used && `Used: ${used}`,
    trend.length && `Issues by round: ${trend.slice(-20).join(' → ')}`,
    isActive(m) && `Budgets (${m.settings.persistence}): ${budgetsOf(m, now).map(budgetText).join(', ')}`,
    over.length && `Spent: ${over.join(', ')}`,
    `Jev: ${jevText(m, jevOff)}`,
    closingLine(m, now),
  );
  const split = (block: string): StatusLine[] =>
    plain(block)
      .split('\n')
      .map((text) => ({ text }));
  return [...split(head), ...features, ...split(tail)];
}

export const statusText = (m: Mission, now: number, jevOff: string | undefined): string =>
  statusLines(m, now, jevOff)
    .map(({ text }) => text)
    .join('\n');

function closingLine(m: Mission, now: number): string {
  if (isComplete(m)) return 'Read .mission/summary.md, or open .mission/report.html.';
  if (!isActive(m)) return 'Resume it with /enter-mission or `mission run`.';
  if (m.baseline.running) return `Now ${runningText(m)}.`;
  return waitsForPerson(m) ? pauseText(m) : `Next: ${stepText(m, now, true)}`;
}

export function statusData(m: Mission, now: number, jevOff: string | undefined): Record<string, unknown> {
  const usage = usageByFeature(m, now);
  return {
    ...stateOf(m, now),
    elapsedMs: elapsedOf(m, now),
    costUsd: m.spending.totalUsd,
    roles: usageByRole(m, now),
    features: m.features.map((feature) => {
      const { id, description } = feature.spec;
      return { id, description, status: statusOf(feature), ...usage.get(id) };
    }),
    agents: m.agents.leases.map(({ role, features, agent, model }) => ({ role, features, agent, model })),
    checks: latestChecks(m).map(({ result: { command, outcome }, everFailed }) => ({
      command: redact(command, []),
      outcome,
      everFailed,
    })),
    budgets: budgetsOf(m, now),
    jev: jevText(m, jevOff),
    question: m.conversation.questions[0] ?? null,
    next: nextStep(m, now),
  };
}
