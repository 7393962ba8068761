import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { union } from '../../engine/union.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import { pluginRoot } from '../../io/plugin-root.ts';
import type { Project } from '../../io/project.ts';
import { briefingText, checkpointText } from '../../views/checkpoint.ts';
import { portsOf } from '../real-ports.ts';
import { describeProject } from '../workspace/survey.ts';
import { told } from './tell.ts';

/** The skill's body. A hook hands it over, so that reading it costs no model turn. */
export function protocol(): string {
  const skill = readFileSync(join(pluginRoot(), 'skills', 'mission-protocol', 'SKILL.md'), 'utf8');
  return skill.replace(/^---[\s\S]*?\n---/, '').trim();
}

export async function checkpointOf(project: Project, m: Mission): Promise<string> {
  const trees = portsOf(project).workspace;
  const changes = (await trees.changes(m.workspace.base, await trees.snapshot())) ?? [];
  return checkpointText(m, Date.now(), union(m.workspace.unseen, pathsOf(changes)));
}

/** For an orchestrator that remembers nothing. */
export async function briefing(project: Project, m: Mission): Promise<string> {
  told(project, m);
  return briefingText(m, protocol(), describeProject(portsOf(project), m), await checkpointOf(project, m));
}
