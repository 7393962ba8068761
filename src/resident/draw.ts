import type { Line, LiveView, Section, Tone } from '../views/live.ts';
import type { Elements } from './mods-api.ts';

/** The host's element factory, a global of the module's environment. */
declare const h: (tag: unknown, props: Record<string, unknown>, ...children: unknown[]) => unknown;

const STYLES: Record<Tone, Record<string, unknown>> = {
  strong: { bold: true },
  quiet: { dimColor: true },
  accent: { color: 'suggestion' },
  good: { color: 'success' },
  bad: { color: 'error' },
  waiting: { color: 'warning' },
};

/** Only `Text` is used for what people and models wrote: it reads no markup. */
const drawLine = ({ Text }: Elements, line: Line, wrap = false): unknown =>
  h(
    Text,
    { wrap: wrap ? 'wrap' : 'truncate-end' },
    ...line.map(({ text, tone }) => h(Text, tone ? STYLES[tone] : {}, text)),
  );

const drawSection = (ui: Elements, { title, lines, wrap }: Section): unknown =>
  h(
    ui.Box,
    { flexDirection: 'column' },
    drawLine(ui, [{ text: title, tone: 'strong' }]),
    ...lines.map((line) => drawLine(ui, line, wrap)),
  );

/** The keys are spelled out, since not every terminal reports clicks. */
const drawButton = (ui: Elements, label: string, onPress: () => unknown): unknown =>
  h(
    ui.Box,
    { flexShrink: 0, gap: 1 },
    h(ui.Button, { label, autoFocus: true, onPress }),
    drawLine(ui, [{ text: 'ctrl+x tab', tone: 'quiet' }]),
  );

export const drawBand = (ui: Elements, { band }: LiveView, open: () => unknown): unknown =>
  h(ui.Box, { gap: 2 }, h(ui.Box, { flexShrink: 1 }, drawLine(ui, band)), drawButton(ui, 'Details', open));

export function drawPane(ui: Elements, view: LiveView | undefined, stop: () => unknown): unknown {
  if (!view) return drawLine(ui, [{ text: 'Nothing to show. /mission-status tells more.' }], true);
  const [head, ...rest] = view.pane.map((section) => drawSection(ui, section));
  // The button comes early, so that a short terminal still shows it.
  const buttons = view.active ? [drawButton(ui, 'Stop the mission', stop)] : [];
  return h(ui.Box, { flexDirection: 'column', gap: 1 }, head, ...buttons, ...rest);
}
