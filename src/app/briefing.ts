import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsOf } from '../engine/gate/audit.ts';
import { type Mission, union } from '../engine/mission/mission.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import type { Site } from '../io/site.ts';
import { checkpointText } from '../views/checkpoint.ts';
import { treesAt } from './inspect.ts';
import { told } from './tell.ts';

/** The skill's body. A hook hands it over, so that reading it costs no model turn. */
export function protocol(): string {
  const skill = readFileSync(join(pluginRoot(), 'skills', 'mission-protocol', 'SKILL.md'), 'utf8');
  return skill.replace(/^---[\s\S]*?\n---/, '').trim();
}

export async function checkpointOf(site: Site, m: Mission): Promise<string> {
  const trees = treesAt(site);
  const changes = (await trees.changes(m.base, await trees.snapshot())) ?? [];
  return checkpointText(m, Date.now(), union(m.unseen, pathsOf(changes)));
}

/** For an orchestrator that remembers nothing. */
export async function briefing(site: Site, m: Mission): Promise<string> {
  told(site, m);
  return `${protocol()}\n\n${await checkpointOf(site, m)}`;
}
