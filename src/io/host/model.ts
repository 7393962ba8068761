import type { SourcedLayer } from '../../engine/settings/resolve.ts';
import type { Project } from '../project.ts';
import { hostSettings } from './settings.ts';

/** Whether the user has chosen a model for Claude Code, in its environment or in any of its settings files. */
function hasChosenModel(project: Project): boolean {
  const inFiles = hostSettings(project).flatMap(({ model, env }) => [model, env?.ANTHROPIC_MODEL]);
  return [project.env.ANTHROPIC_MODEL, ...inFiles].some((model) => model && model !== 'default');
}

/** The user's model outranks Mission's default, which is an alias that their gateway or cloud account may not serve. */
export function ownModelLayers(project: Project): SourcedLayer[] {
  const models = { orchestrator: 'inherit', worker: 'inherit', validator: 'inherit' } as const;
  return hasChosenModel(project) ? [{ source: 'Claude Code’s model', layer: { models } }] : [];
}
