import { expect, test } from 'vitest';
import { planMermaid, planText } from '../../src/views/plan-graph.ts';
import { decision, planOf, work } from './plans.ts';

const plan = planOf({
  goal: 'Ship',
  checks: ['npm test'],
  features: [
    work('end', { dependencies: ['a'], sideEffect: true }),
    decision('d', { yes: { when: 'needed', to: 'a' }, no: { to: [] } }),
    work('a', { onFail: 'h', loop: { maxIterations: 3, until: 'x' } }),
    work('h'),
  ],
});

test('the text shows features in the order in which they can start', () => {
  expect(planText(plan)).toBe(`Goal: Ship
4 features
Mission-wide check: npm test

Stage 1
  ◇ d: Which?
    ├ yes → a (needed)
    ├ no → carry on
    └ uncertain → ask the person

Stage 2
  ○ a: Build a
    ├ after d
    ├ on failure → h, then back
    └ loop, at most 3 times, until: x

Stage 3
  ○ end: Build end
    ├ after a
    └ side effect: runs once

Only after a failure
  ○ h: Build h`);
});

test('the Mermaid graph has each edge once', () => {
  expect(planMermaid(plan)).toBe(`flowchart TD
  f0["end<br>Build end<br>runs once"]
  f2 --> f0
  f1{"d<br>Which?"}
  f1 -->|"yes"| f2
  f1 -->|"no"| f1r1(("carry on"))
  f2["a<br>Build a"]
  f2 -->|"at most 3 times"| f2
  f2 -.->|"on failure"| f3
  f3["h<br>Build h"]`);
});

test("a plan's text stays text in both drawings", () => {
  const text = '\u001b[2J"]\nStage 9 <b>`x`</b> %%{init}';
  const odd = planOf({ goal: text, checks: [text], features: [{ id: 'a', description: text, check: text }] });
  expect(planText(odd)).not.toContain('\u001b');
  expect(planText(odd)).not.toMatch(/^Stage 9/m);
  expect(planMermaid(odd)).toMatch(/^flowchart TD\n {2}f0\["a<br>[^"<>`%\n]+"\]$/);
});
