import type { CheckResult } from '../engine/checks/check-result.ts';
import { failuresFirst, passes } from '../engine/checks/check-result.ts';
import { verdictsOf } from '../engine/contract/verdicts.ts';
import { inFiles } from '../engine/ecosystems/globs.ts';
import { isTest } from '../engine/ecosystems/layout.ts';
import { DIGEST_CHARS, fitted, isErrorMessage, withoutCodeBlocks, withoutFolders } from '../engine/jev/outbound.ts';
import { latestChecks } from '../engine/mission/state/checks.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { isSettled, statusOf } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { layoutOf } from '../engine/mission/state/mission.ts';
import type { Examination } from '../engine/proof/examination.ts';
import { unprovenIn } from '../engine/proof/unproven.ts';
import { redact } from '../engine/secrets/redact.ts';
import { union } from '../engine/union.ts';
import type { Change } from '../engine/workspace/change.ts';
import { runOutcomeText } from './outcomes.ts';

const MAX_ITEMS = 60;
const MAX_FAILURE_LINES = 5;

export type Observed = {
  features: Feature[];
  /** What is being judged, when it is neither features nor the mission. */
  task?: string;
  results: CheckResult[];
  changes: Change[];
  /** This gate's failure signature, if anything failed, and the tree that it failed on. */
  signature?: string;
  tree?: string;
  /** What this gate has found, which is not on record yet. */
  examinations?: Examination[];
  actions: string[];
  message: string;
  /** Present only with `privacy.sendDiff`, which also lets code in the message and in check output through. */
  diff?: string;
};

/** Lists that lose their last items when the digest is over budget, least useful first. The rest always fits. */
const EXPENDABLE = [
  'diff',
  'plan',
  'finished',
  'changedEarlier',
  'recentDecisions',
  'recentActions',
  'changes',
  'filesOutsideScope',
  'statements',
  'proofs',
  'checks',
  'subject',
] as const;

function attemptsAt(
  m: Mission,
  { features, signature, tree = m.workspace.tree }: Observed,
): Record<string, number | boolean> {
  const failures = features.flatMap((feature) => feature.failures);
  const same = failures.filter((failure) => failure.signature === signature);
  return {
    dispatches: features.reduce((most, { attempts }) => Math.max(most, attempts), 0),
    earlierFailures: failures.length,
    earlierFailuresEqualToThisOne: same.length,
    filesUnchangedSinceAnEqualFailure: same.some((failure) => failure.tree === tree),
    stopsWithoutProgress: m.gates.stalls,
  };
}

/** Tests are a validator's proper work, though no feature's `files` lists them. */
function outsideScope(m: Mission, { features, changes }: Observed): string[] {
  if (!features.length || !features.every(({ spec }) => spec.files?.length)) return [];
  const scope = features.flatMap(({ spec }) => spec.files ?? []);
  return changes.map(({ path }) => path).filter((path) => !inFiles(path, scope) && !isTest(path, layoutOf(m)));
}

/** Only outcomes and kinds: the words of a proof or a gap may quote the source. */
function proofsFor(m: Mission, { features, examinations }: Observed): string[] {
  const proofs = examinations
    ? examinations.flatMap(({ events = [] }) => events.flatMap((event) => (event.type === 'proved' ? event : [])))
    : (features.length ? features : m.features).flatMap(({ spec, proof }) =>
        proof ? { feature: spec.id, proof } : [],
      );
  const gaps = examinations?.flatMap((each) => each.gaps) ?? (features.length ? [] : unprovenIn(m));
  return union(
    gaps.map(({ feature = 'mission', kind }) => `${feature}: unproven (${kind})`),
    proofs.map(({ feature, proof }) => `${feature}: tests ${proof.outcome}`),
  );
}

function statementsFor(m: Mission, { features }: Observed): string[] {
  return verdictsOf(m)
    .filter((verdict) => !features.length || features.some(({ spec }) => verdict.features.includes(spec.id)))
    .map(
      ({ id, text, answer }) =>
        `${id}${answer && !features.length ? ` (${answer.result})` : ''}: ${withoutCodeBlocks(text)}`,
    );
}

