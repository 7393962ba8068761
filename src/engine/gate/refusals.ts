import type { Doubt } from '../jev/ruling.ts';
import type { Feature, Lease } from '../mission/state/mission.ts';
import { clip, lines, listed } from '../wording.ts';

export const REPLY_FORMATS = {
  worker: 'HANDOFF: {"summary":"…","status":"done|needs-tests|blocked","testsNeeded":[]}',
  validator:
    'REPORT: {"verdict":"PASS|FAIL","summary":"…","assertions":[{"feature":"<id>","claim":"…","holds":true,"evidence":"…"}],"issues":[{"feature":"<id>","severity":"CRITICAL|HIGH|MEDIUM|LOW","file":"…","line":1,"description":"…"}]}',
};

export const FALSE_CLAIM = 'You said that the work is done, and it is not.';
export const CHANGE_APPROACH =
  'This is the same failure again. Change approach: find its cause before you try anything else.';

export const unreadable = (role: Lease['role'], problems: string[]): string =>
  lines(problems, 'End your reply with:', REPLY_FORMATS[role === 'worker' ? 'worker' : 'validator']);

export const outsideArea = (role: Lease['role'], paths: string[]): string =>
  lines(
    `These changed, and are not yours to change as the ${role}: ${listed(paths, 200)}.`,
    'Reply again with each file under "undo" if you changed it yourself, and the engine restores it; name files exactly, not folders. Put any other under "notMine": it may be the person’s, who is then asked.',
  );

export function doubtText(doubt: Doubt, features: Feature[], goal: string): string {
  if (doubt === 'off_goal') return `Jev finds the work off the goal: ${clip(goal, 400)}`;
  const wanted = features.map(({ spec }) => spec.doneWhen ?? spec.description).join('; ');
  return `The checks pass, but Jev doubts that this is done: ${clip(wanted || goal, 400)}`;
}
