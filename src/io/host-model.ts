import type { SourcedLayer } from '../engine/settings/resolve.ts';
import { hostSettings } from './host-settings.ts';
import type { Site } from './site.ts';

/** Whether the user has chosen a model for Claude Code, in its environment or in any of its settings files. */
function hasChosenModel(site: Site): boolean {
  const inFiles = hostSettings(site).flatMap(({ model, env }) => [model, env?.ANTHROPIC_MODEL]);
  return [site.env.ANTHROPIC_MODEL, ...inFiles].some((model) => model && model !== 'default');
}

/** The user's model outranks Mission's default, which is an alias that their gateway or cloud account may not serve. */
export function ownModelLayers(site: Site): SourcedLayer[] {
  const models = { orchestrator: 'inherit', worker: 'inherit', validator: 'inherit' } as const;
  return hasChosenModel(site) ? [{ source: 'Claude Code’s model', layer: { models } }] : [];
}
