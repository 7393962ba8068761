import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../files/text-file.ts';
import type { Project } from '../project.ts';

/** The keys of Claude Code's own settings that matter to a mission. */
export type HostSettings = { model?: unknown; env?: Record<string, unknown>; sandbox?: { enabled?: unknown } };

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** `given` is a file's path or, as `--settings` allows, JSON. Claude Code takes nothing from a file that it cannot read. */
export function hostSettingsIn(given: string, cwd: string): HostSettings {
  try {
    return JSON.parse(given.trimStart().startsWith('{') ? given : (readText(resolve(cwd, given)) ?? '{}')) ?? {};
  } catch {
    return {};
  }
}

/** What each of Claude Code's settings files says, the one that wins first. */
export function hostSettings({ root, home, env }: Project): HostSettings[] {
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = join(managed, 'managed-settings.d');
  const names = existsSync(parts) ? readdirSync(parts).filter((name) => name.endsWith('.json')) : [];
  return [
    ...names
      .sort()
      .reverse()
      .map((name) => join(parts, name)),
    join(managed, 'managed-settings.json'),
    join(root, '.claude', 'settings.local.json'),
    join(root, '.claude', 'settings.json'),
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
  ].map((path) => hostSettingsIn(path, root));
}
