import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  handoff,
  hang,
  missionCli,
  readEvents,
  readRecord,
  readState,
  readStatuses,
  report,
  startClaude,
  until,
  write,
} from '../support/index.ts';
import { asked, briefs, castWith, ENTER, given, maker, play, projectWith, sessionOn, step } from './stage.ts';

const looping = (maxIterations, until) => ({ id: 'tune', description: 'Tune it', loop: { maxIterations, until } });

test('a loop repeats, with a fresh worker each time, until its check passes', async () => {
  const cwd = projectWith({ features: [looping(5, 'grep "tune 3" tune.txt')] });
  const run = await play(cwd);
  expect(given(cwd)).toEqual(['tune', 'tune', 'tune']);
  expect(given(cwd, 'validator')).toEqual(['tune']);
  expect(briefs(run, 'worker', 'tune')[2]).toContain('Iteration 3 of 5');
  expect(readState(cwd).phase).toBe('complete');
});

test('a loop asks the person at its bound, and their advice starts it again', async () => {
  const cwd = projectWith({ features: [looping(2, 'grep "tune 3" tune.txt')] });
  const session = await sessionOn(cwd);
  await session.say(ENTER);
  expect(given(cwd)).toEqual(['tune', 'tune']);
  expect(readRecord(cwd, 'NEEDS_HUMAN.md')).toContain('tune ran 2 times');
  await session.say('yes: Try a larger buffer');
  expect(briefs(session.model, 'worker', 'tune')[2]).toContain('Try a larger buffer');
  expect(readState(cwd).phase).toBe('complete');
});

test('a failure runs its handler and comes back, and a handler that nothing calls is skipped', async () => {
  const cwd = projectWith({
    features: [step('a', { onFail: 'mend' }), step('mend'), step('b', { onFail: 'spare' }), step('spare')],
  });
  const run = await play(cwd, {
    *validator({ features: [id], attempt }) {
      const issues = [{ severity: 'HIGH', description: 'The port is taken.' }];
      yield id === 'a' && attempt === 1 ? report({ verdict: 'FAIL', issues }) : report();
    },
  });
  expect(given(cwd)).toEqual(['a', 'mend', 'a', 'b']);
  expect(briefs(run, 'worker', 'mend')[0]).toMatch(/a failed: .*The port is taken/s);
  expect(readStatuses(cwd)).toEqual({ a: 'completed', mend: 'completed', b: 'completed', spare: 'skipped' });
  expect(readState(cwd).phase).toBe('complete');
});

const sent = (cwd) => readFileSync(join(cwd, 'sent.txt'), 'utf8');

test('a side effect gets its key, and is not repeated when its check breaks later', async () => {
  const cwd = projectWith({
    features: [
      step('mail', { sideEffect: true }),
      { id: 'ok', kind: 'checkpoint', question: 'Fine?', dependencies: ['mail'] },
    ],
  });
  const session = await sessionOn(cwd, {
    *worker(opening) {
      yield bash('echo once >> sent.txt');
      yield* maker(opening);
    },
  });
  await session.say(ENTER);
  expect(briefs(session.model, 'worker', 'mail')[0]).toContain(`idempotency key ${readState(cwd).id}:mail`);
  rmSync(join(cwd, 'mail.txt'));
  await session.say('Yes');
  expect(readEvents(cwd, 'reopened')).toMatchObject([{ feature: 'mail' }]);
  expect(asked(cwd)).toMatchObject([{ kind: 'checkpoint' }, { kind: 'side-effect', feature: 'mail' }]);
  await session.say('skip');
  expect(given(cwd)).toEqual(['mail']);
  expect(sent(cwd)).toBe('once\n');
  expect(readState(cwd).phase).toBe('complete');
});

test('a side effect left in doubt by a kill is put to the person, who can say that it happened', async () => {
  const cwd = projectWith({ features: [step('sent', { sideEffect: true })] });
  let fired = false;
  const cast = {
    *worker() {
      yield write('sent.txt', 'once\n');
      fired = true;
      yield hang();
      yield handoff();
    },
  };
  const first = await startClaude({ cwd, prompt: ENTER, cast: castWith(cast) });
  await until(() => fired, first.model);
  first.kill();
  await first.done;

  const { home } = first;
  const second = await play(cwd, cast, { home, prompt: '/enter-mission' });
  expect(second.systemMessages.join('\n')).toContain('may already have happened');
  expect((await missionCli(['answer', 'perhaps'], { cwd, home })).code).toBe(3);
  expect((await missionCli(['answer', 'done'], { cwd, home })).code).toBe(0);
  const third = await play(cwd, cast, { home, prompt: '/enter-mission' });
  expect(briefs(third, 'validator', 'sent')[0]).toContain('never repeat it');
  expect(given(cwd)).toEqual(['sent']);
  expect(readState(cwd).phase).toBe('complete');
});

test('a handler’s parts run only after a failure', async () => {
  const included = { 'undo.json': JSON.stringify({ features: [{ id: 'part', description: 'Undo it' }] }) };
  const features = [step('a', { onFail: 'used' }), step('b', { onFail: 'spare' })];
  const handlers = ['used', 'spare'].map((id) => ({ id, include: 'undo.json' }));
  const cwd = projectWith({ features: [...features, ...handlers] }, included);
  await play(cwd, {
    *worker(opening) {
      if (opening.features[0] === 'a' && opening.attempt === 1) yield handoff({ status: 'blocked' });
      else yield* maker(opening);
    },
  });
  expect(given(cwd).filter((id) => id !== 'b')).toEqual(['a', 'used/part', 'a']);
  expect(readState(cwd).phase).toBe('complete');
});
