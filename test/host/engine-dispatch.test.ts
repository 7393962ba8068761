import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WAKE_NOTICE } from '../../src/engine/host/notifications.ts';
import { subscriptionEnv } from '../../src/scripted/subscription.ts';
import { stage } from '../run/rig.ts';
import {
  apiError,
  bash,
  delegate,
  dispatch,
  handBack,
  handoff,
  hang,
  missionCli,
  needs,
  obedient,
  obey,
  openSession,
  openTerminal,
  ROOT,
  read,
  readEvents,
  readRecord,
  readState,
  readStatuses,
  report,
  say,
  scratch,
  scriptedModel,
  until,
  usageLimit,
  write,
  writePlan,
} from '../support/index.ts';
import { castOf, endings, feature, mission, ONE, setting, signal, TWO, worker } from './shop.ts';

const ENTER = '/enter-mission Build the shop';
const THREE = { features: [...TWO.features, feature('c', { dependencies: ['b'] })] };
const grants = (cwd) => readEvents(cwd, 'leased').map(({ grant }) => grant);
const starters = (cwd) => grants(cwd).map(({ role, byEngine }) => `${byEngine ? 'engine' : 'orchestrator'} ${role}`);
const isPaused = (cwd) => readState(cwd).currentAction === 'waiting for the person';

test('the orchestrator plans, ends its turn and closes; the engine does the rest and gives it an account', async () => {
  function* summing(opening) {
    yield write(`src/${opening.features[0]}.js`, '// good\n');
    yield handoff({ summary: `Made ${opening.features[0]} good.` });
  }
  const run = await mission({ main: obedient(THREE), worker: summing });
  expect(readState(run.cwd).phase).toBe('complete');
  expect(starters(run.cwd)).toEqual(Array(3).fill(['engine worker', 'engine validator']).flat());
  const [, afterPlan, woken, ...more] = run.requestsOf('main');
  expect(more).toEqual([]);
  expect(afterPlan.text).toContain('Next: end your turn. The engine runs the agents');
  expect(woken.text).toContain(WAKE_NOTICE);
  expect(woken.text).toContain('Meanwhile the engine ran 6 agents.\n- a: completed (src/a.js). Made a good.');
  expect(run.heard('main')).not.toMatch(/task-notification|HANDOFF:/);
  expect(run.requestsOf('worker')[0].text).toMatch(/^\[MISSION BRIEF\] worker: a$/m);
  expect(run.heard('worker')).not.toContain('Started by the engine');
});

test.for([
  ['dispatch=orchestrator', { settings: { dispatch: 'orchestrator' } }],
  ['mods off', { env: { MISSION_MODS: 'off' } }],
])('with %s the orchestrator dispatches', async ([, options]) => {
  const run = await mission({}, options);
  expect(starters(run.cwd)).toEqual(['orchestrator worker', 'orchestrator validator']);
  expect(readState(run.cwd).phase).toBe('complete');
});

test('the engine waits for the orchestrator’s own agent, whose result reaches it, and then takes over', async () => {
  const run = await mission({
    *main() {
      yield writePlan(ONE);
      const heard = yield* delegate(dispatch('adviser', 'a'));
      expect(heard.text).toContain('Mind the cents');
      yield* obey(heard);
    },
    *adviser() {
      yield { ...say('Mind the cents.'), streamMs: 1000 };
    },
  });
  expect(starters(run.cwd)).toEqual(['orchestrator adviser', 'engine worker', 'engine validator']);
  expect(run.heard('worker')).toContain('Mind the cents.');
});

test('workers start side by side, and a check of over ten seconds between two agents loses nothing', async () => {
  const [a, b] = [signal(), signal()];
  async function* meeting(opening) {
    const [own, other] = opening.features[0] === 'a' ? [a, b] : [b, a];
    own.fire();
    if (opening.features[0] !== 'c') await other;
    yield* worker(opening);
  }
  const features = [
    ...['a', 'b'].map((id) => feature(id, { files: [`src/${id}.js`] })),
    feature('c', { dependencies: ['a', 'b'], check: 'test -e src/c.js || sleep 12; sh check.sh c' }),
  ];
  const run = await mission({ main: obedient({ features }), worker: meeting }, { settings: { proofSeconds: 1 } });
  expect([readState(run.cwd).phase, run.requestsOf('main').length]).toEqual(['complete', 3]);
});

