import type { Event } from '../engine/journal/events.ts';
import { limitOn } from '../engine/mission/schedule/usage-limit.ts';
import { runOf } from '../engine/mission/state/agents.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import type { Halt } from '../engine/run/halt.ts';
import { shellQuoted } from '../engine/shell/spelling.ts';
import { counted, duration, lines, listed, oneLine } from '../engine/wording.ts';
import { runningText } from './baseline.ts';
import { holderText, progressText, questionText } from './next-line.ts';
import { runOutcomeText } from './outcomes.ts';
import { dollars } from './usage.ts';

/** One line of progress. Under `--json` all its fields are printed. */
export type Progress = { event: string; text: string; [field: string]: unknown };

/** `waitedMs` is the time spent waiting for usage limits. */
export type Totals = { requests: number; costUsd: number; restarts: number; retries: number; waitedMs: number };

/** What a person watching would want to hear of this event, if anything. `m` is at least as new as the event. */
export function progressOf(event: Event, m: Mission): Progress | undefined {
  const told = (text: string, fields: object = {}): Progress => ({ event: event.type, text, ...fields });
  const run = 'lease' in event ? runOf(m, event.lease) : undefined;
  const holder = run && { role: run.role, features: run.features };
  switch (event.type) {
    case 'planned': {
      const features = event.plan.features.map(({ id }) => id);
      return told(`Plan: ${listed(features)}`, { features });
    }
    case 'baseline-running':
      return told(`Baseline: running \`${oneLine(event.command, 160)}\``, { command: event.command });
    case 'leased': {
      const { role, features, model } = event.grant;
      return told(`▶ ${holderText(event.grant)} (${model})`, { role, features, model });
    }
    case 'sent-back':
      return holder && told(`↩ ${holderText(holder)}: ${oneLine(event.reason, 160)}`, holder);
    case 'released': {
      const how = runOutcomeText(event.outcome);
      return holder && told(`■ ${holderText(holder)}: ${how}`, { ...holder, how });
    }
    case 'completed':
      return told(`✓ ${event.feature}`, { feature: event.feature });
    case 'failed':
    case 'reopened':
      return told(`✗ ${event.feature}: ${oneLine(event.reason, 160)}`, { feature: event.feature });
    case 'routed':
      return told(`${event.feature} → ${event.route}`, { feature: event.feature, route: event.route });
    case 'alerted':
      return { event: 'note', text: event.text };
    case 'stop-refused':
      return told(`↩ ${oneLine(event.reason, 160)}`);
    default:
      return undefined;
  }
}

/** The line that a terminal keeps rewriting. */
export function pulseText(m: Mission, now: number): string {
  const limit = limitOn(m.spending, now);
  const waiting = limit ? [`${limit.name} usage limit, ${duration(limit.until - now)} left`] : [];
  return [
    progressText(m),
    duration(now - m.lifecycle.startedAt),
    ...waiting,
    ...(m.baseline.running ? [runningText(m)] : m.agents.leases.map(holderText)),
  ].join(' · ');
}

export const totalsText = ({ requests, costUsd, restarts }: Totals): string =>
  `This run: ${counted(requests, 'request')}, ${dollars(costUsd)}, ${counted(restarts, 'restart')}.`;

const GO_ON = 'Everything is kept; `mission run` goes on.';

/** Why a run ended with its mission unfinished, and what to do. */
export function haltText(halt: Halt, m: Mission): string {
  const [question] = m.conversation.questions;
  switch (halt.why) {
    case 'limit':
      return lines(m.conversation.questions.findLast(({ kind }) => kind === 'budget')?.text, GO_ON);
    case 'question':
      return question ? `The mission is waiting for you. ${questionText(m, question)}` : GO_ON;
    case 'configuration':
      return lines(halt.problems, GO_ON);
    case 'error':
      return lines(halt.error instanceof Error ? halt.error.message : String(halt.error), GO_ON);
    case 'blocked':
      return `An agent is blocked on permissions. ${GO_ON}`;
    case 'taken-over':
      return 'Another session has taken the mission over, so this run has ended.';
    default:
      return `Stopped. ${GO_ON}`;
  }
}

/** A command line that a shell would read back as these words. */
export const commandText = (words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuoted(word))).join(' ');
