import { agentType } from '../engine/host/agent-type.ts';
import { isComplete } from '../engine/mission/state/lifecycle.ts';
import { planOf } from '../engine/mission/state/mission.ts';
import { commandsIn } from '../engine/plan/plan.ts';
import { hostArguments } from '../engine/run/arguments.ts';
import { lines, listed, oneLine } from '../engine/wording.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import { commandText, type Progress } from '../views/run.ts';
import type { Claude } from './host.ts';
import { type Intent, sessionToResume } from './intent.ts';
import { ENTER } from './supervised.ts';

/** What a run with this intent would do. */
export function dryRun(intent: Intent, { binary, flags }: Claude): Progress {
  const m = intent.kind === 'resume' ? intent.m : undefined;
  const task = intent.kind === 'resume' ? intent.m.task : intent.prepared.task;
  const plan = intent.kind === 'resume' ? planOf(intent.m) : intent.prepared.read?.plan;
  const { mode, resolved } = intent;
  const { models, effort, maxDurationMinutes, maxRestarts, maxJevCalls, maxCostUsd, hangMinutes } = resolved.settings;
  const limits = { maxDurationMinutes, maxRestarts, maxJevCalls, maxCostUsd, hangMinutes };
  const role = mode === 'direct' ? 'worker' : 'orchestrator';
  const session = sessionToResume(intent);
  const launch = {
    session: session ?? '<new>',
    resume: session !== undefined,
    plugin: pluginRoot(),
    agent: role === 'worker' ? agentType(role) : undefined,
    model: models[role],
    effort: effort[role],
    budgetUsd: maxCostUsd,
  };
  const command = [binary, ...hostArguments(launch, flags)];
  const features = plan?.features.map(({ id }) => id);
  const checks = plan ? commandsIn(plan) : [];
  // A run renews the budgets, which answers these two.
  const question = m?.conversation.questions.find(({ kind }) => kind !== 'budget' && kind !== 'no-progress');
  const action =
    m && isComplete(m)
      ? 'nothing'
      : question && !(m?.conversation.unheard && mode === 'supervised')
        ? 'wait'
        : intent.kind;
  const text = {
    nothing: 'Would do nothing: the mission is complete.',
    wait: `Would launch nothing until this is answered: ${question?.text}`,
    start: undefined,
    resume: undefined,
  }[action];
  const account = lines(
    `Would ${intent.kind} a ${mode} mission: ${oneLine(task, 100)}`,
    features
      ? `Plan: ${listed(features)}`
      : `The ${mode === 'direct' ? 'adviser' : 'orchestrator'} would make the plan.`,
    checks.map((check) => `Check: ${check}`),
    `Limits: ${Object.entries(limits)
      .map(([key, value]) => `${key}=${value ?? 'none'}`)
      .join(' ')}`,
    resolved.ignored,
    mode === 'direct' ? 'Would give each agent its brief; a worker is launched as:' : `Would send ${ENTER} to:`,
    `  ${commandText(command)}`,
  );
  return { event: 'dry-run', text: text ?? account, action, mode, task, features, checks, limits, command };
}
