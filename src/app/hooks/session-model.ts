import type { AgentRole } from '../../engine/mission/jobs.ts';
import { modelFor, settingsRole } from '../../engine/mission/schedule/admit.ts';
import { isActive, modeOf, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { readMission } from '../store/open.ts';
import { currentSettings } from '../store/settings.ts';
import type { ToolCall } from './hook-call.ts';

const isOtherMakers = (model: string | undefined): boolean => !!model && !/claude/i.test(model);

/**
 * `claude --model` shows in no setting, so a session that runs on another maker's model is the only sign of a gateway on
 * which Mission's default alias would fail.
 */
function isDefaultModel(project: Project, m: Mission, role: AgentRole): boolean {
  const current = currentSettings(project, m.ownSettings);
  return current.ok && current.value.sources[`models.${settingsRole(role)}`] === 'default';
}

/** The model that a dispatch asks for. */
export async function modelAskedFor(project: Project, call: ToolCall, role: AgentRole): Promise<string | undefined> {
  if (typeof call.input.model === 'string') return call.input.model;
  return isOtherMakers(call.model) && isDefaultModel(project, await readMission(project), role) ? 'inherit' : undefined;
}

export type ModelChoice = { model?: string; effort?: string };

/** What to change in a request of the main thread, whose own model is `own`. `mission run` names both on the command line. */
export async function orchestratorModel(project: Project, session: string, own: string): Promise<ModelChoice> {
  const m = await readMission(project);
  const { model, effort } = modelFor(m, 'adviser');
  if (!isActive(m) || ownerOf(m) !== session || modeOf(m) !== 'interactive' || model === 'inherit') return {};
  if (isOtherMakers(own) && isDefaultModel(project, m, 'adviser')) return {};
  // The session's own may be a later version, or have a larger window.
  return own.includes(model) ? { effort } : { model, effort };
}
