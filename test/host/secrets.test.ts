import { expect, test } from 'vitest';
import { missionCli, obedient, readRecord, readState, runHook, scratch, writeTree } from '../support/index.ts';
import { checkOf, feature, mission, setting } from './shop.ts';

const TOKEN = `ghp_${'a1'.repeat(18)}`;

test('a password that is also a word stays in the orders, while a token leaves the task, the summary and the status', async () => {
  const plan = {
    features: [feature('a', { description: 'Use the postgres package', check: `GH_TOKEN=${TOKEN} ${checkOf('a')}` })],
  };
  const prompt = `/enter-mission Move to postgres with ${TOKEN}`;
  const run = await mission({ main: obedient(plan) }, { prompt, env: { POSTGRES_PASSWORD: 'postgres' } });
  expect(readState(run.cwd)).toMatchObject({ phase: 'complete', task: 'Move to postgres with [redacted]' });
  expect(run.systemMessages[0]).toContain('looks like a secret');
  expect(run.heard('worker')).toContain('Use the postgres package');
  const shown = await Promise.all(
    [['status'], ['status', '--json']].map(async (args) => (await missionCli(args, run)).stdout),
  );
  for (const text of [readRecord(run.cwd, 'summary.md'), ...shown]) {
    expect(text).toContain('sh check.sh a');
    expect(text).not.toContain(TOKEN);
  }
});

test('the person’s approval holds for a plan that has something masked in it', async () => {
  const place = { ...setting(), home: scratch() };
  const fire = (hook, hook_event_name, fields) => runHook(hook, { hook_event_name, session_id: 's', ...fields }, place);
  const content = JSON.stringify({
    features: [feature('a', { description: 'Connect to postgres://app:app@localhost/dev' })],
  });
  const write = { tool_name: 'Write', tool_use_id: 'w', tool_input: { file_path: '.mission/features.json', content } };
  await fire('mission-prompt', 'UserPromptExpansion', {
    command_name: 'mission:enter-mission',
    command_args: 'Build it',
  });
  expect((await fire('phase-guard', 'PreToolUse', write)).stdout).toContain('"ask"');
  writeTree(place.cwd, { '.mission/features.json': content });
  expect((await fire('mission-continue', 'PostToolUse', write)).stdout).toContain('Next: dispatch');
});
