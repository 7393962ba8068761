import type { AgentRole } from '../../engine/mission/jobs.ts';
import { settingsRole } from '../../engine/mission/schedule/admit.ts';
import type { Project } from '../../io/project.ts';
import { readMission } from '../store/open.ts';
import { currentSettings } from '../store/settings.ts';
import type { ToolCall } from './hook-call.ts';

/**
 * The model that a dispatch asks for. `claude --model` shows in no setting, so a session that runs on another maker's
 * model is the only sign of a gateway on which Mission's default alias would fail.
 */
export async function modelAskedFor(project: Project, call: ToolCall, role: AgentRole): Promise<string | undefined> {
  if (typeof call.input.model === 'string') return call.input.model;
  if (!call.model || /claude/i.test(call.model)) return undefined;
  const current = currentSettings(project, (await readMission(project)).ownSettings);
  return current.ok && current.value.sources[`models.${settingsRole(role)}`] === 'default' ? 'inherit' : undefined;
}
