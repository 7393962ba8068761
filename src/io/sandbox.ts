import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { readScratch, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';
import { readText } from './text-file.ts';

const MANAGED = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

const notePath = (site: Site): string => join(site.store, 'sandboxed-session');

const enabledIn = (text: string | undefined): boolean | undefined => parse(text ?? '')?.sandbox?.enabled;

/** Claude Code's settings files, the one that wins first. */
function settingsFiles({ root, home, env }: Site): string[] {
  const parts = join(MANAGED, 'managed-settings.d');
  return [
    ...(existsSync(parts) ? readdirSync(parts).filter((name) => name.endsWith('.json')) : [])
      .sort()
      .reverse()
      .map((name) => join(parts, name)),
    join(MANAGED, 'managed-settings.json'),
    join(root, '.claude', 'settings.local.json'),
    join(root, '.claude', 'settings.json'),
    join(env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'settings.json'),
  ];
}

function enabledInFile(path: string): boolean | undefined {
  try {
    return enabledIn(readText(path));
  } catch {
    // Claude Code skips a file that it cannot read, and so has no sandbox from it.
    return undefined;
  }
}

/** For a sandbox that no settings file shows, such as one from a command line or an organisation's server. */
export const noteSandbox = (site: Site, session: string): boolean => writeScratch(notePath(site), session);

/** Whether these flags for `claude` turn its sandbox on. `--settings` takes JSON or a file's name. */
export const flagsEnableSandbox = (flags: string[], cwd: string): boolean =>
  flags
    .flatMap((flag, at) => (flags[at - 1] === '--settings' ? flag : (/^--settings=(.*)/s.exec(flag)?.[1] ?? [])))
    .some((value) => enabledIn(value) ?? enabledInFile(resolve(cwd, value)));

/** Whether this session's shell commands run in Claude Code's sandbox. */
export const isSandboxed = (site: Site, session: string): boolean =>
  readScratch(notePath(site)) === session ||
  settingsFiles(site)
    .map(enabledInFile)
    .find((enabled) => enabled !== undefined) === true;
