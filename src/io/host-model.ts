import { join } from 'node:path';
import type { SourcedLayer } from '../engine/settings/resolve.ts';
import type { Site } from './site.ts';
import { readText } from './text-file.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

function modelsIn(path: string): unknown[] {
  try {
    const settings = JSON.parse(readText(path) ?? '{}');
    return [settings.model, settings.env?.ANTHROPIC_MODEL];
  } catch {
    // Claude Code takes no model from a settings file that it cannot read either.
    return [];
  }
}

/** Whether the user has chosen a model for Claude Code, in its environment or in any of its settings files. */
function hasChosenModel({ root, home, env }: Site): boolean {
  const files = [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    join(root, '.claude', 'settings.json'),
    join(root, '.claude', 'settings.local.json'),
    join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json'),
  ];
  return [env.ANTHROPIC_MODEL, ...files.flatMap(modelsIn)].some((model) => model && model !== 'default');
}

/** The user's model outranks Mission's default, which is an alias that their gateway or cloud account may not serve. */
export function ownModelLayers(site: Site): SourcedLayer[] {
  const models = { orchestrator: 'inherit', worker: 'inherit', validator: 'inherit' } as const;
  return hasChosenModel(site) ? [{ source: 'Claude Code’s model', layer: { models } }] : [];
}
