import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { update } from '../src/app/mission/transact.ts';
import { portsOf } from '../src/app/real-ports.ts';
import { projectAt } from '../src/io/locate.ts';
import { bareEnv } from '../src/scripted/host.ts';
import { LARGE, largeMission, type Size, SMALL } from './large.ts';
import { median } from './median.ts';

const ROOT = resolve(import.meta.dirname, '..');
const ROUNDS = 5;

/** Plays rounds of a mission through the built programs, checking each answer, and gives each step's median time. */
async function measure(size: Size): Promise<Map<string, number>> {
  const { cwd, home, session, next, remove } = await largeMission(size);
  const env = {
    ...bareEnv(home),
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_PLUGIN_ROOT: ROOT,
    CLAUDE_PLUGIN_DATA: join(home, 'data'),
  };
  const times = new Map<string, number[]>();
  function time(name: string, args: string[], expected: RegExp, input = ''): void {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env,
      input,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
    if (!expected.test(stdout + stderr)) throw new Error(`${name} gave: ${(stdout + stderr).slice(0, 500)}`);
  }
  const hook = (name: string, file: string, event: string, payload: object, expected = /^$/): void =>
    time(
      name,
      [join(ROOT, `hooks/${file}.cjs`)],
      expected,
      JSON.stringify({ hook_event_name: event, session_id: session, cwd, ...payload }),
    );
  const slash = (name: string, expected: RegExp): void =>
    hook(`/${name}`, 'mission-prompt', 'UserPromptExpansion', { command_name: `mission:${name}` }, expected);
  const cli = (args: string[], expected: RegExp): void =>
    time(`mission ${args.join(' ')}`, [join(ROOT, 'dist/mission.cjs'), ...args], expected);

  for (let round = 0; round < ROUNDS; round++) {
    const agent = { agent_id: `agent${round}`, agent_type: 'mission:mission-worker' };
    const call = {
      tool_name: 'Agent',
      tool_use_id: `call${round}`,
      tool_input: { subagent_type: agent.agent_type, prompt: `Feature: ${next}` },
    };
    const notification = `<task-notification><task-id>${agent.agent_id}</task-id><status>completed</status>`;
    const blocked = 'HANDOFF: {"summary":"Cannot.","status":"blocked"}';
    time('bare Node', ['-e', ''], /^$/);
    hook('dispatch', 'phase-guard', 'PreToolUse', call, /MISSION BRIEF/);
    hook(
      'agent launched',
      'mission-continue',
      'PostToolUse',
      { ...call, tool_response: { status: 'async_launched', agentId: agent.agent_id } },
      /Next/,
    );
    hook('agent start', 'mission-reminder', 'SubagentStart', agent);
    hook('stop while it runs', 'mission-stop', 'Stop', {
      background_tasks: [{ id: agent.agent_id, type: 'subagent' }],
    });
    spawnSync('sh', ['-c', `mkdir -p src; echo ${round} > src/${next}.js`], { cwd });
    hook(
      'handoff gate',
      'mission-subagent-stop',
      'SubagentStop',
      { ...agent, last_assistant_message: blocked },
      /blocked/,
    );
    hook('notification', 'mission-prompt', 'UserPromptSubmit', { prompt: notification }, /Next/);
    hook('stop gate', 'mission-stop', 'Stop', {}, /not complete/);
    hook('prompt', 'mission-prompt', 'UserPromptSubmit', { prompt: 'continue' }, /Next/);
    hook('compaction', 'mission-precompact', 'PreCompact', {});
    hook('session start', 'mission-session-start', 'SessionStart', { source: 'compact' }, /orchestrator/);
    slash('mission-status', /Budgets/);
    slash('mission-config', /models/);
    slash('exit-mission', /stopped/);
    slash('enter-mission', /Resumed/);
    cli(['status'], /Budgets/);
    cli(['status', '--json'], /"phase"/);
    cli(['config'], /models/);
    cli(['answer', 'yes'], /no open question/);
    cli(['plan', 'plan.json'], /f0/);
    cli(['explain', 'ls'], /allow/);
    cli(['gate'], /\w/);
    cli(['decisions'], /handoff/);
    cli(['replay'], /agree/);
    cli(['calibrate'], /\w/);
    cli(['report'], /report\.html/);
    cli(['run', '--dry-run'], /\w/);
    cli(['exit'], /stopped/);
    slash('enter-mission', /Resumed/);
    // Wipes the feature's failures, since a third `blocked` would count as a loop.
    await update(portsOf(projectAt(cwd, { HOME: home })), () => [
      { type: 'completed', feature: next },
      { type: 'requeued', feature: next },
    ]);
  }
  remove();
  return new Map([...times].map(([name, values]) => [name, median(values)]));
}

export async function run(): Promise<string[]> {
  const [small, large] = [await measure(SMALL), await measure(LARGE)];
  const cell = (times: Map<string, number>, name: string): string => {
    const ms = times.get(name) ?? Number.NaN;
    return `${ms.toFixed(0).padStart(5)} ms ${(ms / (times.get('bare Node') ?? Number.NaN)).toFixed(1).padStart(5)}x`;
  };
  return [
    `Median of ${ROUNDS}, and its ratio to bare Node: 3 features, then 1,000 features with 100,000 events and 50,000 files`,
    ...[...small.keys()].map((name) => `${name.padEnd(26)}${cell(small, name)}  ${cell(large, name)}`),
  ];
}