test('in auto mode the engine’s dispatches need no classifier, and an agent hands back through the same gate', async () => {
  const allow = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`;
  const hooks = { PreToolUse: [{ matcher: 'SubagentHandback', hooks: [{ type: 'command', command: allow }] }] };
  const cast = {
    main: obedient(THREE),
    *worker({ features: [id] }) {
      expect((yield handBack(handoff())).text).toContain('is not good');
      yield write(`src/${id}.js`, '// good\n');
      yield handBack(handoff());
    },
    *validator() {
      yield handBack(report());
    },
  };
  const run = await mission(cast, { permissionMode: 'auto', args: ['--settings', JSON.stringify({ hooks })] });
  expect([readState(run.cwd).phase, run.requestsOf('main').length]).toEqual(['complete', 3]);
});

test('a checkpoint is put to the person with no request of the orchestrator’s', async () => {
  const features = [feature('a'), { id: 'look', kind: 'checkpoint', description: 'Right?', dependencies: ['a'] }];
  const place = setting();
  const session = await openSession({ ...place, cast: castOf({ main: obedient({ features }) }) });
  await session.send(ENTER);
  await session.until(() => session.events.some(({ result }) => result?.includes('Paused. Checkpoint look')));
  expect(session.model.requests.filter(({ actor }) => actor === 'main')).toHaveLength(2);
  await session.send('yes');
  await session.close();
  expect(readState(place.cwd).phase).toBe('complete');
});

/** A session whose worker on `a` is at work until `go` fires. The orchestrator gives `replies` to the person, in order. */
async function midMission(...replies) {
  const [working, go] = [signal(), signal()];
  const place = setting();
  const cast = castOf({
    *main() {
      yield writePlan(TWO);
      yield say('Planned.');
      for (const reply of replies) yield reply;
    },
    async *worker(opening) {
      working.fire();
      await go;
      yield* worker(opening);
    },
  });
  const session = await openSession({ ...place, cast });
  await session.send(ENTER);
  await working;
  const heardBy = (name) => session.model.requests.filter(({ actor }) => actor === name).map(({ text }) => text);
  return { ...place, session, go, heardBy };
}

test('the person redirects in mid-mission: later agents get the words and the new plan, and nothing pauses', async () => {
  const { cwd, session, go, heardBy } = await midMission(
    read('.mission/features.json'),
    writePlan(THREE),
    say('Noted.'),
  );
  await session.send('Use tabs, and build c too');
  expect(heardBy('main')[2]).toContain('"Paused." if the person wants the work to wait');
  go.fire();
  await session.until(() => readState(cwd).phase === 'complete');
  await session.close();
  expect(readStatuses(cwd)).toEqual({ a: 'completed', b: 'completed', c: 'completed' });
  expect(heardBy('worker').find((text) => text.includes('worker: b'))).toContain('The person said: Use tabs');
});

test.for([
  ['the orchestrator says so', 'Ich brauche eine Unterbrechung', 'Paused. Bis gleich.'],
  ['the words say so', 'Please pause for now', 'Will do.'],
])('a pause holds when %s, through other talk, until "continue"', async ([, words, reply]) => {
  const { cwd, session, go, heardBy } = await midMission(say(reply), say('It built a.'), say('Going on.'));
  await session.send(words);
  go.fire();
  await session.until(() => endings(cwd).length === 1 && isPaused(cwd));
  await session.send('What has it done?');
  expect(heardBy('main').at(-1)).toContain('Meanwhile the engine ran 1 agent.');
  await session.send('/mission-status');
  expect([grants(cwd).length, isPaused(cwd)]).toEqual([1, true]);
  await session.send('continue');
  await session.until(() => readState(cwd).phase === 'complete');
  await session.close();
});

test('words that only sound like a pause hold nothing once the orchestrator has read them', async () => {
  const { cwd, session, go } = await midMission(say('Continuing. No more semicolons.'));
  await session.send('Stop using semicolons');
  go.fire();
  await session.until(() => readState(cwd).phase === 'complete');
  await session.close();
  expect(readEvents(cwd, 'turn-ended').filter(({ paused }) => paused)).toEqual([]);
});

test('/exit-mission stops the engine: no agent follows, and the orchestrator is not woken', async () => {
  const { cwd, session, go, heardBy } = await midMission();
  await session.send('/exit-mission');
  go.fire();
  await session.close();
  expect([readState(cwd).active, grants(cwd).length, heardBy('main').length]).toEqual([false, 1, 2]);
});

test('a blocked worker and a dynamic feature each wake the orchestrator to plan, once', async () => {
  const plan = { features: [feature('a'), feature('b', { dependencies: ['a'], dynamic: true })] };
  function* blockedOnce(opening) {
    if (opening.features[0] === 'a' && opening.attempt === 1)
      yield handoff({ status: 'blocked', summary: 'No schema.' });
    else yield* worker(opening);
  }
  const run = await mission({ main: obedient(plan), worker: blockedOnce });
  const [, , blocked, dynamic, ...closing] = run.requestsOf('main').map(({ text }) => text);
  expect(blocked).toMatch(/- a: failed\. Blocked: No schema\.[\s\S]*change the plan or ask with NEEDS HUMAN/);
  expect(dynamic).toContain('You may first add sub-features to the plan with "parent": "b"');
  expect([closing.length, readState(run.cwd).phase]).toEqual([1, 'complete']);
});

test('an agent that fails to run is followed by another, and three in a row ask the person', async () => {
  const failing = (times) =>
    function* (opening) {
      if (opening.attempt <= times) yield apiError(500);
      else yield* worker(opening);
    };
  const once = await mission({ worker: failing(1) });
  expect([endings(once.cwd), once.requestsOf('main').length]).toEqual([['failed to run', 'handed off', 'PASS'], 3]);
  const always = await mission({ worker: failing(99) });
  expect(endings(always.cwd)).toEqual(Array(3).fill('failed to run'));
  expect(always.systemMessages.join('\n')).toContain('Paused. 3 agents in a row failed to run');
});

test('a journal that is damaged while the engine’s agent works is reported, with no request', async () => {
  const place = setting();
  function* vandal() {
    writeFileSync(
      join(place.cwd, '.mission/journal.jsonl'),
      readRecord(place.cwd, 'journal.jsonl').replace('\n', '\noops\n'),
    );
    yield handoff();
  }
  const run = await mission({ worker: vandal }, place);
  expect([run.result.result, run.requestsOf('main').length]).toEqual([expect.stringContaining('damaged at line 2'), 2]);
});

test('if the driver cannot run, the orchestrator dispatches for the rest of the session', async () => {
  const plugin = scratch();
  for (const part of ['.claude-plugin', 'agents', 'commands', 'dist', 'hooks', 'skills'])
    cpSync(join(ROOT, part), join(plugin, part), { recursive: true });
  rmSync(join(plugin, 'dist/driver.cjs'));
  const run = await mission({}, { plugins: [plugin] });
  expect(run.systemMessages.join('\n')).toContain('The engine cannot start agents, so the orchestrator will.');
  expect([starters(run.cwd), readState(run.cwd).phase]).toEqual([
    ['orchestrator worker', 'orchestrator validator'],
    'complete',
  ]);
});

test('after a usage limit the engine goes on by itself, at the reset', async () => {
  const place = setting();
  function* limited(opening) {
    if (opening.attempt === 1) yield usageLimit(Date.now() + 8000);
    else yield* worker(opening);
  }
  const model = await scriptedModel(castOf({ worker: limited }));
  const session = await openSession({ ...place, model, env: subscriptionEnv(model.url) });
  await session.send(ENTER);
  await session.until(() => readState(place.cwd).phase === 'complete');
  const run = await session.close();
  expect([endings(place.cwd), run.requestsOf('main').length]).toEqual([['met a usage limit', 'handed off', 'PASS'], 3]);
  expect(run.systemMessages.join('\n')).toMatch(/Paused\. The 5-hour usage limit/);
});

test('when the host refuses the engine an agent, the orchestrator is told why and dispatches it', async () => {
  const deny =
    '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No robots"}}';
  const command = `! grep -q 'Started by the engine' || echo '${deny}'`;
  const hooks = { PreToolUse: [{ matcher: 'Agent', hooks: [{ type: 'command', command }] }] };
  const run = await mission({}, { args: ['--settings', JSON.stringify({ hooks })] });
  expect(run.heard('main')).toMatch(/refused the engine an agent \(.*No robots.*Next: dispatch mission:mission-worker/);
  expect(readState(run.cwd).phase).toBe('complete');
});

test.for([
  ['ask', 'Agent'],
  ['deny', 'Agent'],
  ['deny', 'Agent(mission:mission-worker)'],
])('the person’s %s rule on %s holds for the engine too', async ([kind, rule]) => {
  function* main() {
    yield writePlan(ONE);
    yield say('Planned.');
    yield say('NEEDS HUMAN: I may not start agents.');
  }
  const run = await mission({ main }, { args: ['--settings', JSON.stringify({ permissions: { [kind]: [rule] } })] });
  expect([run.requestsOf('worker'), run.heard('main')]).toEqual([
    [],
    expect.stringContaining('refused the engine an agent'),
  ]);
});

test('each role’s and feature’s tokens and cost are kept, and the orchestrator runs on its own model', async () => {
  function* costly(opening) {
    yield { ...bash('true'), inputTokens: 100_000 };
    yield* worker(opening);
  }
  const settings = { models: { orchestrator: 'sonnet', worker: 'haiku' }, effort: { orchestrator: 'low' } };
  const run = await mission({ worker: costly }, { settings });
  const asked = run.requestsOf('main').map(({ request }) => `${request.model} ${request.output_config.effort}`);
  expect(asked).toEqual(Array(3).fill(expect.stringMatching(/sonnet.* low/)));
  const summary = readRecord(run.cwd, 'summary.md');
  expect(summary).toMatch(
    /Used: orchestrator 45 tokens \(\$0\.000\d\), worker 100,035 tokens \(\$0\.0[1-9]\d+\), validator 30 tokens/,
  );
  expect(summary).toMatch(/1 attempt, \d+s, 100065 tokens, \$0\.0[1-9]/);
  const recorded = readEvents(run.cwd, 'used').reduce((sum, { usage }) => sum + (usage.costUsd ?? 0), 0);
  expect(recorded).toBeCloseTo(run.result.total_cost_usd, 6);

  const own = await mission({}, { settings: { models: { orchestrator: 'inherit' } }, args: ['--model', 'haiku'] });
  expect(own.requestsOf('main').map(({ request }) => request.model)).toEqual(
    Array(3).fill(expect.stringContaining('haiku')),
  );
});

test('maxCostUsd stops a worker of an ordinary session in mid-work, and asks', async () => {
  function* spendthrift() {
    for (let turn = 0; turn < 20; turn++) yield { ...bash('true'), inputTokens: 100_000 };
  }
  const run = await mission({ worker: spendthrift }, { settings: { maxCostUsd: 1 } });
  expect(endings(run.cwd)).toEqual(['spent its share of maxCostUsd']);
  expect(run.requestsOf('worker').length).toBe(3);
  expect(run.systemMessages.join('\n')).toMatch(/Paused\..*maxCostUsd/);
});

test('under `mission run` the engine dispatches too, and the cost is shared out but counted once', async () => {
  const run = await stage();
  const ended = await run.run('--plan', 'plan.json', '--json');
  expect([ended.code, run.requestsOf('main').length, run.hosts().length]).toEqual([0, 2, 1]);
  expect(starters(run.cwd)).toEqual(['engine worker', 'engine validator']);
  const { costUsd } = JSON.parse(ended.stdout.trim().split('\n').at(-1));
  const status = JSON.parse((await missionCli(['status', '--json'], run)).stdout);
  expect(status.costUsd).toBeCloseTo(costUsd, 6);
  expect(status.roles.map(({ role, costUsd }) => [role, costUsd > 0])).toEqual(
    ['orchestrator', 'worker', 'validator'].map((role) => [role, true]),
  );
});

test('in the terminal each agent’s start and end shows, and the person can pause between them', async (context) => {
  needs(context, 'tmux');
  const go = signal();
  const place = setting();
  async function* waiting(opening) {
    await go;
    yield* worker(opening);
  }
  const terminal = await openTerminal({ ...place, cast: castOf({ main: obedient(THREE), worker: waiting }) });
  await terminal.submit(ENTER);
  await terminal.waitFor('▶ worker on a');
  await terminal.submit('pause');
  await terminal.waitFor('waits for you, once the worker on a is back');
  go.fire();
  await terminal.waitFor('■ worker on a: handed off');
  await terminal.submit('continue');
  expect(await terminal.waitFor('✓ Complete')).toMatch(/continue[\s\S]*▶ validator on a[\s\S]*■ validator on c: PASS/);
  expect(terminal.model.requests.filter(({ actor }) => actor === 'main')).toHaveLength(5);
  terminal.close();
});

test('in the terminal, Esc in the orchestrator’s turn starts no agent, and the next message does', async (context) => {
  needs(context, 'tmux');
  const place = setting();
  function* main() {
    yield writePlan(ONE);
    yield hang();
  }
  const terminal = await openTerminal({ ...place, cast: castOf({ main }) });
  await terminal.submit(ENTER);
  await until(() => terminal.model.requests.length === 2);
  terminal.keys('Escape');
  await terminal.waitFor('Paused. The mission waits for you');
  expect(grants(place.cwd)).toEqual([]);
  await terminal.submit('Use tabs');
  await terminal.waitFor('✓ Complete');
  expect(starters(place.cwd)).toEqual(['engine worker', 'engine validator']);
  terminal.close();
});
