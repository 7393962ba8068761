import type { Asking, Line, LiveView, Section, Tone } from '../views/live.ts';
import type { Elements } from './mods-api.ts';

/** The host's element factory, a global of the module's environment. */
declare const h: (tag: unknown, props: Record<string, unknown>, ...children: unknown[]) => unknown;

export type Actions = { open(): unknown; stop(): unknown; answer(question: string, choice: string): unknown };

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
const drawKeys = (ui: Elements, text: string): unknown => drawLine(ui, [{ text, tone: 'quiet' }]);

const drawButton = (ui: Elements, label: string, onPress: () => unknown, autoFocus = true): unknown =>
  h(
    ui.Box,
    { flexShrink: 0, gap: 1 },
    h(ui.Button, { label, onPress, ...(autoFocus && { autoFocus }) }),
    ...(autoFocus ? [drawKeys(ui, 'ctrl+x tab')] : []),
  );

/** No choice takes the focus by itself, and each question's have keys of their own: a stray Enter must approve nothing. */
const drawChoices = (ui: Elements, { id, choices }: Asking, { answer }: Actions): unknown =>
  h(
    ui.Box,
    { flexWrap: 'wrap', columnGap: 1 },
    ...choices.map(({ word, label }, index) =>
      h(ui.Button, { key: `${id}/${index}`, label, onPress: () => answer(id, word) }),
    ),
    drawKeys(ui, 'ctrl+x tab, tab, enter'),
  );

export function drawBand(ui: Elements, { band, asking }: LiveView, actions: Actions): unknown {
  const line = h(ui.Box, { flexShrink: 1 }, drawLine(ui, band));
  return h(
    ui.Box,
    { flexDirection: 'column' },
    h(ui.Box, { gap: 2 }, line, drawButton(ui, 'Details', actions.open)),
    ...(asking?.inBand ? [drawLine(ui, asking.inBand, true), drawChoices(ui, asking, actions)] : []),
  );
}

export function drawPane(ui: Elements, view: LiveView | undefined, actions: Actions): unknown {
  if (!view) return drawLine(ui, [{ text: 'Nothing to show. /mission-status tells more.' }], true);
  const { pane, asking, active } = view;
  const sections = pane.map((section) => drawSection(ui, section));
  // The buttons come early, so that a short terminal still shows them. The second section is then the question.
  const buttons = [
    ...(asking ? [drawChoices(ui, asking, actions)] : []),
    ...(active ? [drawButton(ui, 'Stop the mission', actions.stop, !asking)] : []),
  ];
  return h(ui.Box, { flexDirection: 'column', gap: 1 }, ...sections.toSpliced(asking ? 2 : 1, 0, ...buttons));
}
