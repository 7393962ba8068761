import { createHash } from 'node:crypto';
import { failuresFirst, passes } from '../engine/checks/check-result.ts';
import { resultText } from '../engine/checks/wording.ts';
import { choicesOf } from '../engine/mission/conversation/choices.ts';
import { limitOn } from '../engine/mission/schedule/usage-limit.ts';
import { runOf } from '../engine/mission/state/agents.ts';
import { latestChecks } from '../engine/mission/state/checks.ts';
import { waitsForPerson } from '../engine/mission/state/conversation.ts';
import type { Status } from '../engine/mission/state/feature.ts';
import { isSettled, statusOf } from '../engine/mission/state/feature.ts';
import { isActive, isComplete, phaseOf } from '../engine/mission/state/lifecycle.ts';
import { type Mission, roundOf } from '../engine/mission/state/mission.ts';
import { duration, oneLine } from '../engine/wording.ts';
import { runningText } from './baseline.ts';
import { holderText, pauseReason, progressText } from './next-line.ts';
import { actionText } from './outcomes.ts';
import { plain } from './plain.ts';
import { issuesTrend } from './state-files.ts';
import { elapsedOf, featuresInView, lastAnswersText, MARKS } from './status.ts';
import { unprovenClause } from './unproven.ts';

const BAR_CELLS = 8;
const FEATURES_SHOWN = 12;
const CHECKS_SHOWN = 5;
const ROUNDS_SHOWN = 12;
const BAND_QUESTION_CHARS = 200;
const BAND_CHOICES = 4;

export type Tone = 'strong' | 'quiet' | 'accent' | 'good' | 'bad' | 'waiting';
export type Span = { text: string; tone?: Tone };
export type Line = Span[];
/** Lines are cut at the pane's edge unless they `wrap`. */
export type Section = { title: string; lines: Line[]; wrap?: boolean };

/** A question that buttons can answer. `inBand` is its whole text, if that is short: nobody should approve unread. */
export type Asking = { id: string; choices: { word: string; label: string }[]; inBand?: Line };

export type LiveView = {
  active: boolean;
  band: Line;
  pane: Section[];
  /** Why the person is needed. */
  need?: string;
  asking?: Asking;
  /** The latest thing that the person must see at once. */
  alert?: string;
  /** The host's ids for the agents at work. */
  agents: string[];
};

const STATUS_TONES: Record<Status, Tone> = {
  completed: 'good',
  'in-progress': 'accent',
  implemented: 'accent',
  pending: 'quiet',
  failed: 'bad',
  skipped: 'quiet',
};

const span = (text: string, tone?: Tone): Span => ({ text: plain(text), tone });
const short = (text: string, max: number): string => oneLine(plain(text), max);
const note = (text: string): Line => [span(text, 'quiet')];
const more = (count: number): Line[] => (count > 0 ? [note(`and ${count} more`)] : []);

const needsPerson = (m: Mission): boolean => isActive(m) && waitsForPerson(m);

function resetText(m: Mission, now: number): string | undefined {
  const limit = limitOn(m.spending, now);
  return isActive(m) && limit ? `resets in ${duration(limit.until - now)} (${short(limit.name, 60)})` : undefined;
}

/** Tells the open question from any other, even from the same words asked again. */
export function questionId(m: Mission): string | undefined {
  const {
    questions: [question],
    answers,
  } = m.conversation;
  const closed = answers.filter(({ open }) => !open).length;
  return isActive(m) && question
    ? createHash('sha256')
        .update(JSON.stringify([m.id, closed, question]))
        .digest('hex')
        .slice(0, 16)
    : undefined;
}

/** So that a choice can be made without English. */
const SIGNS = new Map([
  ['yes', '✓ '],
  ['no', '✗ '],
  ['done', '✓ '],
  ['again', '↻ '],
  ['skip', '» '],
]);

function askingOf(m: Mission): Asking | undefined {
  const [id, question] = [questionId(m), m.conversation.questions[0]];
  const words = question ? choicesOf(question) : [];
  if (!id || !question || !words.length) return undefined;
  const fits =
    !question.commands?.length && question.text.length <= BAND_QUESTION_CHARS && words.length <= BAND_CHOICES;
  return {
    id,
    choices: words.map((word) => ({ word, label: `${SIGNS.get(word) ?? ''}${short(word, 120)}` })),
    inBand: fits ? [span(question.text, 'waiting')] : undefined,
  };
}

function stateSpan(m: Mission): Span {
  if (needsPerson(m)) return span('waiting for you', 'waiting');
  const unproven = unprovenClause(m);
  if (isComplete(m)) return span(`complete${unproven}`, unproven ? 'waiting' : 'good');
  return isActive(m) ? span(phaseOf(m), 'accent') : span('stopped', 'bad');
}

