import { expect, test } from 'vitest';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const PLAN = planOf({ features: [{ id: 'a', description: 'A', check: 'true' }] });

/** A mission whose one feature is built, with a validator at work. */
async function validating() {
  const w = await missionWith(PLAN, { allowedChecks: ['*'] });
  const worker = await w.dispatch('worker', ['a']);
  w.edit('src/a.js');
  await w.reply(worker.lease, { status: 'done' });
  return { w, lease: (await w.dispatch('validator', ['a'])).lease };
}

test.each(['dev.log', 'logs/app.log.1', 'nohup.out', 'junit.xml', 'out/junit-unit.xml', 'db.sqlite3', 'app.db-wal'])(
  '%s sends no validator back, and cancels no PASS',
  async (path) => {
    const { w, lease } = await validating();
    w.edit(path);
    expect((await w.reply(lease, {})).refusal).toBeUndefined();
    w.edit(path);
    await w.stop();
    expect(w.step().kind).toBe('ended');
  },
);

test.each(['src/log.js', 'src/app.log.ts', 'src/junit.py', 'docs/coverage.md', 'junit-platform.properties', 'db.sql'])(
  '%s only looks like output, and is audited',
  async (path) => {
    const { w, lease } = await validating();
    w.edit(path);
    expect((await w.reply(lease, {})).refusal).toContain(path);
  },
);

test('a log among the tests may be a fixture, so a worker answers for it, and only it can be called output', async () => {
  const w = await missionWith(PLAN, { allowedChecks: ['*'] });
  const paths = ['test/a.test.js', 'test/expected.txt', 'test/run.log'];
  const { lease } = await w.dispatch('worker', ['a']);
  for (const path of paths) w.edit(path);
  await w.reply(lease, { status: 'blocked', notMine: paths });
  expect(w.m.conversation.questions[0]).toMatchObject({ kind: 'not-mine', paths: ['test/run.log'] });
});

test('source beside a log cancels the PASS', async () => {
  const { w, lease } = await validating();
  await w.reply(lease, {});
  for (const path of ['dev.log', 'src/a.js']) w.edit(path);
  await w.stop();
  expect(w.step().offers).toMatchObject([{ job: 'revalidate' }]);
});

test.each(['yes', 'continue'])('"%s" to a change that an agent disowns leaves the file audited', async (words) => {
  const { w, lease } = await validating();
  w.edit('package.json');
  await w.reply(lease, { notMine: ['package.json'] });
  await w.say(words);
  expect([w.m.conversation.questions, w.m.workspace.outputs]).toEqual([[], []]);
});

test('a file that cancels a second PASS is asked about, and a yes ends that', async () => {
  const { w, lease } = await validating();
  const editAndStop = () => {
    w.edit('stats.json');
    return w.stop();
  };
  const revalidate = async () => w.reply((await w.dispatch('validator', ['a'])).lease, {});
  await w.reply(lease, {});
  await editAndStop();
  await revalidate();
  await editAndStop();
  expect(w.m.conversation.questions).toMatchObject([{ kind: 'output', paths: ['stats.json'] }]);
  await w.say('yes');
  await editAndStop();
  expect(w.step().kind).toBe('ended');
});
