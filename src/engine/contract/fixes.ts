import { firstLines } from '../gist.ts';
import type { Event, Reported } from '../journal/events.ts';
import type { Lease } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { idsOf, isCompleted, isImplemented, isLeftOut, isSkipped } from '../mission/state/feature.ts';
import { handlerIds } from '../mission/state/graph.ts';
import type { Mission } from '../mission/state/mission.ts';
import { planOf, wideChecks } from '../mission/state/mission.ts';
import type { FeatureSpec } from '../plan/plan.ts';
import { lines, listed } from '../wording.ts';
import { answersIn } from './answers.ts';
import type { Statement } from './schemas.ts';
import { featuresCovering } from './verdicts.ts';

/** After this many workers on one statement, the person decides whether there is another. */
const WORKERS_UNASKED = 2;
const TEXT_CHARS = 2000;

export type Unmet = Statement & { evidence: string };

const fixIdOf = (statement: string): string => `fix-${statement}`;

/** No two ids of a plan may differ only in case. */
export const fixOf = (m: Mission, statement: string): Feature | undefined =>
  m.features.find(({ spec }) => spec.id.toLowerCase() === fixIdOf(statement).toLowerCase());

/** The features that mend what the latest answers call unmet. */
export const fixesOf = (m: Mission): Feature[] =>
  m.contract.answers.flatMap(({ id, result }) => (result === 'unmet' && fixOf(m, id)) || []);

/** The person left the work out, or the plan has given the fix's id to something that no worker will take up. */
function isBeyondFixing(m: Mission, statement: string): boolean {
  const fix = fixOf(m, statement);
  return featuresCovering(m, statement).some(isLeftOut) || (!!fix && (fix.spec.kind !== 'work' || isSkipped(fix)));
}

/** What the mission's last validator found unmet, and a worker could mend. */
export function unmetIn(m: Mission, { closes }: Lease, report: Reported): Unmet[] {
  if (!closes?.mission) return [];
  const answers = answersIn(report, m.contract.statements);
  return m.contract.statements.flatMap((statement, index) => {
    const answer = answers[index];
    if (answer?.result !== 'unmet' || isBeyondFixing(m, statement.id)) return [];
    return { ...statement, evidence: answer.evidence?.trim() || report.summary };
  });
}

export const unmetText = ({ id, text, evidence }: Unmet): string =>
  `${id} of the task is unmet: ${firstLines(text, TEXT_CHARS)}\nThe last validator found: ${firstLines(evidence, TEXT_CHARS)}`.trim();

/** One that the plan has, and so is approved, and that must pass by the end anyway. */
function checkFor(m: Mission, statement: string): string | undefined {
  const handlers = handlerIds(m);
  const checksOf = (features: Feature[]): string[] =>
    features.flatMap((each) => (isSkipped(each) || handlers.has(each.spec.id) ? [] : (each.spec.check ?? [])));
  const wide = wideChecks(m);
  return (
    checksOf(featuresCovering(m, statement)).at(-1) ??
    wide.find((command) => /test|spec/.test(command)) ??
    checksOf(m.features).at(-1) ??
    wide[0]
  );
}

function fixFor(m: Mission, unmet: Unmet): FeatureSpec {
  const done = idsOf(m.features.filter(({ spec, started }) => spec.sideEffect && started));
  const check = checkFor(m, unmet.id);
  return {
    id: fixIdOf(unmet.id),
    description: lines(unmetText(unmet), done.length && `Do not repeat the side effect of ${listed(done)}.`),
    dependencies: [],
    kind: 'work',
    doneWhen: `${unmet.id} holds.`,
    ...(check && { check }),
    covers: [unmet.id],
  };
}

/** Gives each statement a feature that mends it, or fails the one that was meant to. */
export function fixUnmet(m: Mission, unmet: Unmet[]): { events: Event[]; failed: string[] } {
  const plan = planOf(m);
  const added = unmet.filter(({ id }) => !fixOf(m, id)).map((each) => fixFor(m, each));
  const events: Event[] =
    plan && added.length ? [{ type: 'planned', plan: { ...plan, features: [...plan.features, ...added] } }] : [];
  const failed: string[] = [];
  for (const each of unmet) {
    const fix = fixOf(m, each.id);
    if (!fix || !(isImplemented(fix) || isCompleted(fix))) continue;
    failed.push(fix.spec.id);
    events.push({ type: 'failed', feature: fix.spec.id, reason: unmetText(each), extraChecks: [] });
    if (fix.attempts >= WORKERS_UNASKED) events.push({ type: 'escalated', feature: fix.spec.id, to: 'ask' });
  }
  return { events, failed };
}
