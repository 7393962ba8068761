import { join } from 'node:path';
import type { Env } from '../../src/scripted/host.ts';
import { writeTree } from '../../src/scripted/project.ts';
import type { MessageReply, Role } from '../../src/scripted/replies.ts';

// biome-ignore lint/suspicious/noExplicitAny: a hook's answer is the host's JSON
type Send = (hook: string, payload: object) => Promise<any>;

export const KEY = 'a-made-up-jev-key';

/** The address always goes with the key, so that no request can leave this machine. */
export const jevEnv = (url: string): Env => ({ TYPESAFE_BASE_URL: url, JEV_API_KEY: KEY });

export const featureOf = (id: string, more = {}) => ({
  id,
  description: `Write ${id}`,
  doneWhen: `${id}.txt exists`,
  check: `test -f ${id}.txt`,
  files: [`${id}.txt`],
  ...more,
});

/** Plays the host's part towards the built hooks. Free of vitest, since the benchmark uses it too. */
export function hostFor(send: Send, home: string) {
  const session = { session_id: 'session', transcript_path: join(home, 'session.jsonl') };
  const fire = (hook: string, event: string, payload: object) =>
    send(hook, { ...session, hook_event_name: event, ...payload });
  const command = (name: string, args = '') =>
    fire('mission-prompt', 'UserPromptExpansion', { command_name: `mission:${name}`, command_args: args });
  let agents = 0;
  return {
    fire,
    command,
    enter(plan: object) {
      writeTree(home, { 'plan.json': JSON.stringify(plan) });
      return command('enter-mission', `--plan "${join(home, 'plan.json')}" Write the files`);
    },
    stop: (message = 'Ending my turn.') => fire('mission-stop', 'Stop', { last_assistant_message: message }),
    /** Gives the agent's brief, and a way to end it with a reply. */
    async dispatch(role: Role, feature: string) {
      const [agent, type] = [`agent${++agents}`, `mission:mission-${role}`];
      const call = {
        tool_name: 'Agent',
        tool_use_id: `use${agents}`,
        tool_input: { subagent_type: type, prompt: `Feature: ${feature}` },
      };
      const granted = await fire('phase-guard', 'PreToolUse', call);
      const brief = granted?.hookSpecificOutput?.updatedInput?.prompt;
      if (!brief) throw new Error(`The dispatch was refused: ${JSON.stringify(granted)}`);
      await fire('mission-continue', 'PostToolUse', {
        ...call,
        tool_response: { status: 'async_launched', agentId: agent },
      });
      const caller = { agent_id: agent, agent_type: type };
      const end = ({ text }: MessageReply, more = {}) =>
        fire('mission-subagent-stop', 'SubagentStop', { ...caller, last_assistant_message: text, ...more });
      const notify = () =>
        fire('mission-prompt', 'UserPromptSubmit', {
          prompt: `<task-notification><task-id>${agent}</task-id><status>completed</status></task-notification>`,
        });
      return { brief, caller, end, notify };
    },
  };
}
