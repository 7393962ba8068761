import type { AgentRole } from '../engine/mission/agent-type.ts';
import { settingsRole } from '../engine/mission/dispatch.ts';
import type { Site } from '../io/site.ts';
import type { ToolCall } from './hook-call.ts';
import { readMission } from './open.ts';
import { currentSettings } from './settings.ts';

/**
 * The model that a dispatch asks for. `claude --model` shows in no setting, so a session that runs on another maker's
 * model is the only sign of a gateway on which Mission's default alias would fail.
 */
export async function modelAskedFor(site: Site, call: ToolCall, role: AgentRole): Promise<string | undefined> {
  if (typeof call.input.model === 'string') return call.input.model;
  if (!call.model || /claude/i.test(call.model)) return undefined;
  const current = currentSettings(site, (await readMission(site)).own);
  return current.ok && current.value.sources[`models.${settingsRole(role)}`] === 'default' ? 'inherit' : undefined;
}
