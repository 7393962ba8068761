import { plain } from '../plain.ts';

/** Only `html` and `trusted` make markup, so a string can reach the page in no way but escaped. */
export type Markup = { readonly markup: string };
export type Content = Markup | string | number | false | undefined | Content[];

const escaped = (text: string): string => plain(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function written(content: Content): string {
  if (content === false || content === undefined) return '';
  if (Array.isArray(content)) return content.map(written).join('');
  return typeof content === 'object' ? content.markup : escaped(String(content));
}

export const trusted = (markup: string): Markup => ({ markup });

export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  trusted(parts.map((part, index) => part + written(values[index])).join(''));

/** Shows what stands between backticks as code. */
export const prose = (text: string): Content =>
  text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

export const percent = (part: number, whole: number): string => `${((100 * part) / (whole || 1)).toFixed(2)}%`;

export const section = (id: string, title: string, body: Content): Content =>
  !!body && html`<section id="${id}"><h2>${title}</h2>${body}</section>\n`;

export const list = (items: Content[]): Content =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

export const table = (heads: string[], rows: Content[][]): Content =>
  rows.length > 0 &&
  html`<div class="scroll"><table><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr>${rows.map(
    (row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  )}</table></div>`;

export const legend = (labels: Record<string, string>): Markup =>
  html`<p class="legend">${Object.entries(labels).map(([tone, label]) => html`<span><i class="${tone}"></i>${label}</span>`)}</p>`;

export const mark = (good: boolean): Markup =>
  good ? html`<b class="mark good">✓</b>` : html`<b class="mark bad">✗</b>`;
