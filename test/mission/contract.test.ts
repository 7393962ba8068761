import { expect, test } from 'vitest';
import { proposePlan } from '../../src/app/mission/plan.ts';
import { verdictsOf } from '../../src/engine/contract/verdicts.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { briefingText, checkpointText } from '../../src/views/checkpoint.ts';
import { build, cooperate } from './cooperate.ts';
import { missionWith, planOf } from './memory-mission.ts';

const task = 'This is a shop. Add a cart. Print a receipt.';
const feature = (id: string, more = {}) => ({ id, description: id, check: `check ${id}`, ...more });
const [A, B] = [feature('a', { covers: ['R2'] }), feature('b', { covers: ['R3'], dependencies: ['a'] })];
const PLAN = { general: ['R1'], features: [A, B] };
const answers = (changed = {}) =>
  ['R1', 'R2', 'R3'].map((id) => ({ id, result: 'met', evidence: 'Seen.', ...changed[id] }));
const UNMET = answers({ R2: { result: 'unmet', evidence: 'The cart is empty.' } });
const kinds = (w) => unprovenIn(w.m).map(({ kind }) => kind);
const run = (command: string) => [{ name: 'Bash', command, inBackground: false }];

/** Has the worker that is due do its work, and dispatches the validator after it. */
async function toValidator(w) {
  const [{ features }] = w.step().offers;
  const worker = await w.dispatch('worker', features);
  w.edit(`src/${features[0]}.js`);
  await w.reply(worker.lease, {});
  return { ...(await w.dispatch('validator', w.step().offers[0].features)), workerBrief: worker.brief };
}

async function atLastValidator(plan = PLAN, world = {}) {
  const w = await missionWith(planOf(plan), {}, { task, ...world });
  await build(w, 'a');
  return { w, ...(await toValidator(w)) };
}

test('a model’s plan must place every statement, and name no other', async () => {
  const w = await missionWith(undefined, {}, { task });
  const { refusals } = await proposePlan(w.ports, 'write', planOf({ general: ['r1', 'R9'], features: [A] }));
  expect(refusals).toEqual([
    expect.stringContaining('no statement R9'),
    expect.stringContaining('\nR3: Print a receipt.\n'),
  ]);
  expect(await w.plan(planOf(PLAN))).toBe(true);
});

test('a replan needs approval to take a statement from all features, and none to move it', async () => {
  const w = await missionWith(planOf(PLAN), {}, { task });
  const concerns = async (plan) => (await proposePlan(w.ports, 'write', planOf(plan))).consent.concerns;
  const bare = { ...B, covers: [] };
  expect(await concerns({ general: ['R1', 'R3'], features: [A, bare] })).toEqual([
    'The new plan would leave no feature to deliver R3: Print a receipt.',
  ]);
  expect(await concerns({ general: ['R1'], features: [{ ...A, covers: ['R2', 'R3'] }, bare] })).toEqual([]);
});

test('the last validator answers even for a plan that calls everything general, and has one more chance', async () => {
  const plan = { general: ['R1', 'R2', 'R3'], features: [feature('a'), feature('b', { dependencies: ['a'] })] };
  const { w, lease, brief } = await atLastValidator(plan);
  expect(brief).toContain('\nR1: This is a shop.\nR2: Add a cart.\nR3: Print a receipt.\n');
  const requirements = answers({ R2: { evidence: ' ' } }).slice(0, 2);
  expect((await w.reply(lease, { requirements })).refusal).toMatch(/R2 is unverified: Add a cart.\n- R3 is unverified/);
  expect((await w.reply(lease, { requirements })).refusal).toBeUndefined();
  await w.stop();
  expect([isComplete(w.m), kinds(w)]).toEqual([true, ['unverified', 'unverified']]);
});

test('unverified is accepted at once and listed, in whatever case it is written', async () => {
  const { w, lease } = await atLastValidator();
  const requirements = answers({
    R3: { id: 'r3', result: 'Not verified', evidence: 'No printer.' },
    R2: { result: 'MET' },
  });
  expect((await w.reply(lease, { requirements })).refusal).toBeUndefined();
  expect(unprovenIn(w.m)).toEqual([{ kind: 'unverified', text: 'R3 is unverified: Print a receipt. (No printer.)' }]);
  expect(verdictsOf(w.m).map(({ features, answer }) => [features, answer.result])).toEqual([
    [[], 'met'],
    [['a'], 'met'],
    [['b'], 'unverified'],
  ]);
});

