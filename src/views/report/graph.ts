import { Graph, layout } from '@dagrejs/dagre';
import type { Feature } from '../../engine/mission/state/feature.ts';
import { featureOf, statusOf } from '../../engine/mission/state/feature.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { clip, listed, oneLine } from '../../engine/wording.ts';
import { MARKS } from '../status.ts';
import { type Content, html, legend, type Markup } from './html.ts';
import { grouped } from './ledger.ts';
import { type Arrow, type Sheet, sheetsOf } from './sheets.ts';

const ROOMY_UP_TO = 16;
const ROOMY = { name: 'roomy', width: 176, height: 62, columns: 4, nodesep: 14, ranksep: 40 };
const DENSE = { name: 'dense', width: 142, height: 26, columns: 5, nodesep: 6, ranksep: 34 };
const LABEL = { letter: 6.5, height: 14, letters: 16 };

type Size = typeof ROOMY;
type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };

export const anchorOf = (id: string): string => `feature-${id}`;

const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** Leaves each point and reaches the next one level, so that arrows gather instead of crossing at angles. */
function curve(points: Point[]): string {
  const steps = points.map((to, index) => {
    const from = points[index - 1];
    const x = ((from?.x ?? 0) + to.x) / 2;
    return from ? `C${at({ x, y: from.y })} ${at({ x, y: to.y })} ${at(to)}` : `M${at(to)}`;
  });
  return steps.join('');
}

const boxed = ({ x, y, width, height }: Box, content: Markup): Markup =>
  html`<foreignObject x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}">${content}</foreignObject>`;

function card(feature: Feature): Markup {
  const [spec, status] = [feature.spec, statusOf(feature)];
  const about = oneLine(spec.description, 160);
  return html`<a class="node ${status} ${spec.kind}" href="#${anchorOf(spec.id)}" title="${spec.id} (${status}): ${about}"><b><i>${MARKS[status]}</i> ${spec.id}</b><span>${about}</span></a>`;
}

function stub(ids: string[]): Markup {
  const [first = ''] = ids;
  return html`<a class="node stub" href="#${anchorOf(first)}" title="${listed(ids, 40)}"><b>${ids.length > 2 ? `${ids.length} features` : ids.join(', ')}</b></a>`;
}

function drawing(m: Mission, sheet: Sheet, size: Size): Markup {
  const { width, height, nodesep, ranksep } = size;
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep, ranksep, edgesep: 2, marginx: 1, marginy: 1 });
  // The library's own nodes have names such as `_root1`, which a feature could have too.
  const key = (id: string): string => `#${id}`;
  const cards = new Map(sheet.ids.map((id) => [id, card(featureOf(m, id) as Feature)]));
  for (const id of sheet.ids) graph.setNode(key(id), { width, height });
  const arrows = [...sheet.arrows];
  for (const [to, incoming] of grouped(sheet.beyond, (arrow) => [arrow.to])) {
    const sources = incoming.map(({ from }) => from);
    const from = `after ${sources.join(' ')}`;
    cards.set(from, stub(sources));
    graph.setNode(key(from), { width: DENSE.width - 20, height: DENSE.height });
    arrows.push({ ...(incoming.length === 1 ? incoming[0] : {}), from, to });
  }
  const labelOf = ({ label = '' }: Arrow): string => clip(label, LABEL.letters);
  // The layout stacks the earliest arrow lowest.
  for (const arrow of arrows.toReversed()) {
    const room = labelOf(arrow).length * LABEL.letter;
    graph.setEdge(key(arrow.from), key(arrow.to), room ? { width: room, height: LABEL.height, labelpos: 'c' } : {});
  }
  layout(graph);

  const lines = arrows.map((arrow) => {
    const [from, to]: [Box, Box] = [graph.node(key(arrow.from)), graph.node(key(arrow.to))];
    const edge: Box & { points: Point[] } = graph.edge(key(arrow.from), key(arrow.to));
    const label = arrow.label ? [-0.5, 0.5].map((side) => ({ x: edge.x + side * edge.width, y: edge.y })) : [];
    const bends = edge.points.length > 3 ? edge.points.slice(1, -1) : label;
    const path = curve([{ x: from.x + from.width / 2, y: from.y }, ...bends, { x: to.x - to.width / 2 - 6, y: to.y }]);
    return html`<path class="${arrow.dashed ? 'arrow dashed' : 'arrow'}" d="${path}"/>${
      !!arrow.label && html`<text x="${edge.x}" y="${edge.y + 4}">${labelOf(arrow)}</text>`
    }`;
  });
  const { width: across = 0, height: down = 0 } = graph.graph();
  return html`<svg width="${across}" height="${down}" viewBox="0 0 ${across} ${down}" style="min-width:${Math.round(across * 0.75)}px">${lines}${[
    ...cards,
  ].map(([id, content]) => boxed(graph.node(key(id)), content))}</svg>`;
}

export function featureGraph(m: Mission): Content {
  if (!m.features.length) return html`<p class="quiet">There is no plan yet.</p>`;
  const size = m.features.length > ROOMY_UP_TO ? DENSE : ROOMY;
  const sheets = sheetsOf(
    m.features.map(({ spec }) => spec),
    size.columns,
  );
  const statuses = Object.fromEntries(m.features.map(statusOf).map((status) => [status, status]));
  return html`<svg class="defs"><marker id="tip" viewBox="0 0 6 6" refY="3" markerWidth="6" markerHeight="6" markerUnits="userSpaceOnUse"><path d="M0 0L6 3L0 6z"/></marker></svg>
<div class="panel"><div class="graph scroll ${size.name}">${sheets.map((sheet) => drawing(m, sheet, size))}</div>${legend(
    {
      ...statuses,
      ...(sheets.some(({ beyond }) => beyond.length) ? { stub: 'drawn elsewhere' } : {}),
    },
  )}</div>`;
}
