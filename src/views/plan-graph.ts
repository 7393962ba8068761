import { orderOf } from '../engine/plan/order.ts';
import { type FeatureSpec, handlersOf, type Plan, routeTargetsOf } from '../engine/plan/plan.ts';
import { plain } from './plain.ts';

const oneLine = (text: string): string => plain(text).replace(/\s+/g, ' ').trim();
/** A person approves a command by reading it, so a line break in it must show. */
const commandText = (command: string): string =>
  /[\p{Cc}\p{Cf}]/u.test(command) ? plain(JSON.stringify(command)) : command;

const MARKS = { work: '○', decision: '◇', checkpoint: '■', group: '▣' };

/** The graph in stages: what stands in one stage waits only for earlier ones. */
export function planText(plan: Plan): string {
  const { stages } = orderOf(plan.features);
  const handlers = handlersOf(plan.features);
  const onFailure: string[] = [];
  const staged: string[][] = [];
  for (const feature of plan.features) {
    if (feature.parent !== undefined && handlers.has(feature.parent)) handlers.add(feature.id);
    const stage = stages.get(feature.id) ?? 1;
    staged[stage] ??= [];
    if (handlers.has(feature.id)) onFailure.push(featureText(feature));
    else staged[stage].push(featureText(feature));
  }
  const count = plan.features.length;
  const heading = [
    plan.goal && `Goal: ${oneLine(plan.goal)}`,
    `${count} feature${count === 1 ? '' : 's'}${plan.version ? `, version ${oneLine(plan.version)}` : ''}`,
    ...plan.checks.map((check) => `Mission-wide check: ${commandText(check)}`),
  ];
  return [
    heading.filter(Boolean),
    ...staged.filter((entries) => entries.length > 0).map((entries, index) => [`Stage ${index + 1}`, ...entries]),
    ...(onFailure.length > 0 ? [['Only after a failure', ...onFailure]] : []),
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function featureText(feature: FeatureSpec): string {
  const { id, kind, description, dependencies, question, routes, loop } = feature;
  const routeLines = Object.entries(routes ?? {}).map(
    ([label, { when, to }]) => `${label} → ${to.join(', ') || 'carry on'}${when ? ` (${when})` : ''}`,
  );
  const prose = [
    feature.parent && `part of ${feature.parent}`,
    dependencies.length > 0 && `after ${dependencies.join(', ')}`,
    question && question !== description && `asks: ${question}`,
    kind === 'checkpoint' && 'waits for the person',
    ...routeLines,
    routes && !routes.uncertain && 'uncertain → ask the person',
    feature.minConfidence !== undefined && `needs a confidence of ${feature.minConfidence}`,
    feature.files && `files: ${feature.files.join(', ')}`,
    feature.doneWhen && `done when: ${feature.doneWhen}`,
    feature.onFail && `on failure → ${feature.onFail}, then back`,
    feature.sideEffect && 'side effect: runs once',
    feature.dynamic && 'dynamic: may gain sub-features',
  ];
  const details = [
    ...prose.map((line) => line && oneLine(line)),
    feature.check && `check: ${commandText(feature.check)}`,
    loop && `loop, at most ${loop.maxIterations} times, until: ${commandText(loop.until)}`,
  ].filter(Boolean);
  const branches = details.map((line, index) => `    ${index === details.length - 1 ? '└' : '├'} ${line}`);
  return [`  ${MARKS[kind]} ${oneLine(`${id}: ${description}`)}`, ...branches].join('\n');
}

/** Mermaid reads quotes, HTML, Markdown and directives inside a label, so all but plain characters become entities. */
function escaped(text: string): string {
  const characters = [...oneLine(text)];
  const short = characters.length > 60 ? `${characters.slice(0, 60).join('')}…` : characters.join('');
  return short.replace(/[^\p{L}\p{M}\p{N} .,?/…-]/gu, (character) => `#${character.codePointAt(0)};`);
}

const SHAPES = { work: ['[', ']'], decision: ['{', '}'], checkpoint: ['([', '])'], group: ['[[', ']]'] };

export function planMermaid(plan: Plan): string {
  // Nodes are numbered, since an id such as `end` is a Mermaid keyword.
  const nodes = new Map(plan.features.map(({ id }, index) => [id, `f${index}`]));
  const targets = new Map(plan.features.map((feature) => [feature.id, new Set(routeTargetsOf(feature))]));
  const lines = plan.features.flatMap((feature) => {
    const { id, kind, loop, onFail, parent } = feature;
    const node = nodes.get(id);
    const [open, close] = SHAPES[kind];
    const label = [id, feature.description, feature.sideEffect && 'runs once', feature.dynamic && 'dynamic'];
    return [
      `${node}${open}"${label.flatMap((part) => (part ? escaped(part) : [])).join('<br>')}"${close}`,
      ...feature.dependencies
        .filter((from) => !targets.get(from)?.has(id))
        .map((from) => `${nodes.get(from)} --> ${node}`),
      ...Object.entries(feature.routes ?? {}).flatMap(([route, { to }], index) => {
        const ends = to.length > 0 ? to.map((target) => nodes.get(target)) : [`${node}r${index}(("carry on"))`];
        return ends.map((end) => `${node} -->|"${escaped(route)}"| ${end}`);
      }),
      loop && `${node} -->|"at most ${loop.maxIterations} times"| ${node}`,
      onFail && `${node} -.->|"on failure"| ${nodes.get(onFail)}`,
      parent && `${nodes.get(parent)} -.-|"part"| ${node}`,
    ];
  });
  return ['flowchart TD', ...lines.filter(Boolean).map((line) => `  ${line}`)].join('\n');
}
