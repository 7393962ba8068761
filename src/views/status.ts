import { outcomeText } from '../engine/checks/results.ts';
import { budgetsOf, budgetText, spentBudgets } from '../engine/mission/schedule/budgets.ts';
import { nextStep } from '../engine/mission/schedule/next-step.ts';
import {
  type Feature,
  isSettled,
  type Mission,
  phaseOf,
  roundOf,
  type Status,
} from '../engine/mission/state/mission.ts';
import { redact } from '../engine/secrets/redact.ts';
import { duration, lines, oneLine } from '../engine/wording.ts';
import { holderText, nextText, pauseText, progressText } from './next-line.ts';
import { plain } from './plain.ts';
import { issuesTrend, stateOf } from './state-files.ts';
import { dollars, usageByFeature, usageText } from './usage.ts';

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

export const elapsedOf = (m: Mission, now: number): number => (m.completedAt ?? m.endedAt ?? now) - m.startedAt;

export const featureLine = ({ spec, status, route }: Feature): string =>
  `${MARKS[status]} ${spec.id} (${route ? `took ${route}` : status}): ${oneLine(spec.description, 80)}`;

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

export function statusText(m: Mission, now: number, jevOff: string | undefined): string {
  const usage = usageByFeature(m, now);
  const shown = featuresInView(m);
  const checks = Object.values(m.checks).sort(
    (a, b) => Number(a.result.outcome === 'pass') - Number(b.result.outcome === 'pass'),
  );
  const state = m.completedAt ? 'complete' : m.active ? `phase ${phaseOf(m)}` : 'stopped';
  const over = m.active ? spentBudgets(m, now).map(({ key }) => key) : [];
  const modelOf = (id: string): string | undefined => m.runs.findLast((run) => run.id === id)?.model;
  return plain(
    lines(
      `Mission ${m.id}: ${oneLine(m.task, 200)}`,
      [state, `round ${roundOf(m)}`, duration(elapsedOf(m, now)), progressText(m), m.costUsd && dollars(m.costUsd)]
        .filter(Boolean)
        .join(' · '),
      shown.map(
        (feature) =>
          `  ${featureLine(feature)}${feature.attempts ? ` [${usageText(usage.get(feature.spec.id))}]` : ''}`,
      ),
      m.features.length > shown.length && `  and ${m.features.length - shown.length} more in .mission/features.json`,
      m.leases.map((lease) => `Running: ${holderText(lease)} (${modelOf(lease.id)}, ${duration(now - lease.at)})`),
      checks.slice(0, CHECKS_SHOWN).map(({ result }) => `Check: ${oneLine(redact(outcomeText(result), []), 160)}`),
      checks.length > CHECKS_SHOWN && `and ${checks.length - CHECKS_SHOWN} more checks`,
      m.reports.length &&
        `Issues by round: ${issuesTrend(m)
          .slice(-20)
          .map(({ total }) => total)
          .join(' → ')}`,
      m.active && `Budgets (${m.settings.persistence}): ${budgetsOf(m, now).map(budgetText).join(', ')}`,
      over.length && `Spent: ${over.join(', ')}`,
      `Jev: ${jevText(m, jevOff)}`,
      closingLine(m, now),
    ),
  );
}

function closingLine(m: Mission, now: number): string {
  if (m.completedAt) return 'Read .mission/summary.md, or open .mission/report.html.';
  if (!m.active) return 'Resume it with /enter-mission or `mission run`.';
  return m.questions.length || m.paused
    ? pauseText(m)
    : nextText(m, now)
        .replace('end your turn', 'the orchestrator ends its turn')
        .replace(/\. The agent.*/, ' and waits.');
}

export function statusData(m: Mission, now: number, jevOff: string | undefined): Record<string, unknown> {
  const usage = usageByFeature(m, now);
  return {
    ...stateOf(m, now),
    elapsedMs: elapsedOf(m, now),
    costUsd: m.costUsd,
    features: m.features.map(({ spec: { id, description }, status }) => ({
      id,
      description,
      status,
      ...usage.get(id),
    })),
    agents: m.leases.map(({ role, features, agent, model }) => ({ role, features, agent, model })),
    checks: Object.values(m.checks).map(({ result: { command, outcome }, everFailed }) => ({
      command: redact(command, []),
      outcome,
      everFailed,
    })),
    budgets: budgetsOf(m, now),
    jev: jevText(m, jevOff),
    question: m.questions[0] ?? null,
    next: nextStep(m, now),
  };
}
