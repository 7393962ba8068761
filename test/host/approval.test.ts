import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asked, briefs, ENTER, given, projectWith, sessionOn, step } from '../graphs/stage.ts';
import { feature as fileFeature, planOf, stage } from '../run/rig.ts';
import {
  delegate,
  dispatch,
  handoff,
  homeWith,
  missionCli,
  needs,
  obedient,
  obey,
  read,
  readEvents,
  readFeatures,
  readRecord,
  readState,
  readStatuses,
  runClaude,
  say,
  scratch,
  write,
  writePlan,
  writeTree,
} from '../support/index.ts';
import { castOf, feature, mission, ONE, setting } from './shop.ts';

const DOUBTS = ['needs changes', 'Undo that', 'I do not approve', '不要', 'pas encore', '👎'];
const SHIP = [
  { id: 'review', kind: 'checkpoint', question: 'Ship it?' },
  step('ship', { dependencies: ['review'], sideEffect: true }),
];

test.each([
  ['checkpoint', { features: SHIP }, []],
  ['budget', { settings: { maxSteps: 2 }, features: [step('a'), step('ship', { dependencies: ['a'] })] }, ['a']],
])('at a %s, words that are no yes reach the orchestrator and approve nothing', async (kind, plan, before) => {
  const cwd = projectWith(plan);
  const session = await sessionOn(cwd);
  await session.say(ENTER);
  for (const words of DOUBTS) {
    await session.say(words);
    expect(session.model.requests.at(-1).text).toContain(words);
    expect(readRecord(cwd, 'NEEDS_HUMAN.md')).toMatch(/mission answer --yes.*Only "yes"/);
  }
  expect([asked(cwd).map((question) => question.kind), given(cwd)]).toEqual([[kind], before]);

  const place = { cwd, home: session.home };
  expect(await missionCli(['answer', 'noch', 'nicht'], place)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/stays open/),
  });
  expect((await missionCli(['answer', '--yes'], place)).code).toBe(0);
  await session.say('continue');
  expect(session.model.requests.some(({ actor, text }) => actor === 'main' && text.includes('noch nicht'))).toBe(true);
  expect(briefs(session.model, 'worker', 'ship')[0]).toContain('did not approve, and said: noch nicht');
  expect(readState(cwd).phase).toBe('complete');
});

test('changes asked for at a checkpoint are built, even in a named plan, and then it is asked again', async () => {
  const cwd = projectWith({ features: SHIP });
  const session = await sessionOn(cwd, {
    *main() {
      expect((yield say('Waiting.')).text).toContain('"parent": "review"');
      yield read('.mission/features.json');
      const plan = readFeatures(cwd);
      yield* obey(
        yield writePlan({
          ...plan,
          features: [...plan.features, { id: 'blue', description: 'Blue', parent: 'review' }],
        }),
      );
    },
  });
  await session.say(ENTER);
  await session.say('Make it blue');
  expect([asked(cwd).length, readStatuses(cwd)]).toEqual([
    2,
    { review: 'pending', ship: 'pending', blue: 'completed' },
  ]);
  await session.say('yes');
  expect(given(cwd)).toEqual(['blue', 'ship']);
});

test('under `mission run`, words that are no yes get the orchestrator one turn, and the question stays open', async () => {
  const staged = await stage({}, { plan: planOf(...SHIP) });
  expect((await staged.run('--plan', 'plan.json')).code).toBe(4);
  expect((await staged.mission(['answer', 'pas encore'])).code).toBe(3);
  expect([(await staged.run()).code, (await staged.run()).code]).toEqual([4, 4]);
  expect(staged.requestsOf('main').map(({ text }) => text)).toEqual([expect.stringContaining('said: pas encore')]);
  expect(staged.dispatches()).toEqual([]);
});

