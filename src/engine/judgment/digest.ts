import type { Change } from '../evidence/change.ts';
import type { CheckResult } from '../evidence/check-result.ts';
import { inFiles } from '../guard/areas.ts';
import { type Feature, isSettled, type Mission } from '../mission/mission.ts';
import { clip, oneLine } from '../wording.ts';

export const DIGEST_CHARS = 12_000;
const MAX_ITEMS = 60;

export type Observed = {
  features: Feature[];
  /** What is being judged, when it is neither features nor the mission. */
  task?: string;
  results: CheckResult[];
  changes: Change[];
  /** This gate's failure signature, if anything failed. */
  signature?: string;
  actions: string[];
  message: string;
  diff?: string;
};

/** Fields that shrink when the digest is over budget, least useful first. */
const EXPENDABLE = [
  'diff',
  'plan',
  'finished',
  'recentDecisions',
  'recentActions',
  'changes',
  'filesOutsideScope',
  'checks',
  'subject',
] as const;

const some = <T>(items: T[]): T[] => items.slice(0, MAX_ITEMS);
const short = (items: string[]): string[] => items.slice(0, 5).map((item) => clip(item, 160));

/** The facts that Jev is given: all computed in code, but for the tail of the last message. */
export function digestOf(m: Mission, seen: Observed): Record<string, unknown> {
  const failures = seen.features.flatMap((feature) => feature.failures);
  const same = failures.filter((failure) => failure.signature === seen.signature);
  const scopes = seen.features.map(({ spec }) => spec.files);
  const scope =
    scopes.length && scopes.every((files) => files?.length) ? scopes.flatMap((files) => files ?? []) : undefined;
  const failedFirst = seen.results.toSorted((a, b) => Number(a.outcome === 'pass') - Number(b.outcome === 'pass'));
  const settled = m.features.filter(isSettled);
  const digest = {
    goal: clip(m.task, 1500),
    subject: seen.features.length
      ? some(seen.features).map(({ spec }) =>
          oneLine(`${spec.id}: ${spec.description}${spec.doneWhen ? ` Done when: ${spec.doneWhen}` : ''}`, 600),
        )
      : [oneLine(seen.task ?? 'The whole of `goal`', 600)],
    checks: some(failedFirst).map(({ command, outcome, failing, errors }) => ({
      command: clip(command, 200),
      outcome,
      ...(outcome === 'pass' ? {} : { failingTests: short(failing), errors: short(errors) }),
    })),
    attempts: {
      dispatches: Math.max(0, ...seen.features.map((feature) => feature.attempts)),
      earlierFailures: failures.length,
      earlierFailuresEqualToThisOne: same.length,
      filesUnchangedSinceAnEqualFailure: same.some((failure) => failure.tree === m.tree),
      stopsWithoutProgress: m.stalls,
    },
    featuresFinished: `${settled.length} of ${m.features.length}`,
    changes: some(seen.changes).map(
      ({ path, kind, added, removed }) => `${kind} ${clip(path, 160)} +${added} -${removed}`,
    ),
    filesOutsideScope: scope
      ? some(seen.changes.filter(({ path }) => !inFiles(path, scope))).map(({ path }) => clip(path, 160))
      : [],
    recentActions: seen.actions.toReversed(),
    recentDecisions: m.runs
      .filter((run) => run.how)
      .slice(-6)
      .reverse()
      .map((run) => clip(`${run.role} ${run.features.join(', ')}: ${run.how}`, 160)),
    finished: some(settled.toReversed()).map(({ spec, handoffs }) =>
      oneLine(`${spec.id}: ${handoffs.at(-1)?.summary ?? spec.description}`, 240),
    ),
    plan: some(m.features.filter((each) => !isSettled(each))).map(({ spec, status }) =>
      oneLine(`${spec.id} (${status}): ${spec.description}`, 160),
    ),
    lastMessage: seen.message.slice(-600).toWellFormed(),
    ...(seen.diff ? { diff: seen.diff.split('\n').map((line) => clip(line, 200)) } : {}),
  };
  let excess = JSON.stringify(digest).length - DIGEST_CHARS;
  for (const field of EXPENDABLE) {
    const items: unknown[] = digest[field] ?? [];
    while (excess > 0 && items.length) excess -= JSON.stringify(items.pop()).length + Math.sign(items.length);
  }
  // Only text that is mostly escapes can still be over.
  return excess > 0 ? { ...digest, goal: clip(digest.goal, 500) } : digest;
}
