import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { projectAt } from '../../src/io/locate.ts';
import { bareEnv, type Env } from '../../src/scripted/host.ts';
import { createHome, createProject } from '../../src/scripted/project.ts';

const ROOT = resolve(import.meta.dirname, '../..');
export const OWNER = 'owner-session';
export const FAILING_DISK = { NODE_OPTIONS: `--require "${join(import.meta.dirname, 'failing-disk.cjs')}"` };

/** `through` is a program that starts Node, such as a shell that sets a limit first. */
export type How = { env?: Env; uid?: number; through?: string[] };
export type Stage = ReturnType<typeof stageIn>;

/**
 * A project, a home and a copy of the built plugin in `folder`, with the hook calls that the host would make. It does
 * without vitest, since the benchmark uses it too.
 */
export function stageIn(folder: string, plan: object = { features: [{ id: 'a', description: 'Make a' }] }) {
  const plugin = join(folder, 'plugin');
  for (const part of ['hooks', 'dist', 'skills', 'agents', '.claude-plugin'])
    cpSync(join(ROOT, part), join(plugin, part), { recursive: true });
  const cwd = createProject(join(folder, 'project'), { 'plan.json': JSON.stringify({ goal: 'Last', ...plan }) });
  const home = createHome(join(folder, 'home'), { maxSteps: 10_000 });
  const env = { ...bareEnv(home), CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: cwd };

  async function run(command: string[], input: string, { env: more, uid, through = [] }: How) {
    const [program = '', ...args] = [...through, ...command];
    const child = spawn(program, args, { cwd, env: { ...env, ...more }, uid, timeout: 100_000 });
    child.stdin.on('error', () => {}).end(input);
    const [[code, signal], stdout, stderr] = await Promise.all([
      once(child, 'close'),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { code, signal, stdout, stderr, said: stdout + stderr };
  }

  /** Goes through the shell command in hooks.json, which decides whether Node starts at all. */
  function hook(event: string, fields: Record<string, unknown>, how: How = {}) {
    const payload = { hook_event_name: event, session_id: OWNER, cwd, ...fields };
    const subject = String(fields.tool_name ?? fields.command_name ?? fields.source ?? '');
    const groups: { matcher?: string; hooks: { command: string }[] }[] = JSON.parse(
      readFileSync(join(plugin, 'hooks/hooks.json'), 'utf8'),
    ).hooks[event];
    const command = groups.find(({ matcher = '' }) => new RegExp(matcher).test(subject))?.hooks[0]?.command;
    if (!command) throw new Error(`hooks.json has nothing for ${event} ${subject}.`);
    const session = { CLAUDE_CODE_SESSION_ID: payload.session_id, ...how.env };
    return run(['sh', '-c', command], JSON.stringify(payload), { ...how, env: session });
  }

  const slash = (name: string, words = '', how?: How) =>
    hook('UserPromptExpansion', { command_name: `mission:${name}`, command_args: words }, how);
  const agentCall = (id: string, feature: string, role = 'worker') => ({
    tool_name: 'Agent',
    tool_use_id: id,
    tool_input: { subagent_type: `mission:mission-${role}`, prompt: `Feature: ${feature}` },
  });

  let agents = 0;

  /** Dispatches an agent and binds it. What it gives back ends the agent's turn with a message. */
  async function launch(role: string, feature: string, how?: How) {
    const agent = `agent-${++agents}`;
    const call = agentCall(`call-for-${agent}`, feature, role);
    const { said } = await hook('PreToolUse', call, how);
    if (!said.includes('updatedInput')) throw new Error(`The ${role} for ${feature} was refused: ${said}`);
    await hook('PostToolUse', { ...call, tool_response: { status: 'async_launched', agentId: agent } }, how);
    const caller = { agent_id: agent, agent_type: `mission:mission-${role}` };
    return (message: string, ending = how) =>
      hook('SubagentStop', { ...caller, last_assistant_message: message }, ending);
  }

  return {
    launch,
    folder,
    cwd,
    home,
    plugin,
    project: projectAt(cwd, env),
    journal: join(cwd, '.mission/journal.jsonl'),
    hook,
    slash,
    cli: (args: string[], how: How = {}) => run([process.execPath, join(plugin, 'dist/mission.cjs'), ...args], '', how),
    enter: (how?: How) => slash('enter-mission', '--plan plan.json', how),
    speak: (how?: How) => hook('UserPromptSubmit', { prompt: '/cost' }, how),
    dispatch: (id: string, how?: How, feature = 'a') => hook('PreToolUse', agentCall(id, feature), how),
    failDispatch: (id: string, how?: How) => hook('PostToolUseFailure', { ...agentCall(id, 'a'), error: 'No.' }, how),
    /** The guard's decision on the orchestrator writing source: `deny`, or undefined when it stands aside. */
    async guard(how?: How): Promise<string | undefined> {
      const write = { tool_name: 'Write', tool_input: { file_path: join(cwd, 'a.js'), content: '' } };
      const { stdout } = await hook('PreToolUse', write, how);
      return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision;
    },
  };
}
