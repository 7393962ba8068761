import { scratch } from '../support/index.ts';

// Briefs agents, and gives the steps in the project's steps.json one by one: after the plan, then as agents return.
const HOOK = `
const fs = require('node:fs');
const { hook_event_name: event, tool_name: tool, tool_input: input, prompt } = JSON.parse(fs.readFileSync(0, 'utf8'));
const answer = (fields, systemMessage) =>
  console.log(JSON.stringify({ systemMessage, hookSpecificOutput: { hookEventName: event, ...fields } }));
if (event === 'PreToolUse' && input.prompt.includes('forbidden')) {
  answer({ permissionDecision: 'deny', permissionDecisionReason: '[MISSION GUARD] Not that one.' });
} else if (event === 'PreToolUse') {
  const role = input.subagent_type.split('-').pop();
  const subject = [role === 'adviser' && 'debug', input.prompt.split('Feature: ')[1]].filter(Boolean).join(' ');
  answer({ updatedInput: { ...input, prompt: input.prompt + '\\n[MISSION BRIEF] ' + role + ': ' + subject } }, 'Briefed.');
} else if (event === 'SubagentStop') {
  if (fs.existsSync('send-back')) {
    fs.rmSync('send-back');
    console.log(JSON.stringify({ decision: 'block', reason: 'The check fails:\\nnot ok 1' }));
  }
} else if (fs.existsSync('steps.json') && (tool === 'Write' ? input.file_path.endsWith('features.json') : prompt.includes('<task-id>'))) {
  const [step = 'end your turn.', ...rest] = JSON.parse(fs.readFileSync('steps.json', 'utf8'));
  fs.writeFileSync('steps.json', JSON.stringify(rest));
  answer({ additionalContext: '[MISSION] Noted. Next: ' + step });
}`;

const on = (matcher?: string) => [
  { matcher, hooks: [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/toy.cjs"' }] },
];

const agentFile = (role: string) => [
  `agents/mission-${role}.md`,
  `---\nname: mission-${role}\ndescription: A ${role}.\n---\nYou are a ${role}.\n`,
];

/** Just enough of a plugin to test the rig apart from Mission itself. */
export const toyPlugin = () =>
  scratch({
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'mission' }),
    'hooks/hooks.json': JSON.stringify({
      hooks: { PreToolUse: on('Agent'), PostToolUse: on('Write'), UserPromptSubmit: on(), SubagentStop: on() },
    }),
    'hooks/toy.cjs': HOOK,
    ...Object.fromEntries(['worker', 'validator', 'adviser'].map(agentFile)),
  });
