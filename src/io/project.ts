import { homedir } from 'node:os';
import { join } from 'node:path';

export type Env = Record<string, string | undefined>;

/** Where one project's mission lives. */
export type Project = {
  root: string;
  /** The project's `.mission/`. */
  dir: string;
  /** What must not live in the project: approvals, snapshots and caches. */
  store: string;
  home: string;
  env: Env;
  /** The session runs in `bypassPermissions`, which approves every check. */
  bypass?: boolean;
  /** Ends any check that this process is running. */
  signal?: AbortSignal;
};

/** The shell in hooks.json and the module look in the same order. Windows may set only USERPROFILE. */
export const homeOf = (env: Env): string => env.HOME || env.USERPROFILE || homedir();

export const projectFrom = (root: string, store: string, env: Env): Project => ({
  root,
  dir: join(root, '.mission'),
  store,
  home: homeOf(env),
  env,
});

export const journalPath = (dir: string): string => join(dir, 'journal.jsonl');