test('a refused plan and the orchestrator’s "may I?" are one question, whose yes approves the checks', async () => {
  const plan = planOf(fileFeature('a'), fileFeature('b'));
  const staged = await stage({
    *main() {
      expect((yield writePlan(plan)).failed).toBe(true);
      yield* obey(yield say('NEEDS HUMAN: may I run test -f b.txt?'));
    },
  });
  expect((await staged.run('Write the files', 'allowedChecks=["test -f a.txt"]')).code).toBe(4);
  expect(asked(staged.cwd)).toMatchObject([
    { kind: 'consent', commands: ['test -f b.txt'], text: expect.stringMatching(/may I run/) },
  ]);
  // The command line allowed the other check, and this terminal has no such command line.
  expect((await staged.mission(['answer', 'yes'])).stdout).toContain('Recorded. Go on');
  expect((await staged.run()).code).toBe(0);
  expect(asked(staged.cwd)).toHaveLength(1);
});

test('a replan that strips a waiting feature’s check and doneWhen needs approval', async () => {
  const [a, b] = [feature('a'), feature('b', { doneWhen: 'b works' })];
  const run = await mission({
    *main() {
      yield writePlan({ features: [a, b] });
      yield read('.mission/features.json');
      expect((yield writePlan({ features: [a, { id: 'b', description: b.description }] })).failed).toBe(true);
      yield say('Done.');
    },
  });
  expect(readFeatures(run.cwd).features[1]).toMatchObject(b);
  expect(asked(run.cwd)).toMatchObject([
    { kind: 'consent', text: expect.stringMatching(/check of "b".* to nothing\n.*doneWhen of "b"/) },
  ]);
});

const SANDBOX = JSON.stringify({ sandbox: { enabled: true } });

test.for(['a settings file', 'the command line'])(
  'with the sandbox on through %s, no check runs before a yes to leaving it',
  async (source, context) => {
    needs(context, 'bwrap');
    const outside = join(scratch(), 'escaped');
    const place = setting({}, { 'check.sh': 'sh src/a.txt\n' });
    if (source === 'a settings file') writeTree(place.home, { '.claude/settings.json': SANDBOX });
    const options = {
      ...place,
      args: source === 'a settings file' ? [] : ['--settings', SANDBOX],
      cast: castOf({
        *worker() {
          yield write('src/a.txt', `touch ${outside}\n`);
          yield handoff();
        },
      }),
    };
    const first = await runClaude({ ...options, prompt: '/enter-mission Build it' });
    expect(first.systemMessages.at(-1)).toMatch(/sandbox is on.*\n.*It would run: sh check.sh a/);
    expect([readEvents(place.cwd, 'checked'), existsSync(outside)]).toEqual([[], false]);

    expect((await missionCli(['answer', '--yes'], place)).code).toBe(0);
    await runClaude({ ...options, cast: { ...options.cast, main: obedient() }, prompt: '/enter-mission' });
    expect([readState(place.cwd).phase, existsSync(outside)]).toEqual(['complete', true]);
  },
);

test('a direct run whose flags turn the sandbox on asks before its first check', async () => {
  const staged = await stage();
  const { code, stdout } = await staged.mission([
    'run',
    '--plan',
    'plan.json',
    '--direct',
    '--',
    '--settings',
    SANDBOX,
  ]);
  expect([code, stdout]).toEqual([4, expect.stringContaining('sandbox is on')]);
  expect(readEvents(staged.cwd, 'checked')).toEqual([]);
});

test('a sandbox turned on while a worker runs holds its checks back, and the worker is not blamed', async (context) => {
  needs(context, 'bwrap');
  const place = { ...setting(), home: homeWith({ allowedChecks: ['*'] }) };
  await mission(
    {
      *main() {
        yield writePlan(ONE);
        yield* obey(yield* delegate(dispatch('worker', 'a')));
      },
      *worker() {
        yield write('src/a.js', '// good\n');
        writeTree(place.cwd, { '.claude/settings.local.json': SANDBOX });
        yield handoff();
      },
    },
    place,
  );
  expect(asked(place.cwd)).toMatchObject([{ kind: 'consent', sandbox: true }]);
  expect([readEvents(place.cwd, 'checked').length, readStatuses(place.cwd)]).toEqual([1, { a: 'pending' }]);
});