/** The facts that Jev is given: all computed in code, but for the tail of the last message. */
export function digestOf(m: Mission, seen: Observed, secrets: readonly string[] = []): Record<string, unknown> {
  const { features, diff } = seen;
  const list = (items: string[], max: number): string[] =>
    items.slice(0, MAX_ITEMS).map((item) => fitted(item, max, secrets));
  const printed = (items: string[]): string[] => list(items.slice(0, MAX_FAILURE_LINES).map(withoutFolders), 160);
  const isMission = !features.length && seen.task === undefined;
  // A stop with work left runs no check, so it goes by the last results.
  const results = isMission && !seen.results.length ? latestChecks(m).map(({ result }) => result) : seen.results;
  const settled = m.features.filter(isSettled);
  const open = m.features.filter((each) => !isSettled(each));
  const subjects = features.map(
    ({ spec }) => `${spec.id}: ${spec.description}${spec.doneWhen ? ` Done when: ${spec.doneWhen}` : ''}`,
  );
  const digest = {
    goal: fitted(m.task, 1500, secrets),
    subject: list(
      isMission ? ['The whole of `goal`'] : seen.task === undefined ? subjects : [seen.task, ...subjects],
      600,
    ),
    checks: failuresFirst(results)
      .slice(0, MAX_ITEMS)
      .map((result): CheckResult => (passes(result) ? { ...result, outcome: 'pass' } : result))
      .map(({ command, outcome, failing, errors }) => ({
        command: fitted(command, 200, secrets),
        outcome,
        ...(outcome !== 'pass' && {
          failingTests: printed(failing),
          errors: printed(diff === undefined ? errors.filter(isErrorMessage) : errors),
        }),
      })),
    proofs: list(proofsFor(m, seen), 160),
    statements: list(statementsFor(m, seen), 240),
    attempts: attemptsAt(m, isMission ? { ...seen, features: open } : seen),
    featuresFinished: `${settled.length} of ${m.features.length}`,
    changes: list(
      seen.changes.map(({ path, kind, added, removed }) => `${kind} ${path} +${added} -${removed}`),
      200,
    ),
    changedEarlier: list(union((isMission ? m.features : features).flatMap(({ files }) => files)), 160),
    filesOutsideScope: list(outsideScope(m, seen), 160),
    recentActions: list(seen.actions.toReversed().map(withoutFolders), 120),
    recentDecisions: list(
      m.agents.runs
        .flatMap(({ role, features: ids, outcome }) => (outcome ? { role, ids, outcome } : []))
        .slice(-6)
        .reverse()
        .map(({ role, ids, outcome }) => `${role} ${ids.join(', ')}: ${runOutcomeText(outcome)}`),
      160,
    ),
    finished: list(
      settled
        .toReversed()
        .map(
          ({ spec, handoffs }) =>
            `${spec.id}: ${withoutFolders(withoutCodeBlocks(handoffs.at(-1)?.summary ?? spec.description))}`,
        ),
      240,
    ),
    plan: list(
      open.map((feature) => `${feature.spec.id} (${statusOf(feature)}): ${feature.spec.description}`),
      160,
    ),
    lastMessage: fitted(
      withoutFolders(redact(diff === undefined ? withoutCodeBlocks(seen.message) : seen.message, secrets)),
      600,
      secrets,
      'end',
    ),
    // Masked whole first, since a private key spans lines.
    ...(diff
      ? {
          diff: redact(diff, secrets)
            .split('\n')
            .map((line) => fitted(line, 200, secrets)),
        }
      : {}),
  };
  let excess = JSON.stringify(digest).length - DIGEST_CHARS;
  for (const field of EXPENDABLE) {
    const items: unknown[] = digest[field] ?? [];
    while (excess > 0 && items.length) excess -= JSON.stringify(items.pop()).length + Math.sign(items.length);
  }
  return digest;
}
