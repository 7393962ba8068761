import type { CheckResult } from '../checks/check-result.ts';
import { failureText } from '../checks/wording.ts';
import { mayHoldInlineTests } from '../ecosystems/inline-tests.ts';
import type { Doubt } from '../jev/ruling.ts';
import type { Lease } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { clip, lines, listed } from '../wording.ts';

const REPORT_KEYS =
  '"verdict":"PASS|FAIL","summary":"…","assertions":[{"feature":"<id>","claim":"…","holds":true,"evidence":"…"}],"issues":[{"feature":"<id>","severity":"CRITICAL|HIGH|MEDIUM|LOW","file":"…","line":1,"description":"…"}],"changedTests":[{"file":"<only if you changed an earlier or failing test>","why":"…"}],"notes":[]';

export const REPLY_FORMATS = {
  worker: 'HANDOFF: {"summary":"…","status":"done|needs-tests|blocked","testsNeeded":[],"notes":[]}',
  validator: `REPORT: {${REPORT_KEYS}}`,
  lastValidator: `REPORT: {${REPORT_KEYS},"requirements":[{"id":"R1","result":"met|unmet|unverified","evidence":"…","attachments":["reports/<file>"]}]}`,
};

export const replyFormatOf = ({ role, closes }: Pick<Lease, 'role' | 'closes'>): string =>
  REPLY_FORMATS[role === 'worker' ? role : closes?.mission ? 'lastValidator' : 'validator'];

export const FALSE_CLAIM = 'You said that the work is done, and it is not.';
export const CHANGE_APPROACH =
  'This is the same failure again. Change approach: find its cause before you try anything else.';

export const unreadable = (lease: Lease, problems: string[]): string =>
  lines(problems, 'End your reply with:', replyFormatOf(lease));

export const outsideArea = (role: Lease['role'], paths: string[]): string =>
  lines(
    `These changed, and are not yours to change as the ${role}: ${listed(paths, 200)}.`,
    'Reply again with each file under "undo" if you changed it yourself, and the engine restores it; name files exactly, not folders. Put any other under "notMine": it may be the person’s, who is then asked.',
    paths.some(mayHoldInlineTests) &&
      'In a Rust source file, #[cfg(test)] modules are the validator’s and the rest is the worker’s. "undo" restores the whole file, so to keep your own part, use Edit to put the other back exactly as it was.',
  );

export function workerChecksFail(
  failed: CheckResult[],
  { broke, sideEffect, mayNeedTests }: { broke: boolean; sideEffect?: boolean; mayNeedTests: boolean },
): string {
  return lines(
    broke && 'A check that passed before your changes fails now.',
    failureText(failed),
    `Fix the cause${sideEffect ? ', without repeating the side effect,' : ''} and hand off again.`,
    `If a test is missing or wrong, use "status":"${mayNeedTests ? 'needs-tests' : 'blocked'}" with "testsNeeded":["what and why"], and a validator sees to it. If you cannot go on, use "blocked" and say why.`,
  );
}

export const PASS_WITH_BLOCKERS =
  'A PASS cannot list a CRITICAL or HIGH issue, or an assertion that does not hold. Report FAIL.';

export const validatorChecksFail = (failed: CheckResult[]): string =>
  lines(
    'A PASS needs passing checks.',
    failureText(failed),
    'Write or mend the tests if they are at fault. If the source is, report FAIL.',
  );

export function doubtText(doubt: Doubt, features: Feature[], goal: string): string {
  if (doubt === 'off_goal') return `Jev finds the work off the goal: ${clip(goal, 400)}`;
  const wanted = features.map(({ spec }) => spec.doneWhen ?? spec.description).join('; ');
  return `The checks pass, but Jev doubts that this is done: ${clip(wanted || goal, 400)}`;
}
