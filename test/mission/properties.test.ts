import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit } from '../../src/engine/mission/schedule/admit.ts';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { isActive, isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { checksOf } from '../../src/engine/plan/plan.ts';
import { cases } from '../support/cases.ts';
import { cooperate } from './cooperate.ts';
import { actions, opinions, outlines, planFrom, settings, wait } from './generators.ts';
import { missionWith } from './memory-mission.ts';

const RUNS = { seed: 20270102, numRuns: cases(400) };
const OUTPUT = 'junit.xml';
const at = (items, index) => items[index % items.length];

async function start(outline, chosen) {
  const w = await missionWith(planFrom(outline), chosen);
  const pending = { onCheck: undefined, onJev: undefined };
  const game = {
    w,
    outline,
    pending,
    writesOutput: false,
  };
  for (const moment of Object.keys(pending))
    w.world[moment] = () => {
      pending[moment]?.();
      pending[moment] = undefined;
      if (moment === 'onCheck' && game.writesOutput) w.edit(OUTPUT);
    };
  return game;
}

async function perform(game, action) {
  const { w } = game;
  const { name, which } = action;
  const [m, plan] = [w.m, w.latestPlan()];
  const lease = at(m.agents.leases, which);
  const feature = at(plan.features, which);
  const source = `src/${lease?.features[0] ?? feature.id}.js`;
  const red = action.red?.map((index) => at(checksOf(plan), index));
  if (name === 'obey') for (const { role, features } of w.step().offers ?? []) await w.dispatch(role, features);
  if (name === 'dispatch') await w.dispatch(action.role, [feature.id]);
  if (name === 'reply' && lease) await w.reply(lease, action.fields);
  if (name === 'edit' && isActive(m)) w.edit(action.inTests ? 'test/a.test.js' : source, red);
  if (name === 'edit during') game.pending[action.wait] = () => w.edit(source, red);
  if (name === 'replan' && isActive(m)) await replan(game, which, action.kind);
  if (name === 'stop') await w.stop(action.message);
  if (name === 'say') await w.say(action.words);
  if (name === 'jev') w.world.opinion = action.opinion;
  if (name !== 'other') return;
  if (action.what === 'kill' && lease) await w.kill(lease);
  if (action.what === 'exit') await w.exit();
  if (action.what === 'resume') await w.resume();
  if (action.what === 'hours') w.world.now += 3 * 3_600_000;
  if (action.what === 'branch') w.ports.workspace.checkedOut = at(['main', 'other'], which);
  if (action.what === 'output') game.writesOutput = true;
}

/** Gives one feature another kind, with the person's approval. */
async function replan(game, which, kind) {
  const { shapes } = game.outline;
  const outline = { ...game.outline, shapes: shapes.with(which % shapes.length, { ...at(shapes, which), kind }) };
  if (await game.w.plan(planFrom(outline))) game.outline = outline;
}

/** Judged from the journal and the simulated project alone, never from the engine's own state. */
function expectEvidence({ w }) {
  const [events, plan, statuses] = [w.events(), w.latestPlan(), w.statuses()];
  const { workspace } = w.ports;
  const filesIn = (tree) => [...workspace.filesIn(tree)].filter(([path]) => path !== OUTPUT);
  const passes = events.flatMap(({ report }) =>
    report?.verdict === 'PASS' && report.job !== 'tests-first' ? [report] : [],
  );
  expect(filesIn(passes.at(-1)?.tree), 'the files of the last PASS').toEqual(filesIn(workspace.tree()));
  for (const command of plan.checks) expect(w.world.red).not.toContain(command);
  const called = plan.features.flatMap(({ onFail }) => onFail ?? []);
  const handlers = [...called, ...plan.features.filter(({ parent }) => called.includes(parent)).map(({ id }) => id)];
  for (const { id, kind, check, loop } of plan.features) {
    if (statuses[id] === 'skipped') {
      expect(
        handlers.includes(id) || events.some((event) => event.type === 'skipped' && event.features.includes(id)),
      ).toBe(true);
      continue;
    }
    expect(statuses[id]).toBe('completed');
    if (!handlers.includes(id))
      for (const command of [check, loop?.until]) if (command) expect(w.world.red).not.toContain(command);
    if (kind === 'work') expect(passes.some(({ features }) => features.includes(id))).toBe(true);
    if (kind === 'checkpoint')
      expect(w.m.conversation.answers.some(({ question }) => question.feature === id)).toBe(true);
  }
}

function expectOrder({ w }) {
  const { m } = w;
  const roles = m.agents.leases.map(({ role }) => role);
  const workers = m.agents.leases.filter(({ role }) => role === 'worker').flatMap(({ features }) => features);
  if (m.settings.strictPhaseLock) expect(roles.includes('worker') && roles.includes('validator')).toBe(false);
  expect(workers.length).toBeLessThanOrEqual(m.settings.maxParallel);
  const building = Object.entries(w.statuses()).flatMap(([id, status]) => (status === 'in-progress' ? id : []));
  expect(building.sort()).toEqual(workers.sort());
  for (const { spec, attempts } of m.features.filter((feature) => feature.spec.sideEffect)) {
    if (attempts < 2) continue;
    const allowed = w.events().filter(({ type, text }) => type === 'answered' && text === 'again').length;
    expect(attempts, spec.id).toBeLessThanOrEqual(1 + allowed);
  }
}

/** What is offered is admitted, and nobody is told to wait for agents while work that is due would be admitted. */
function expectOneScheduler({ w }) {
  const [m, step] = [w.m, w.step()];
  const admitted = (role, features) => admit(m, { role, features }, w.world.now).offer;
  for (const offer of step.offers ?? []) expect(admitted(offer.role, offer.features)).toEqual(offer);
  if (step.kind !== 'wait') return;
  const busy = m.agents.leases.flatMap(({ features }) => features);
  for (const { spec, state } of m.features.filter((feature) => !busy.includes(feature.spec.id))) {
    if (state.kind === 'implemented') expect(admitted('validator', [spec.id])).toBeUndefined();
    if (state.kind === 'waiting' && !state.needs.length) expect(admitted('worker', [spec.id])).toBeUndefined();
  }
}

function expectSameFold({ w }) {
  const [first, ...rest] = w.ports.journal.entries.flatMap(({ at: time, events }) =>
    structuredClone(events).map((event) => ({ time, event })),
  );
  const again = begin(first.event, first.time);
  for (const { event, time } of rest) evolve(again, event, time);
  expect(again).toEqual(w.m);
}

/** Ends all that would keep a cooperative mission from completing. */
function calm(game) {
  game.pending.onCheck = game.pending.onJev = undefined;
  game.w.edit('README.md', []);
}

test('no sequence of events completes a mission without evidence, or leaves it with no way out', async () => {
  let completedAtRandom = 0;
  await fc.assert(
    fc.asyncProperty(outlines, settings, actions, opinions, async (outline, chosen, sequence, opinion) => {
      const game = await start(outline, chosen);
      const { w } = game;
      for (const action of sequence) {
        await perform(game, action);
        expectOrder(game);
        expectOneScheduler(game);
      }
      expectSameFold(game);
      if (isComplete(w.m)) completedAtRandom += 1;
      else {
        await w.exit();
        expect([isActive(w.m), w.m.agents.leases]).toEqual([false, []]);
        w.world.opinion = opinion;
        calm(game);
        await cooperate(game.w);
      }
      expectEvidence(game);
    }),
    RUNS,
  );
  expect(completedAtRandom).toBeGreaterThanOrEqual(Math.floor(RUNS.numRuns / 60));
});

test('a mission can be completed from any state without exiting it first', () =>
  fc.assert(
    fc.asyncProperty(outlines, settings, actions, async (outline, chosen, sequence) => {
      const game = await start(outline, chosen);
      for (const action of sequence) await perform(game, action);
      if (!isComplete(game.w.m)) calm(game);
      for (const lease of game.w.m.agents.leases) await game.w.kill(lease);
      await cooperate(game.w);
      expectEvidence(game);
    }),
    RUNS,
  ));

test('no answers from Jev hold up a sound mission, or bring in a person whom the plan does not ask for', () =>
  fc.assert(
    fc.asyncProperty(outlines, opinions, async (outline, opinion) => {
      const game = await start(outline);
      game.w.world.opinion = opinion;
      const asked = await cooperate(game.w);
      expect(asked.filter((kind) => kind !== 'checkpoint' && kind !== 'decision')).toEqual([]);
      expectEvidence(game);
    }),
    RUNS,
  ));

test('a file that is saved during the last gate is validated before the mission completes', () =>
  fc.assert(
    fc.asyncProperty(outlines, opinions, wait, fc.boolean(), async (outline, opinion, moment, writesOutput) => {
      const game = await start(outline);
      game.w.world.opinion = opinion;
      game.writesOutput = writesOutput;
      const late = [() => game.w.edit('src/late.js')];
      await cooperate(game.w, () => {
        game.pending[moment] ??= late.pop();
      });
      expectEvidence(game);
    }),
    { ...RUNS, numRuns: cases(100) },
  ));
