import type { Mission } from '../../engine/mission/state/mission.ts';
import { duration } from '../../engine/wording.ts';
import { dollars, sum, usageByRole } from '../usage.ts';
import { type Content, html, prose, table } from './html.ts';
import { grouped, type Ledger } from './ledger.ts';

const figures = (ms: number, tokens: number, usd: number): string[] => [
  ms ? duration(ms) : '–',
  tokens ? tokens.toLocaleString('en-US') : '–',
  usd ? dollars(usd) : '–',
];

export function cost(m: Mission, { receipts }: Ledger, now: number): Content {
  const agents = usageByRole(m, now).map(({ role, models, runs, ms, tokens, costUsd }) => [
    role,
    models.join(' + '),
    runs || '–',
    ...figures(ms, tokens, costUsd),
  ]);
  const replies = receipts.flatMap(({ jev }) => (jev.ok ? jev : []));
  const jev = [...grouped(replies, ({ model }) => [model])].map(([model, calls]) => {
    const ms = sum(calls, (call) => call.ms);
    const tokens = sum(calls, (call) => call.tokens);
    return ['Jev', model, calls.length, ...figures(ms, tokens, 0)];
  });
  const total = m.spending.totalUsd
    ? `${dollars(m.spending.totalUsd)} in all, as Claude Code estimates it.`
    : 'With mods off, Claude Code gives a price only to `mission run`.';
  const rows = table(['Role', 'Model', 'Runs', 'Time', 'Tokens', 'Cost'], [...agents, ...jev]);
  return html`${!!rows && html`<div class="panel figures">${rows}</div>`}<p class="quiet">${prose(total)}</p>`;
}
