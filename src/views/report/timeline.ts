import type { Run } from '../../engine/mission/state/agents.ts';
import { modeOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { duration } from '../../engine/wording.ts';
import { holderText } from '../next-line.ts';
import { runOutcomeText } from '../outcomes.ts';
import { type Content, html, legend, type Markup, percent } from './html.ts';
import type { Ledger } from './ledger.ts';

const LABELLED_FROM = 0.025;

type Bar = { from: number; to: number; tone: string; label: string; about: string };
export type Span = { from: number; to: number };

/** Bars that overlap go on lanes of their own. */
function lanesOf(bars: Bar[]): Bar[][] {
  const lanes: Bar[][] = [];
  for (const bar of bars) {
    const free = lanes.find((lane) => (lane.at(-1)?.to ?? 0) <= bar.from);
    if (free) free.push(bar);
    else lanes.push([bar]);
  }
  return lanes;
}

export function axis({ from, to }: Span): Markup {
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => html`<span>${duration((to - from) * share)}</span>`);
  return html`<div class="row"><span></span><div class="axis">${ticks}</div></div>`;
}

function row(name: string, bars: Bar[], span: Span): Content {
  const length = span.to - span.from;
  const drawn = ({ from, to, tone, label, about }: Bar): Markup =>
    html`<i class="bar ${tone}" style="left:${percent(from - span.from, length)};width:${percent(to - from, length)}" title="${about} (${duration(to - from)})">${to - from > length * LABELLED_FROM && label}</i>`;
  const lanes = lanesOf(bars).map((lane) => html`<div class="lane">${lane.map(drawn)}</div>`);
  return bars.length > 0 && html`<div class="row"><span>${name}</span><div>${lanes}</div></div>`;
}

export function timeline(m: Mission, ledger: Ledger, span: Span): Markup {
  const failed = new Set(ledger.leases.flatMap((lease) => (lease.failed ? lease.id : [])));
  const barOf = (run: Run): Bar => ({
    from: run.from,
    to: run.to ?? span.to,
    tone: failed.has(run.id) ? 'bad' : run.role,
    label: `${failed.has(run.id) ? '✗ ' : ''}${run.features.join(', ') || run.job}`,
    about: `${holderText(run)}: ${run.outcome ? runOutcomeText(run.outcome) : 'running'}`,
  });
  const runsOf = (role: Run['role']): Bar[] => m.agents.runs.filter((run) => run.role === role).map(barOf);
  const between = m.lifecycle.phases.flatMap(({ phase, at }, index) =>
    phase === 'orchestrator'
      ? {
          from: at,
          to: m.lifecycle.phases[index + 1]?.at ?? span.to,
          tone: phase,
          label: '',
          about: 'no agent running',
        }
      : [],
  );
  const waits = ledger.waits.map(({ from, to = span.to }) => ({
    from,
    to: Math.min(to, span.to),
    tone: 'person',
    label: 'waiting',
    about: 'waiting for the person',
  }));
  return html`<div class="panel">${[
    row(modeOf(m) === 'direct' ? 'Engine' : 'Orchestrator', between, span),
    row('Workers', runsOf('worker'), span),
    row('Validators', runsOf('validator'), span),
    row('Advisers', runsOf('adviser'), span),
    row('Person', waits, span),
    axis(span),
    failed.size > 0 && legend({ bad: 'found or ended in a failure' }),
  ]}</div>`;
}