test('answers hold for one tree: the validator after a change is asked again, with the person’s words', async () => {
  const { w, lease } = await atLastValidator();
  await w.reply(lease, { requirements: answers() });
  for (let n = 0; n < 7; n++) await w.say(`Wish ${n}.\n  Exactly so.`, 'conversation');
  await w.say('continue', 'conversation');
  w.edit('src/a.js');
  await w.stop();
  expect(verdictsOf(w.m).map(({ answer }) => answer)).toEqual([undefined, undefined, undefined]);
  const again = await w.dispatch('validator', []);
  expect(again.lease).toMatchObject({ job: 'revalidate', closes: { mission: true } });
  expect(again.brief).toMatch(/outranks the task.*\nThe person said: Wish 0.\n {2}Exactly so.\n[\s\S]*Wish 6/);
  expect(again.brief).not.toContain('said: continue');
});

test.each([
  ['PASS', undefined, ['fix-R2']],
  ['PASS', 'plan.json', ['fix-R2']],
  ['FAIL', undefined, ['b', 'fix-R2']],
])('unmet in a %s becomes a fix with an approved check (plan file: %s)', async (verdict, file, judged) => {
  const { w, lease } = await atLastValidator(PLAN, { file });
  await w.reply(lease, { verdict, requirements: UNMET });
  expect(w.step().offers).toEqual([{ role: 'worker', job: 'build', features: ['fix-R2'] }]);
  const next = await toValidator(w);
  expect(next.workerBrief).toMatch(/Add a cart.\nThe last validator found: The cart is empty.[\s\S]*check a/);
  expect(next.lease.features).toEqual(judged);
  await w.reply(next.lease, { requirements: answers() });
  await w.stop();
  expect([isComplete(w.m), kinds(w)]).toEqual([true, []]);
});

test('a failing feature that covers the unmet statement mends it itself', async () => {
  const { w, lease } = await atLastValidator();
  const issues = [{ feature: 'a', severity: 'HIGH', description: 'Wrong' }];
  await w.reply(lease, { verdict: 'FAIL', issues, requirements: UNMET });
  expect(w.statuses()).toEqual({ a: 'failed', b: 'implemented' });
  expect(w.m.features[0].setback.text).toContain('The cart is empty.');
});

test.each(['PASS', 'FAIL'])(
  'what stays unmet in a %s goes to the person, and is listed if they skip it',
  async (verdict) => {
    const { w, lease } = await atLastValidator();
    await w.reply(lease, { requirements: UNMET });
    for (let n = 0; n < 2; n++) await w.reply((await toValidator(w)).lease, { verdict, requirements: UNMET });
    expect(w.step().question).toMatchObject({ kind: 'stuck', feature: 'fix-R2' });
    await w.say('skip');
    if (verdict === 'FAIL') await w.reply((await w.dispatch('validator', [])).lease, { requirements: UNMET });
    await w.stop();
    expect([isComplete(w.m), kinds(w)]).toEqual([true, ['unmet', 'left-out']]);
  },
);

test('the verdict answers for a task of one statement', async () => {
  const w = await missionWith(planOf({ features: [feature('a')] }));
  await build(w, 'a');
  expect(verdictsOf(w.m)).toEqual([
    { id: 'R1', text: 'The task', features: ['a'], answer: { id: 'R1', result: 'met', evidence: 'Done.' } },
  ]);
});

