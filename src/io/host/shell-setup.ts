import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import { findProgram } from '../process/find-program.ts';
import type { Env, Project } from '../project.ts';
import { fileSafe } from './markers.ts';
import { hostSettings } from './settings.ts';

/** What Claude Code does before each Bash command. */
export type ShellSetup = {
  /** Bash or zsh. */
  shell?: string;
  env: Env;
  /** The person's aliases and functions, and the host's PATH with other plugins' programs. */
  snapshot?: string;
  /** What hooks wrote to CLAUDE_ENV_FILE, in the order in which it is run. */
  files: string[];
  /** False when hooks may add to it, and no session has run them yet. */
  isComplete: boolean;
};

const EVENTS = ['setup', 'sessionstart', 'cwdchanged', 'filechanged'];

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function envFilesIn(folder: string): string[] {
  const names = namesIn(folder).sort(new Intl.Collator('en', { numeric: true }).compare);
  return EVENTS.flatMap((event) =>
    names.filter((name) => name.startsWith(`${event}-hook-`) && name.endsWith('.sh')),
  ).map((name) => join(folder, name));
}

/** A snapshot does not name its session, so this takes the newest that was made from our PATH. */
function snapshotIn(folder: string, shell: string, path = ''): string | undefined {
  const unquoted = (text: string): string => text.replace(/['"\\]/g, '');
  const isOurs = (text: string): boolean =>
    `${unquoted(text.slice(text.lastIndexOf('\nexport PATH=')).trim())}:`.startsWith(`export PATH=${unquoted(path)}:`);
  try {
    return namesIn(folder)
      .filter((name) => name.startsWith(`snapshot-${basename(shell)}-`))
      .map((name) => ({ file: join(folder, name), at: statSync(join(folder, name)).mtimeMs }))
      .sort((a, b) => b.at - a.at)
      .find(({ file }) => isOurs(readFileSync(file, 'utf8')))?.file;
  } catch (error) {
    // A session deletes its snapshot when it ends.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** `mission run` runs some checks itself, outside any session. They get the set-up of the last session that ran one. */
function sessionOf({ store, env }: Project): string | undefined {
  const note = join(store, 'shell-session');
  const last = readScratch<string>(note);
  const own = env.CLAUDE_CODE_SESSION_ID;
  if (own && own !== last) writeScratch(note, own);
  return own || last;
}

export function shellSetupOf(project: Project): ShellSetup {
  const session = sessionOf(project);
  // In a session the settings' variables are inherited.
  const settings = project.env.CLAUDE_CODE_SESSION_ID ? [] : hostSettings(project);
  const given = settings.toReversed().flatMap(({ env }) => Object.entries(env ?? {}));
  const env: Env = { ...project.env, ...Object.fromEntries(given.map(([name, value]) => [name, String(value)])) };
  const config = env.CLAUDE_CONFIG_DIR || join(project.home, '.claude');
  const shell = [env.CLAUDE_CODE_SHELL, env.SHELL, 'zsh', 'bash']
    .flatMap((name) => (name && /^(?:bash|zsh)/.test(basename(name)) && findProgram(name, project.root, env)) || [])
    .at(0);
  const files = [
    ...(env.CLAUDE_ENV_FILE ? [env.CLAUDE_ENV_FILE] : []),
    ...(session ? envFilesIn(join(config, 'session-env', fileSafe(session))) : []),
  ];
  const mayHaveHooks = settings.some(
    (each) => 'hooks' in each || Object.keys(pluginsIn(each)).some((name) => !name.startsWith('mission@')),
  );
  const snapshot = shell && snapshotIn(join(config, 'shell-snapshots'), shell, env.PATH);
  return { shell, env, snapshot, files, isComplete: !!session || !mayHaveHooks };
}

const pluginsIn = (settings: object): object => ('enabledPlugins' in settings && settings.enabledPlugins) || {};
