import { expect, test } from 'vitest';
import { bash, call, obedient, say } from '../support/index.ts';
import { feature, planOf, stage, worker } from './rig.ts';

const SERVER = call('Bash', { command: 'sleep 600', run_in_background: true });

test('a command that an agent leaves running holds up no direct run, and the agent’s shell has no Jev key', async () => {
  const serving = function* (opening) {
    expect((yield bash('echo "key=[$JEV_API_KEY]"')).text).toContain('key=[]');
    yield SERVER;
    yield* worker(opening);
  };
  const { run } = await stage(
    { worker: serving },
    { settings: { jev: { mode: 'off' } }, env: { JEV_API_KEY: 'a-key-for-nobody' } },
  );
  expect(await run('--plan', 'plan.json', '--direct')).toMatchObject({ code: 0 });
});

test.each([
  ['a question', 4],
  ['completion', 0],
])('nor does one hold up %s', async (_, code) => {
  const asking = function* () {
    yield SERVER;
    yield say('NEEDS HUMAN: Which port?');
  };
  const serving = function* (opening) {
    yield SERVER;
    yield* obedient()(opening);
  };
  const { run } = await stage({ main: code ? asking : serving });
  expect(await run('--plan', 'plan.json')).toMatchObject({ code });
});

test('a long series of short checks is a sign of life', async () => {
  const checks = Array.from({ length: 12 }, (_, index) => `test -f a.txt || sleep 1.${index % 5}${index}`);
  const { run } = await stage({}, { plan: { ...planOf(feature('a')), checks } });
  expect(await run('--plan', 'plan.json', 'hangMinutes=0.17', 'maxRestarts=0')).toMatchObject({ code: 0 });
});