function headline(m: Mission, now: number): Line {
  const filled = Math.floor((BAR_CELLS * m.features.filter(isSettled).length) / Math.max(1, m.features.length));
  return [
    stateSpan(m),
    span(` ${'█'.repeat(filled)}`, 'good'),
    span('░'.repeat(BAR_CELLS - filled), 'quiet'),
    span(` ${progressText(m)} · ${duration(elapsedOf(m, now))}`),
  ];
}

const gateText = ({ gates: { last } }: Mission): string | undefined =>
  last && short(`${actionText(last.outcome)} (${last.gate}, ${last.outcome.rule})`, 80);

function bandOf(m: Mission, now: number): Line {
  const [gate, limit] = [gateText(m), resetText(m, now)];
  return [
    span('Mission ', 'strong'),
    ...headline(m, now),
    ...(limit ? [span(` · usage limit ${limit}`, 'waiting')] : []),
    ...(m.baseline.running ? [span(` · ${runningText(m)}`)] : []),
    ...(m.agents.leases.length ? [span(` · ${short(m.agents.leases.map(holderText).join('; '), 80)}`)] : []),
    ...(gate ? [span(` · last gate: ${gate}`, 'quiet')] : []),
  ];
}

function featureLines(m: Mission): Line[] {
  const shown = featuresInView(m, FEATURES_SHOWN);
  const width = Math.min(24, Math.max(0, ...shown.map(({ spec }) => spec.id.length)));
  const rows = shown.map((feature) => [
    span(`${MARKS[statusOf(feature)]} `, STATUS_TONES[statusOf(feature)]),
    span(`${short(feature.spec.id, 64).padEnd(width)}  `),
    span(short(feature.spec.description, 160), 'quiet'),
  ]);
  return [...rows, ...more(m.features.length - shown.length)];
}

function agentLines(m: Mission, now: number): Line[] {
  return m.agents.leases.map((lease) => {
    const model = runOf(m, lease.id)?.model;
    return [
      span(short(holderText(lease), 120)),
      span(`  ${[model, duration(now - lease.at)].filter(Boolean).join(' · ')}`, 'quiet'),
    ];
  });
}

function checkLines(m: Mission): Line[] {
  const results = latestChecks(m).map(({ result }) => result);
  const rows = failuresFirst(results)
    .slice(0, CHECKS_SHOWN)
    .map((result) => [passes(result) ? span('✓ ', 'good') : span('✗ ', 'bad'), span(short(resultText(result), 160))]);
  return [...rows, ...more(results.length - rows.length)];
}

function trendLines(m: Mission): Line[] {
  const totals = issuesTrend(m).map(({ total }) => total);
  return totals.length ? [[span(totals.slice(-ROUNDS_SHOWN).join(' → '))]] : [];
}

function jevLine(m: Mission): Line {
  const answers = lastAnswersText(m);
  return answers ? [span(short(answers, 400))] : note('No answers. /mission-status says why.');
}

export function liveView(m: Mission, now: number): LiveView {
  const need = needsPerson(m) ? plain(pauseReason(m)) : undefined;
  const [gate, limit] = [gateText(m), resetText(m, now)];
  const sections: Section[] = [
    {
      title: short(m.task, 200),
      lines: [[...headline(m, now), span(` · round ${roundOf(m)}`)], ...(gate ? [note(`Last gate: ${gate}`)] : [])],
    },
    { title: 'Waiting for you', lines: need ? [[span(need, 'waiting')]] : [], wrap: true },
    { title: 'Usage limit', lines: limit ? [[span(`It ${limit}.`, 'waiting')]] : [], wrap: true },
    {
      title: 'Latest alert',
      lines: m.findings.alert ? [[span(short(m.findings.alert, 1000), 'waiting')]] : [],
      wrap: true,
    },
    { title: 'Features', lines: featureLines(m) },
    {
      title: 'Running',
      lines: m.baseline.running
        ? [[span(`${short(m.baseline.running, 160)}`), span('  for the baseline', 'quiet')]]
        : agentLines(m, now),
    },
    { title: 'Checks', lines: checkLines(m) },
    { title: 'Issues by round', lines: trendLines(m) },
    { title: 'Jev', lines: [jevLine(m)], wrap: true },
  ];
  return {
    active: isActive(m),
    band: bandOf(m, now),
    pane: sections.filter(({ lines }) => lines.length > 0),
    need: need && short(m.conversation.questions[0]?.text ?? need, 200),
    asking: askingOf(m),
    alert: m.findings.alert && short(m.findings.alert, 400),
    agents: m.agents.leases.flatMap(({ agent }) => agent ?? []),
  };
}

export const damagedView = (problem: string, active: boolean): LiveView => ({
  active,
  band: [span('Mission ', 'strong'), span(short(problem, 200), 'bad')],
  pane: [{ title: 'The mission’s records are damaged', lines: [[span(problem, 'bad')]], wrap: true }],
  need: active ? short(problem, 200) : undefined,
  agents: [],
});
