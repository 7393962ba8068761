import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handoff, read, readEvents, readState, readStatuses, until, write } from '../support/index.ts';
import { briefs, given, maker, play, projectWith, step, stepAside } from './stage.ts';

const CALLS_TO_A_REMINDER = 11;
const IDS = ['a', 'b', 'c'];
const exist = (cwd, ...names) => until(() => names.every((name) => existsSync(join(cwd, name))));
const handedOff = (cwd, id) => until(() => readEvents(cwd, 'handed-off').some(({ feature }) => feature === id));

test('workers side by side get their own briefs and files, one validator takes them all, and the rest wait', async () => {
  const cwd = projectWith({
    settings: { maxParallel: 2 },
    features: [stepAside('a'), stepAside('b'), stepAside('c', { files: ['*.txt'] }), step('d')],
  });
  let trespass = null;
  const running = {};
  const run = await play(cwd, {
    async *worker({ features: [id] }) {
      yield write(`${id}.txt`, id);
      if (id === 'a' || id === 'b') {
        await exist(cwd, 'a.txt', 'b.txt');
        for (let call = 0; call < CALLS_TO_A_REMINDER; call++) yield read(`${id}.txt`);
      }
      if (id === 'a') trespass = yield write('b.txt', 'mine now');
      if (id === 'b') await until(() => trespass);
      running[id] = Object.entries(readStatuses(cwd)).flatMap(([each, status]) =>
        status === 'in-progress' ? each : [],
      );
      if (id === 'a') await until(() => running.b);
      yield handoff();
    },
  });
  expect(trespass).toMatchObject({ failed: true, text: expect.stringMatching(/\[MISSION GUARD\].*a\.txt/s) });
  expect(running).toMatchObject({ b: ['a', 'b'], c: ['c'], d: ['d'] });
  expect(briefs(run, 'worker', 'a')[0]).toContain('Files: a.txt');
  expect(briefs(run, 'worker', 'a')[0]).not.toContain('b.txt');
  const reminders = run
    .requestsOf('worker')
    .flatMap(({ features, text }) =>
      [...text.matchAll(/You are the worker on (\w+)/g)].map(([, id]) => `${features} ${id}`),
    );
  expect(new Set(reminders)).toEqual(new Set(['a a', 'b b']));
  expect(given(cwd, 'validator')).toEqual(['a+b', 'c', 'd']);
  expect(readState(cwd).phase).toBe('complete');
});

const SHARED = {
  checks: ['! grep -s half b.txt'],
  features: [step('first'), stepAside('a', { dependencies: ['first'] }), stepAside('b', { dependencies: ['first'] })],
};

test('a sibling’s half-written file blames nobody: the check is judged again when the last worker is back', async () => {
  const cwd = projectWith(SHARED);
  await play(cwd, {
    async *worker(opening) {
      const [id] = opening.features;
      if (id === 'a') await exist(cwd, 'b.txt');
      if (id === 'b') {
        yield write('b.txt', 'half');
        await handedOff(cwd, 'a');
      }
      yield* maker(opening);
    },
  });
  const deferrals = readEvents(cwd, 'implemented').flatMap(({ feature, deferred }) =>
    feature === 'a' ? [deferred] : [],
  );
  expect(deferrals).toEqual([SHARED.checks, []]);
  expect([...readEvents(cwd, 'sent-back'), ...readEvents(cwd, 'failed')]).toEqual([]);
  expect(readEvents(cwd, 'handed-off').map(({ filesChanged }) => filesChanged)).toEqual([
    ['first.txt'],
    ['a.txt'],
    ['b.txt'],
  ]);
  expect(readState(cwd).phase).toBe('complete');
});

test('a deferred check that still fails with every worker back fails its own feature only', async () => {
  const cwd = projectWith({ features: [stepAside('a'), stepAside('b')] });
  const run = await play(cwd, {
    async *worker(opening) {
      const [id] = opening.features;
      if (id === 'a' && opening.attempt === 1) {
        await until(() => given(cwd).includes('b'));
        return yield handoff();
      }
      if (id === 'b') await handedOff(cwd, 'a');
      yield* maker(opening);
    },
  });
  expect(readEvents(cwd, 'failed')).toMatchObject([{ feature: 'a' }]);
  expect(briefs(run, 'worker', 'a')[1]).toContain('With every worker back, `test -f a.txt` fails');
  expect(readState(cwd).phase).toBe('complete');
});

test.for(Array.from({ length: 20 }, (_, index) => index + 1))(
  'three workers that start and return together lose no event and swap no lease (run %i)',
  async () => {
    const cwd = projectWith({ features: IDS.map((id) => stepAside(id, { check: undefined })) });
    const run = await play(cwd, {
      async *worker({ features: [id] }) {
        yield write(`${id}.txt`, id);
        await exist(cwd, ...IDS.map((each) => `${each}.txt`));
        yield handoff({ summary: `Made ${id}.` });
      },
    });
    const events = readEvents(cwd);
    const of = (type, holds) => events.filter((event) => event.type === type && holds(event));
    for (const id of IDS) {
      const leases = of('leased', ({ grant }) => grant.role === 'worker' && grant.features[0] === id);
      expect(leases).toHaveLength(1);
      const { agentId } = run.requestsOf('worker').find(({ features }) => features[0] === id);
      const isItsLease = ({ lease }) => lease === leases[0].grant.id;
      expect(new Set(of('bound', isItsLease).map(({ agent }) => agent))).toEqual(new Set([agentId]));
      expect(of('released', isItsLease)).toMatchObject([
        { outcome: { kind: 'handed-off' }, changes: [{ path: `${id}.txt` }] },
      ]);
      expect(of('handed-off', ({ feature }) => feature === id)).toMatchObject([{ summary: `Made ${id}.` }]);
      expect(of('completed', ({ feature }) => feature === id)).toHaveLength(1);
    }
    expect(given(cwd, 'validator')).toEqual(['a+b+c']);
    expect(readState(cwd).phase).toBe('complete');
  },
);
