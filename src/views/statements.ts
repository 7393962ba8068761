import { statementText } from '../engine/contract/coverage.ts';
import type { Statement } from '../engine/contract/schemas.ts';
import { gist } from '../engine/gist.ts';
import type { Grant } from '../engine/journal/events.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { idsOf, isLeftOut } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { lines, listed } from '../engine/wording.ts';
import { BRIEF_FILE, withPointer } from './next-line.ts';

const COVERED_SHOWN = 8;
const COVERED_CHARS = 1000;
const WHOLE_CHARS = 4000;
/** Less than this says nothing of a statement. */
const LEAST_CHARS = 24;
const ID_CHARS = 'R60: \n'.length;
const THE_REST = `Read the statements in full in ${BRIEF_FILE}.`;

/** Further lines are indented, so that only a statement's first starts with an id. */
export const wholeStatement = ({ id, text }: Statement): string => `${id}: ${text.replaceAll('\n', '\n    ')}`;

/** The length to which the longest texts must be cut, for all to fit. */
function cutToFit(lengths: number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

/** One line for each statement, in at most `room` characters. */
export function statementsForPlanner({ contract: { statements } }: Mission, room: number): string | undefined {
  if (!statements.length) return undefined;
  const heading =
    statements.length > 1 ? 'The task’s statements:' : 'The task is one statement, so the plan needs no "covers":';
  const max = cutToFit(
    statements.map(({ text }) => text.length),
    room - lines(heading, THE_REST).length - statements.length * ID_CHARS,
  );
  if (max < LEAST_CHARS) return THE_REST;
  return lines(
    heading,
    statements.map((statement) => statementText(statement, max)),
    max < Infinity && THE_REST,
  );
}

/** The mission's last validator has every statement further down. */
export function coveredLines({ contract: { statements } }: Mission, { spec }: Feature, { closes }: Grant): string[] {
  const covered = statements.length > 1 ? statements.filter(({ id }) => spec.covers?.includes(id)) : [];
  if (closes?.mission) return covered.length ? [`It delivers ${covered.map(({ id }) => id).join(', ')}.`] : [];
  const more = covered.slice(COVERED_SHOWN).map(({ id }) => id);
  return [
    ...covered.slice(0, COVERED_SHOWN).map(({ id, text }) => `It delivers ${id}: ${gist(text, COVERED_CHARS)}`),
    ...(more.length ? [`It also delivers ${more.join(', ')}. ${THE_REST}`] : []),
  ];
}

const FOR_EACH =
  'Answer under "requirements" for every statement of the task, whichever feature built it. "met" needs evidence: what you did and saw. Background, and what the person has since withdrawn, is "met"; say so. "unverified" is an honest answer when you cannot check; say why. "unmet" gets a worker of its own, so say what is missing there and not under "issues".';
const FOR_THE_ONLY =
  'Your verdict also answers for the whole task. "requirements" is optional: use it to attach files, or to say "unmet" or "unverified".';

function answerForText(m: Mission): string {
  const { statements } = m.contract;
  const leftOut = idsOf(m.features.filter(isLeftOut));
  return lines(
    statements.length > 1 ? FOR_EACH : FOR_THE_ONLY,
    statements.map((statement) => wholeStatement({ ...statement, text: withPointer(statement.text, WHOLE_CHARS) })),
    leftOut.length && `The person left out ${listed(leftOut)}. What only that would deliver is "unverified".`,
  );
}

/** What the last validator of a milestone, or of the mission, does besides judging its features. */
export function lastValidatorText(m: Mission, { closes }: Grant): string | undefined {
  if (!closes) return undefined;
  const start = m.planning.plan?.start;
  const closed = [
    ...closes.milestones.map((name) => `the milestone "${name}"`),
    ...(closes.mission ? ['the mission'] : []),
  ];
  return lines(
    `You are the last validator of ${closed.join(' and of ')}. ${start ? `Start the product with \`${start}\` and use it` : 'Use the product'} as a user would: a browser for pages, the command for a command. Keep screenshots and command output in .mission/reports/.${start ? ' Run a server in the background; the engine stops it.' : ''}`,
    closes.mission && answerForText(m),
  );
}
