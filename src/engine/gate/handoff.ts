import { posix } from 'node:path';
import { commandsOf, failedOf } from '../checks/check-result.ts';
import { isAlwaysAudited } from '../checks/output-files.ts';
import { regressions } from '../checks/regressions.ts';
import { inFiles } from '../ecosystems/globs.ts';
import { type Consultation, ESCALATIONS, type Escalation, type GateFacts } from '../jev/receipt.ts';
import { outcomeOf, type Ruling, ruleOn } from '../jev/ruling.ts';
import type { Event } from '../journal/events.ts';
import type { RunOutcome } from '../journal/run-outcome.ts';
import { notMineQuestion } from '../mission/conversation/questions.ts';
import { onlyWritesTests } from '../mission/jobs.ts';
import type { Lease } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { featuresOf } from '../mission/state/feature.ts';
import { modeOf } from '../mission/state/lifecycle.ts';
import type { Mission } from '../mission/state/mission.ts';
import { doubted, findingsText, keyOfGap, recorded, toRaise } from '../proof/examination.ts';
import { lines } from '../wording.ts';
import { type Audit, auditOf } from '../workspace/audit.ts';
import { pathsOf } from '../workspace/change.ts';
import type { Fault } from './evidence.ts';
import { type Assessment, claimsWork, type Evidence, faulted, isSuccess } from './evidence.ts';
import { CHANGE_APPROACH, doubtText, FALSE_CLAIM, outsideArea, unreadable } from './refusals.ts';
import type { Handoff, Report } from './replies.ts';
import { assessReport } from './validator.ts';
import { assessHandoff } from './worker.ts';

export const MAX_REFUSALS = 3;
const VALIDATORS_IN_A_ROW = 3;

export type AgentReply = Handoff | Report;
export type Submission = Pick<Evidence<AgentReply>, 'claim' | 'changes'>;

export function auditFor(m: Mission, lease: Lease, { claim, changes }: Submission): Audit & { unexplained: string[] } {
  const said = claim.ok ? claim.value : undefined;
  const audit = auditOf(
    m,
    lease,
    changes,
    said ? [...said.undo, ...('filesChanged' in said ? said.filesChanged : [])] : [],
  );
  const notMine = said?.notMine ?? [];
  return { ...audit, unexplained: audit.strays.filter((path) => !notMine.includes(path) && !inFiles(path, notMine)) };
}

/** Only files that the reply names one by one: the person may have saved others in the same folder. */
export function toUndo(m: Mission, lease: Lease, found: Submission): string[] {
  const named = new Set(found.claim.ok ? found.claim.value.undo.map((path) => posix.normalize(path)) : []);
  return auditFor(m, lease, found).strays.filter((path) => named.has(path));
}

/** A gap is no failure: its agent gets one chance to close it, and then the work is accepted with the gap on record. */
export function assess(m: Mission, lease: Lease, evidence: Evidence<AgentReply>): Assessment {
  const assessment = assessReply(m, lease, evidence);
  const findings = claimsWork(assessment) && lease.refusals < MAX_REFUSALS ? toRaise(lease, evidence.examinations) : [];
  if (!findings.length) return assessment;
  return { fault: { rule: 'unproven', reason: findingsText(findings), raised: findings.map(keyOfGap) }, failing: [] };
}

function assessReply(m: Mission, lease: Lease, evidence: Evidence<AgentReply>): Assessment {
  const { claim } = evidence;
  // A validator that breaks its own rules has shown nothing about the features.
  const ofConduct = (rule: Fault['rule'], reason: string): Assessment => ({
    ...faulted(rule, reason),
    failing: lease.role === 'validator' ? [] : undefined,
  });
  if (!claim.ok)
    return ofConduct(lease.role === 'worker' ? 'no-handoff' : 'no-report', unreadable(lease, claim.problems));
  const { own, unexplained } = auditFor(m, lease, evidence);
  if (unexplained.length) return ofConduct('outside-area', outsideArea(lease.role, unexplained));
  if ('verdict' in claim.value) return assessReport(m, lease, claim.value, evidence, own);
  const [feature] = featuresOf(m, lease.features);
  if (!feature) throw new Error(`The plan has no feature ${lease.features.join(', ')}, though a worker holds it.`);
  return assessHandoff(m, lease, feature, claim.value, evidence, pathsOf(own));
}

/** How this feature's repeated failure could be escalated now. */
export function escalationsFor(m: Mission, feature: Feature | undefined): Escalation[] {
  if (!feature || feature.escalated || feature.spec.sideEffect) return [];
  return ESCALATIONS.filter((escalation) => escalation !== 'replan' || modeOf(m) !== 'direct');
}

export const subjectsOf = (m: Mission, lease: Lease, assessment: Assessment): Feature[] =>
  featuresOf(m, assessment.failing ?? lease.features);

