import { type Verdict, verdictsOf } from '../../engine/contract/verdicts.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { clip } from '../../engine/wording.ts';
import { anchorOf } from './graph.ts';
import { type Content, html, type Markup, prose } from './html.ts';

/** By path in `.mission/`: each picture as a `data:` address, and the text of the other files. */
export type Attachments = { pictures: Map<string, string>; texts: Map<string, string> };

const TEXT_CHARS = 20_000;
const TONES = { met: 'completed', unmet: 'failed', unverified: 'person' };

function attachment(path: string, { pictures, texts }: Attachments): Markup {
  const [picture, text] = [pictures.get(path), texts.get(path)];
  if (picture) return html`<figure><img src="${picture}" alt="${path}"><figcaption>${path}</figcaption></figure>`;
  if (text === undefined) return html`<p class="quiet">Not shown here: <code>${path}</code></p>`;
  return html`<details><summary><code>${path}</code></summary><pre>${clip(text, TEXT_CHARS)}</pre></details>`;
}

export function statements(m: Mission, attachments: Attachments): Content {
  const shown = new Set<string>();
  // One screenshot often answers for several statements.
  const once = (path: string): Markup =>
    shown.has(path)
      ? html`<p class="quiet">See <code>${path}</code> above.</p>`
      : shown.add(path) && attachment(path, attachments);
  function entry({ id, text, features, answer }: Verdict): Markup {
    const state = answer
      ? html`<b class="state ${TONES[answer.result]}">${answer.result}</b>`
      : html`<b class="state pending">no answer</b>`;
    const links = features.map((feature, at) => html`${at ? ', ' : ''}<a href="#${anchorOf(feature)}">${feature}</a>`);
    return html`<div class="statement"><p><b>${id}</b> ${state}</p><div><p class="words">${prose(text)}</p>
<p class="quiet">${links}${links.length > 0 && !!answer?.evidence && ' · '}${prose(answer?.evidence ?? '')}</p>${answer?.attachments?.map(once)}</div></div>`;
  }
  const verdicts = verdictsOf(m);
  return verdicts.length > 0 && html`<div class="panel">${verdicts.map(entry)}</div>`;
}
