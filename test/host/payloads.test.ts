import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { bareEnv } from '../../src/scripted/host.ts';
import { ROOT, readRecord, runHook } from '../support/index.ts';
import { setting } from './shop.ts';

/** The real host never sends these, so the built hooks are called directly. */
async function entered() {
  const place = setting();
  const enter = {
    hook_event_name: 'UserPromptExpansion',
    session_id: 'owner',
    command_name: 'mission:enter-mission',
    command_args: 'Build it',
  };
  await runHook('mission-prompt', enter, place);
  const as = (session) => ({ ...place, env: { CLAUDE_CODE_SESSION_ID: session } });
  return { ...place, as, journal: readRecord(place.cwd, 'journal.jsonl') };
}

const WRITE = {
  hook_event_name: 'PreToolUse',
  tool_name: 'Write',
  tool_input: { file_path: 'src/app.js', content: '' },
};

test.each([
  ['text that is not JSON', () => '{"hook_event_name":', /not one JSON object/],
  ['null', () => 'null', /top level/],
  ['a field of the wrong type', (session_id) => ({ ...WRITE, session_id, tool_input: 7 }), /tool_input/],
  ['no tool', (session_id) => ({ ...WRITE, session_id, tool_name: undefined }), /tool_name/],
])(
  'given %s, the guard refuses a mission’s call with the cause, and lets another session be',
  async (_, payload, cause) => {
    const { cwd, as, journal } = await entered();
    const own = await runHook('phase-guard', payload('owner'), as('owner'));
    expect(own.output.hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringMatching(cause),
    });
    expect(await runHook('phase-guard', payload('other'), as('other'))).toMatchObject({ code: 0, stdout: '' });
    expect(readRecord(cwd, 'journal.jsonl')).toBe(journal);
  },
);

test('fields and events that are new to the engine, and compaction’s untyped SubagentStop, change nothing', async () => {
  const { cwd, as, journal } = await entered();
  const compaction = {
    hook_event_name: 'SubagentStop',
    session_id: 'owner',
    agent_id: 'a1',
    agent_type: '',
    novelty: [1],
  };
  for (const payload of [compaction, { ...compaction, hook_event_name: 'SomethingNew' }])
    expect(await runHook('mission-subagent-stop', payload, as('owner'))).toMatchObject({
      code: 0,
      stdout: '',
      stderr: '',
    });
  expect(readRecord(cwd, 'journal.jsonl')).toBe(journal);
});

test('a hook whose stdin stays open still answers and ends', async () => {
  const { cwd, home } = await entered();
  const child = spawn(process.execPath, [join(ROOT, 'hooks/phase-guard.cjs')], { cwd, env: bareEnv(home) });
  child.stdin.write(JSON.stringify({ ...WRITE, session_id: 'owner', cwd }));
  const [[code], output] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  expect({ code, output }).toEqual({ code: 0, output: expect.stringContaining('[MISSION GUARD] orchestrator') });
});

test('a hook whose stdin stays open and silent refuses the call and ends', async () => {
  const { cwd, home } = await entered();
  const env = { ...bareEnv(home), CLAUDE_CODE_SESSION_ID: 'owner' };
  const child = spawn(process.execPath, [join(ROOT, 'hooks/phase-guard.cjs')], { cwd, env });
  const [, output] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  expect(output).toMatch(/"deny".*none came/);
});
