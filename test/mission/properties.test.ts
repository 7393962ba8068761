import fc from 'fast-check';
import { expect, test } from 'vitest';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { checksOf } from '../../src/engine/plan/plan.ts';
import { actions, opinions, plans, settings } from './generators.ts';
import { world } from './world.ts';

const RUNS = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };
const at = (items, index) => items[index % items.length];

function perform(w, plan, action) {
  const { name, which } = action;
  const lease = at(w.m.leases, which);
  const feature = at(plan.features, which);
  const step = w.step();
  if (name === 'obey' && step.kind === 'dispatch')
    for (const { role, features } of step.offers) w.dispatch(role, features);
  if (name === 'dispatch') w.dispatch(action.role, [feature.id]);
  if (name === 'reply' && lease) w.reply(lease, action.fields);
  if (name === 'edit' && w.m.active) {
    const path = action.inTests ? 'test/a.test.js' : `src/${lease?.features[0] ?? feature.id}.js`;
    w.edit(
      path,
      action.red.map((index) => at(checksOf(plan), index)),
    );
  }
  if (name === 'stop') w.stop(action.message);
  if (name === 'say') w.say(action.words);
  if (name === 'jev') w.jev = action.opinion;
  if (name !== 'other') return;
  if (action.what === 'kill' && lease) w.kill(lease);
  if (action.what === 'exit') w.exit();
  if (action.what === 'resume') w.resume();
  if (action.what === 'hours') w.now += 3 * 3_600_000;
}

/** Agents that do sound work, and a person who answers whatever is asked. Gives the questions that were asked. */
function cooperate(w, plan) {
  const asked = [];
  for (let turns = 0; !w.m.completedAt; turns++) {
    if (turns > 300) throw new Error(`No way out of ${JSON.stringify(w.step())}`);
    const step = w.step();
    const [lease] = w.m.leases;
    if (step.kind === 'ended') w.resume();
    else if (lease) w.reply(lease, { notMine: ['src', 'test'] });
    else if (step.kind === 'ask') {
      asked.push(step.question.kind);
      w.say(step.question.options?.[0] ?? 'continue');
    } else if (step.kind === 'dispatch') for (const { role, features } of step.offers) w.dispatch(role, features);
    else if (step.kind === 'replan') w.commit([{ type: 'planned', plan }]);
    else w.stop();
  }
  return asked;
}

/** Judged from the journal and the simulated project alone, never from the engine's own state. */
function expectEvidence(w, plan) {
  const events = w.journal.map(({ event }) => event);
  const passes = events.flatMap(({ report }) =>
    report?.verdict === 'PASS' && report.job !== 'tests-first' ? [report] : [],
  );
  expect(passes.at(-1)?.tree).toBe(w.tree());
  for (const command of plan.checks) expect(w.red).not.toContain(command);
  const called = plan.features.flatMap(({ onFail }) => onFail ?? []);
  const handlers = [...called, ...plan.features.filter(({ parent }) => called.includes(parent)).map(({ id }) => id)];
  for (const { id, kind, check, loop } of plan.features) {
    const status = w.statuses()[id];
    if (status === 'skipped') {
      expect(
        handlers.includes(id) || events.some((event) => event.type === 'skipped' && event.features.includes(id)),
      ).toBe(true);
      continue;
    }
    expect(status).toBe('completed');
    if (!handlers.includes(id))
      for (const command of [check, loop?.until]) if (command) expect(w.red).not.toContain(command);
    if (kind === 'work') expect(passes.some(({ features }) => features.includes(id))).toBe(true);
    if (kind === 'checkpoint') expect(w.m.answers.some(({ question }) => question.feature === id)).toBe(true);
  }
}

function expectOrder({ m, journal }) {
  const roles = m.leases.map(({ role }) => role);
  const workers = m.leases.filter(({ role }) => role === 'worker').flatMap(({ features }) => features);
  if (m.settings.strictPhaseLock) expect(roles.includes('worker') && roles.includes('validator')).toBe(false);
  expect(workers.length).toBeLessThanOrEqual(m.settings.maxParallel);
  expect(
    m.features
      .filter(({ status }) => status === 'in-progress')
      .map(({ spec }) => spec.id)
      .sort(),
  ).toEqual(workers.sort());
  for (const { spec, attempts } of m.features.filter((feature) => feature.spec.sideEffect)) {
    const allowed = journal.filter(({ event }) => event.type === 'answered' && event.text === 'again').length;
    expect(attempts, spec.id).toBeLessThanOrEqual(1 + allowed);
  }
}

test('no sequence of events completes a mission without evidence, or leaves it with no way out', () => {
  let completedAtRandom = 0;
  fc.assert(
    fc.property(plans, settings, actions, opinions, (plan, chosen, sequence, opinion) => {
      const w = world(plan, chosen);
      for (const action of sequence) {
        perform(w, plan, action);
        expectOrder(w);
      }
      if (w.m.completedAt) completedAtRandom += 1;
      else {
        w.exit();
        expect(w.m).toMatchObject({ active: false, leases: [] });
        w.jev = opinion;
        w.edit('README.md', []);
        cooperate(w, plan);
      }
      expectEvidence(w, plan);
    }),
    RUNS,
  );
  expect(completedAtRandom).toBeGreaterThan(5);
});

test('a mission can be completed from any state without exiting it first', () => {
  fc.assert(
    fc.property(plans, settings, actions, (plan, chosen, sequence) => {
      const w = world(plan, chosen);
      for (const action of sequence) perform(w, plan, action);
      if (!w.m.completedAt) w.edit('README.md', []);
      for (const lease of [...w.m.leases]) w.kill(lease);
      cooperate(w, plan);
      expectEvidence(w, plan);
    }),
    RUNS,
  );
});

test('no answers from Jev hold up a sound mission, or bring in a person whom the plan does not ask for', () => {
  fc.assert(
    fc.property(plans, opinions, (plan, opinion) => {
      const w = world(plan);
      w.jev = opinion;
      const asked = cooperate(w, plan);
      expect(asked.filter((kind) => kind !== 'checkpoint' && kind !== 'decision')).toEqual([]);
      expectEvidence(w, plan);
    }),
    RUNS,
  );
});

test('folding the journal again gives the same mission', () => {
  fc.assert(
    fc.property(plans, settings, actions, (plan, chosen, sequence) => {
      const w = world(plan, chosen);
      for (const action of sequence) perform(w, plan, action);
      const [first, ...rest] = JSON.parse(JSON.stringify(w.journal));
      const again = begin(first.event, first.at);
      for (const { event, at: time } of rest) evolve(again, event, time);
      expect(again).toEqual(w.m);
    }),
    { ...RUNS, numRuns: 100 },
  );
});
