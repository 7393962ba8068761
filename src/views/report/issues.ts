import { type Issue, SEVERITIES } from '../../engine/gate/replies.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { counted } from '../../engine/wording.ts';
import { issuesTrend } from '../state-files.ts';
import { type Content, html, legend, type Markup, percent, prose } from './html.ts';

const LEVELS = SEVERITIES.map((severity) => severity.toLowerCase() as Lowercase<typeof severity>);
const MAX_LABELS = 20;

export const issueLine = ({ severity, file, line, description }: Issue): Markup =>
  html`<b class="severity ${severity.toLowerCase()}">${severity}</b> ${!!file && html`<code>${file}${!!line && `:${line}`}</code> `}${prose(description)}`;

export function issueTrend(m: Mission): Content {
  const trend = issuesTrend(m);
  const most = trend.reduce((top, { total }) => Math.max(top, total), 0);
  if (!most)
    return html`<p class="quiet">${trend.length ? `No issue in ${counted(trend.length, 'validation round')}.` : 'No validator has reported yet.'}</p>`;
  const every = Math.ceil(trend.length / MAX_LABELS);
  const columns = trend.map((round, index) => {
    const about = `Round ${round.round} (${m.findings.reports[index]?.features.join(', ')}): ${counted(round.total, 'issue')}`;
    const parts = LEVELS.filter((level) => round[level]).map(
      (level) => html`<i class="${level}" style="height:${percent(round[level], most)}"></i>`,
    );
    const count = (every === 1 || round.total === most) && html`<b>${round.total}</b>`;
    return html`<div title="${about}"><div class="stack">${parts}${count}</div><span>${index % every === 0 && round.round}</span></div>`;
  });
  const seen = LEVELS.filter((level) => trend.some((round) => round[level])).reverse();
  return html`<div class="panel"><div class="trend">${columns}</div>${legend(Object.fromEntries(seen.map((level) => [level, level])))}</div>`;
}