export type HandoffDecision = { events: Event[] } & (
  | { kind: 'sent-back'; rule: string; reason: string }
  | { kind: 'released'; outcome: RunOutcome }
);

export function decideHandoff(
  m: Mission,
  lease: Lease,
  evidence: Evidence<AgentReply>,
  consultation: Consultation,
): HandoffDecision {
  const assessment = assess(m, lease, evidence);
  const { signature, fault } = assessment;
  const subjects = subjectsOf(m, lease, assessment);
  const [subject] = subjects;
  const last = subject?.failures.at(-1);
  const facts: GateFacts = {
    fault: fault?.rule,
    success: isSuccess(assessment),
    failure: signature !== undefined,
    // Whatever the tree: an edit that leaves the failure as it was is no progress, and nor is failing in turn in two ways.
    repeat: subject?.failures.some((earlier) => earlier.signature === signature) ?? false,
    streak: last?.streak ?? 0,
    refusalsLeft: MAX_REFUSALS - lease.refusals,
    jevSpent: lease.jevSpent,
    escalations: escalationsFor(m, subject),
  };
  const ruling = ruleOn(facts, consultation.jev, consultation.policy);
  const gate = lease.role === 'worker' ? 'handoff' : 'report';
  const events: Event[] = [
    { type: 'judged', receipt: { gate, features: lease.features, facts, ...consultation, ...outcomeOf(ruling) } },
  ];
  if (signature !== undefined)
    for (const { spec } of subjects)
      events.push({
        type: 'failure-noted',
        feature: spec.id,
        failure: { signature, tree: evidence.tree, streak: ruling.streak },
      });
  const doubts = ruling.doubts.map((doubt) => doubtText(doubt, subjects, m.task));

  if (ruling.action === 'refuse') {
    const refusal = fault
      ? lines(ruling.falseClaim && FALSE_CLAIM, fault.reason, doubts, ruling.changeApproach && CHANGE_APPROACH)
      : lines(doubts, 'Check your work against that, mend what is missing, and reply again.');
    return {
      events: [
        ...events,
        { type: 'sent-back', lease: lease.id, reason: refusal, byJev: ruling.byJev, raised: fault?.raised },
      ],
      kind: 'sent-back',
      rule: ruling.rule,
      reason: refusal,
    };
  }
  const { own, strays, unexplained } = auditFor(m, lease, evidence);
  const disowned = strays.filter((path) => !unexplained.includes(path));
  const outcome: RunOutcome = fault ? { kind: 'gave-up', rule: fault.rule } : { kind: assessment.outcome };
  events.push(
    ...(fault ? givenUp(m, lease, subjects, evidence, fault.reason) : assessment.events).map((event) =>
      withAdviceToChange(event, ruling),
    ),
    ...(claimsWork(assessment) ? recorded(m, [...evidence.examinations, doubted(doubts, lease.features)]) : []),
    { type: 'released', lease: lease.id, outcome, changes: own, tree: evidence.tree },
  );
  if (ruling.escalation && subject) events.push({ type: 'escalated', feature: subject.spec.id, to: ruling.escalation });
  const mayBeOutput = disowned.filter((path) => !isAlwaysAudited(m, path));
  if (disowned.length) events.push({ type: 'asked', question: notMineQuestion(lease.role, disowned, mayBeOutput) });
  return { kind: 'released', events, outcome };
}

const withAdviceToChange = (event: Event, ruling: Ruling): Event =>
  event.type === 'failed' && ruling.changeApproach ? { ...event, reason: lines(event.reason, CHANGE_APPROACH) } : event;

function givenUp(m: Mission, lease: Lease, blamed: Feature[], evidence: Evidence<AgentReply>, cause: string): Event[] {
  const reason = `The ${lease.role} was sent back ${MAX_REFUSALS} times. The last cause:\n${cause}`;
  if (!blamed.length || onlyWritesTests(lease.job)) {
    const latest = m.agents.runs.slice(-VALIDATORS_IN_A_ROW);
    const isHopeless =
      latest.length === VALIDATORS_IN_A_ROW &&
      latest.every((run) => run.job === lease.job && `${run.features}` === `${lease.features}`);
    const text = `${VALIDATORS_IN_A_ROW} validators in a row gave no usable report. Try another?\n${cause}`;
    return isHopeless ? [{ type: 'asked', question: { kind: 'no-progress', text } }] : [];
  }
  // A check that this worker broke stays on its feature's account, or the next worker would not be held to it.
  const extraChecks = commandsOf(failedOf(evidence.results)).filter((command) => lease.passing.includes(command));
  return [
    ...lease.features.map((feature): Event => ({ type: 'failed', feature, reason, extraChecks })),
    ...regressions(m, evidence.results),
  ];
}
