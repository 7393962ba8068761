import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runSync } from '../io/process/spawn.ts';
import { bareEnv } from './host.ts';

/** Contents by relative path. */
export type Files = Record<string, string>;

/** The path is real, as the host reports paths. The caller removes the folder. */
export const temporaryFolder = (name: string): string => realpathSync(mkdtempSync(join(tmpdir(), `mission-${name}-`)));

export function writeTree(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Runs git without the user's own settings, such as signing or hooks. */
export function git(cwd: string, ...args: string[]): string {
  const { ok, stdout, stderr, error } = runSync('git', args, { cwd, env: bareEnv(cwd) });
  if (!ok) throw error ?? new Error(`Command failed: git ${args.join(' ')}\n${stderr}`);
  return stdout;
}

/** A git repository with these files in its one commit. */
export function createProject(folder: string, files: Files): string {
  writeTree(folder, files);
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'config', 'user.name', 'Scripted');
  git(folder, 'config', 'user.email', 'scripted@example.com');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'Start');
  return folder;
}

/** A home folder whose `~/.mission/config.json` holds these settings. */
export const createHome = (folder: string, settings: object): string =>
  writeTree(folder, { '.mission/config.json': JSON.stringify(settings) });
