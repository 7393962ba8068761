import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeAgent } from '../../src/app/gates/handoff.ts';
import { judgeStop } from '../../src/app/gates/stop.ts';
import { recordAgentResult } from '../../src/app/mission/agent-news.ts';
import { dispatch } from '../../src/app/mission/dispatch.ts';
import { driveSession } from '../../src/app/mission/drive-session.ts';
import { update } from '../../src/app/mission/transact.ts';
import { engineDispatches } from '../../src/engine/mission/schedule/by-engine.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { checksOf } from '../../src/engine/plan/plan.ts';
import { cases } from '../support/cases.ts';
import { outlines, planFrom, REPLIES, settings } from './generators.ts';
import { messageOf, missionWith } from './memory-mission.ts';

const RUNS = { seed: 20270104, numRuns: cases(300) };
const SOUND = { notMine: ['src', 'test', 'README.md'] };

/** Stands in for the module and for an orchestrator that does as it is told. It begins in the turn that wrote the plan. */
async function sessionWith(outline, chosen = {}) {
  const w = await missionWith(planFrom(outline), chosen);
  const { ports } = w;
  await update(ports, () => [{ type: 'mods-found', on: true }]);
  const s = { w, busy: true, wakes: 0, refuses: false, agents: 0 };

  async function spawn({ role, features }) {
    expect(w.m.conversation).toMatchObject({ held: false, paused: false });
    if (s.refuses) return 'Refused.';
    const id = `engine${++s.agents}`;
    const sent = await dispatch(ports, id, { role, features, byEngine: true });
    if (sent.ok) await recordAgentResult(ports, id, { background: true, agent: id });
    return sent.ok ? undefined : sent.refusal.kind;
  }

  async function wake() {
    [s.busy, s.wakes] = [true, s.wakes + 1];
    await update(ports, () => [{ type: 'told' }]);
  }

  async function hear(occasion) {
    ports.journal.transactions = 0;
    const next = await driveSession(ports, occasion, { busy: s.busy, spawn, show() {} });
    if (next.wake) await wake();
    else if (next.pause) await endTurn('Waiting.');
  }

  async function endTurn(message = 'Done.') {
    for (let kind = 'refused'; kind === 'refused'; ) {
      const step = w.step();
      if (step.kind === 'replan') await w.plan(w.latestPlan());
      if (step.kind === 'dispatch' && !engineDispatches(w.m))
        for (const { role, features } of step.offers) await w.dispatch(role, features);
      ports.journal.transactions = 0;
      ({ kind } = await judgeStop(ports, 'session', { message, running: w.m.agents.leases.map(({ agent }) => agent) }));
    }
    s.busy = false;
    await hear({ kind: 'turn-ended' });
  }

  async function endAgent(lease, status, fields) {
    if (!lease.byEngine) {
      await w.reply(lease, fields);
      if (!w.m.agents.leases.some(({ id }) => id === lease.id)) s.busy = true;
      return;
    }
    ports.journal.transactions = 0;
    const reply = status === 'completed' && (await judgeAgent(ports, lease.id, { message: messageOf(lease, fields) }));
    if (!reply?.block) await hear({ kind: 'agent-ended', notice: { agent: lease.agent, status } });
  }

  async function say(words) {
    await w.say(words, 'conversation');
    await wake();
  }

  /** Sound agents, and a person who says to go on whenever the mission waits. */
  async function cooperate() {
    for (let turns = 0; !isComplete(w.m); turns++) {
      if (turns > 400) throw new Error(`No way out of ${JSON.stringify(w.step())}`);
      const [lease] = w.m.agents.leases;
      if (s.busy) await endTurn();
      else if (lease) await endAgent(lease, 'completed', SOUND);
      else {
        expectNotSilent(s);
        await say(w.m.conversation.questions[0]?.options?.[0] ?? 'continue');
      }
    }
  }

  return Object.assign(s, { hear, endTurn, endAgent, say, cooperate });
}

/** With nobody at work, the person has been shown a pause. */
function expectNotSilent({ w, busy }) {
  if (!busy && !w.m.agents.leases.length && !isComplete(w.m)) expect(w.m.conversation.paused, w.step().kind).toBe(true);
}

const act = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), which: fc.nat(9), ...fields }),
});

const actions = fc.array(
  fc.oneof(
    act(10, 'end', { status: fc.constant('completed'), fields: fc.constantFrom(...REPLIES) }),
    act(2, 'end', { status: fc.constantFrom('failed', 'failed', 'killed') }),
    act(8, 'turn', { message: fc.constantFrom('Done.', 'Done.', 'Paused.', 'Continuing.', 'NEEDS HUMAN: which?') }),
    act(3, 'say', { words: fc.constantFrom('continue', 'pause', 'yes', 'left', 'use tabs') }),
    act(2, 'edit', { red: fc.boolean() }),
    act(1, 'interrupt'),
    act(1, 'refuse', { on: fc.boolean() }),
  ),
  { maxLength: 60, size: 'max' },
);

async function perform(s, { name, which, ...given }) {
  const { w } = s;
  const lease = w.m.agents.leases[which % w.m.agents.leases.length];
  const checks = checksOf(w.latestPlan());
  if (name === 'end' && lease) await s.endAgent(lease, given.status, given.fields);
  if (name === 'turn' && s.busy) await s.endTurn(given.message);
  if (name === 'say') await s.say(given.words);
  if (name === 'edit') w.edit('src/late.js', given.red ? checks.slice(which % 3, (which % 3) + 1) : []);
  if (name === 'refuse') s.refuses = given.on;
  if (name !== 'interrupt' || !s.busy || !engineDispatches(w.m)) return;
  s.busy = false;
  await s.hear({ kind: 'turn-interrupted' });
}

test('whatever happens, the engine starts nothing in a pause, never falls silent, and can still complete', () =>
  fc.assert(
    fc.asyncProperty(outlines, settings, actions, async (outline, chosen, sequence) => {
      const s = await sessionWith(outline, chosen);
      for (const action of sequence) {
        if (isComplete(s.w.m)) return;
        await perform(s, action);
        expectNotSilent(s);
      }
      s.w.edit('README.md', []);
      await s.cooperate();
    }),
    RUNS,
  ));

test('a sound mission wakes the orchestrator once, besides the person’s answers and dynamic features', () =>
  fc.assert(
    fc.asyncProperty(outlines, async (outline) => {
      const s = await sessionWith(outline);
      await s.cooperate();
      const { conversation, features } = s.w.m;
      expect(s.wakes).toBeLessThanOrEqual(
        1 + conversation.answers.length + features.filter(({ spec }) => spec.dynamic).length,
      );
    }),
    RUNS,
  ));