test('a last validator is dispatched if the rest was skipped, but a closing checkpoint costs none', async () => {
  const decision = {
    id: 'd',
    kind: 'decision',
    question: 'More?',
    dependencies: ['a'],
    routes: { no: { to: [] }, more: { to: 'b' } },
  };
  const checkpoint = { id: 'c', kind: 'checkpoint', description: 'Look', dependencies: ['a'] };
  const closes = async (features) => {
    const w = await missionWith(planOf({ features }));
    await cooperate(w);
    return w.events().flatMap(({ grant }) => (grant?.role === 'validator' ? [[grant.job, !!grant.closes]] : []));
  };
  expect(await closes([feature('a'), decision, feature('b')])).toEqual([
    ['judge', false],
    ['revalidate', true],
  ]);
  expect(await closes([feature('a'), checkpoint])).toEqual([['judge', true]]);
});

test('a milestone’s last validator must use the product, and slow checks run when it ends', async () => {
  const features = ['one', 'one', 'two'].map((milestone, n) =>
    feature(`f${n}`, { milestone, dependencies: n ? [`f${n - 1}`] : [] }),
  );
  const world = { toolUses: run('cat cli.js'), run: (command) => command === 'slow' && { ms: 60_000 } };
  const w = await missionWith(planOf({ checks: ['slow'], start: 'node cli.js', features }), {}, world);
  const slowRuns = () => w.world.ran.filter(({ command }) => command === 'slow').length;
  await build(w, 'f0');
  const { lease, brief } = await toValidator(w);
  expect(brief).toContain('last validator of the milestone "one". Start the product with `node cli.js`');
  expect((await w.reply(lease, {})).refusal).toContain('no sign of using the product');
  await w.reply(lease, {});
  expect([kinds(w), slowRuns()]).toEqual([['product-unused'], 1]);
  w.world.toolUses = run('node cli.js add');
  await build(w, 'f2');
  expect([kinds(w), slowRuns()]).toEqual([[], 2]);
});

test('with a person at the terminal, the product is stopped and any other process is only named', async () => {
  const { w, lease } = await atLastValidator({ ...PLAN, start: 'npm start' });
  const killed = [];
  w.ports.host.attended = true;
  w.ports.processes.kill = async (pid) => killed.push(pid);
  w.ports.processes.startedBy = async () =>
    ["bash -c source x && eval 'npm start' < /dev/null", 'vim notes'].map((command, n) => ({
      pid: n + 10,
      parent: 1,
      born: '',
      command,
    }));
  await w.reply(lease, { requirements: answers() });
  expect([killed, w.m.findings.alert]).toEqual([[10], expect.stringMatching(/running: process 11 \(vim notes\)\.$/)]);
});

test('an attachment must be a file in .mission/reports/', async () => {
  const { w, lease } = await atLastValidator();
  w.ports.workspace.records.add('reports/cart.png').add('state.json');
  const attachments = ['/project/.mission/reports/cart.png', 'reports/../state.json', 'reports/gone.png'];
  const reply = () => w.reply(lease, { requirements: answers({ R2: { attachments } }) });
  expect((await reply()).refusal.match(/(?<=The attachment )\S+/g)).toEqual(['state.json', 'reports/gone.png']);
  await reply();
  expect(kinds(w)).toEqual(['attachment', 'attachment']);
  expect(verdictsOf(w.m)[1].answer.attachments).toEqual(['reports/cart.png', 'reports/gone.png']);
});

test('a PASS with no tool call is sent back once and then listed, unless the transcript cannot be read', async () => {
  const { w, lease } = await atLastValidator();
  expect(kinds(w)).toEqual([]);
  w.world.toolUses = [];
  expect((await w.reply(lease, { requirements: answers() })).refusal).toContain('without reading or running anything');
  await w.reply(lease, { requirements: answers() });
  expect(unprovenIn(w.m)).toMatchObject([{ kind: 'no-tool', feature: 'b' }]);
});

test('sixty long statements each keep a line in a briefing that the host shows whole', async () => {
  const long = Array.from({ length: 60 }, (_, n) => `- Item ${n} ${'word '.repeat(n * 5)}`).join('\n');
  const { m } = await missionWith(undefined, {}, { task: long });
  const text = briefingText(m, 'p'.repeat(3000), 'Project', checkpointText(m, 0, []));
  expect(text.match(/^R\d+: Item/gm)).toHaveLength(60);
  expect(text).toContain('Read the statements in full');
  expect(text.length).toBeLessThanOrEqual(10_000);
});
