import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runHook, sampleProject, scratch } from '../support/index.ts';

test('a guard answers alike with its bytecode missing, kept, cut short or impossible to keep', async () => {
  const place = { cwd: sampleProject(), home: scratch() };
  const session_id = 'owner';
  const enter = { hook_event_name: 'UserPromptExpansion', command_name: 'mission:enter-mission', command_args: 'Go' };
  await runHook('mission-prompt', { ...enter, session_id }, { ...place, env: { CLAUDE_PLUGIN_DATA: scratch() } });
  const call = { hook_event_name: 'PreToolUse', session_id, tool_name: 'Bash', tool_input: { command: 'echo > a.js' } };
  const refuses = async (data: string) =>
    expect(await runHook('phase-guard', call, { ...place, env: { CLAUDE_PLUGIN_DATA: data } })).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining('[MISSION GUARD] orchestrator-writes'),
    });
  const data = scratch();
  const caches = () => readdirSync(join(data, 'code-cache')).map((name) => join(data, 'code-cache', name));
  const inodes = () => caches().map((path) => statSync(path).ino);

  await refuses(data);
  const written = inodes();
  expect(written.length).toBeGreaterThan(1);
  await refuses(data);
  expect(inodes()).toEqual(written);

  for (const path of caches()) truncateSync(path, 1000);
  await refuses(data);
  for (const path of caches()) expect(statSync(path).size).toBeGreaterThan(1000);
  await refuses(join(scratch({ file: '' }), 'file'));
});
