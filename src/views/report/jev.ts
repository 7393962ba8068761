import type { JevAnswer } from '../../engine/jev/answers.ts';
import { bandOf, NOULS, type NoulId } from '../../engine/jev/bands.ts';
import { counted, duration, listed } from '../../engine/wording.ts';
import { type Content, html, legend, type Markup, percent, table } from './html.ts';
import { grouped, type Ledger } from './ledger.ts';
import { axis, type Span } from './timeline.ts';

const TOP_SCORE = 4;
const CHOICES_SHOWN = 5;

type Heard = Ledger['receipts'][number];
type Dot = { id: string; heard: Heard; answer: Exclude<JevAnswer, { type: 'choice' }> };

function dot({ id, heard, answer }: Dot, span: Span): Markup {
  const { at, gate, features, action, jev, policy } = heard;
  const [value, top] = answer.type === 'noul' ? [answer.noul, 1] : [answer.score, TOP_SCORE];
  const doubts = Object.hasOwn(NOULS, id) && bandOf(id as NoulId, jev, policy) !== 'ignore';
  return html`<i class="dot ${doubts ? 'bad' : 'worker'}" style="left:${percent(at - span.from, span.to - span.from)};bottom:${percent(Math.min(value, top), top)}" title="${id} ${value} at the ${gate} gate${features.length > 0 && ` of ${listed(features)}`}: ${action}"></i>`;
}

function silence(receipts: Heard[]): string {
  const causes = grouped(receipts, ({ jev }) => (jev.ok ? [] : [jev.cause === 'not-asked' ? jev.detail : jev.cause]));
  const gates = receipts.filter(({ jev }) => !jev.ok).length;
  return gates ? `Checks alone decided at ${counted(gates, 'gate')} (${listed([...causes.keys()])}).` : '';
}

export function jevAnswers({ receipts }: Ledger, span: Span): Content {
  const answers = receipts.flatMap((heard) =>
    Object.entries(heard.jev.ok ? heard.jev.answers : {}).map(([id, answer]) => ({ id, heard, answer })),
  );
  if (!answers.length) return html`<p class="quiet">Jev gave no answers. ${silence(receipts)}</p>`;
  const dots = answers.filter((each): each is Dot => each.answer.type !== 'choice');
  const rows = [...grouped(dots, ({ id }) => [id])].map(
    ([id, series]) =>
      html`<div class="row"><span>${id}<small>0 to ${series[0]?.answer.type === 'score' ? TOP_SCORE : 1}</small></span><div class="series">${series.map((each) => dot(each, span))}</div></div>`,
  );
  const choices = answers.flatMap(({ id, heard: { at, features, action }, answer }) =>
    answer.type === 'choice'
      ? [[duration(at - span.from), id, listed(features), answer.choice, answer.confidence.toFixed(2), action]]
      : [],
  );
  const chosen = table(['At', 'Question', 'Feature', 'Jev chose', 'Confidence', 'Outcome'], choices);
  return html`<div class="panel">${[
    rows.length > 0 && [rows, axis(span), legend({ worker: 'calm', bad: 'past a threshold' })],
    choices.length > CHOICES_SHOWN
      ? html`<details><summary>${choices.length} choices</summary>${chosen}</details>`
      : chosen,
  ]}<p class="quiet">${silence(receipts)}</p></div>`;
}
