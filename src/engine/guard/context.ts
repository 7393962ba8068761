import type { Layout } from '../ecosystems/layout.ts';
import type { Reach } from '../shell/effects.ts';

export type Role = 'orchestrator' | 'worker' | 'validator' | 'other';

export interface Actor {
  role: Role;
  /** The globs that a worker running beside others is held to. */
  files?: string[];
}

/** A file that differs from the last commit. Paths are relative to the project, which a repository may reach above. */
export type Uncommitted =
  | { state: Reach; path: string; repository: string }
  /** Git would not say, so any file in the repository may be one. */
  | { state: 'unknown'; repository: string; problem: string };

/** The project paths that held uncommitted work when an agent was dispatched, and those with the person's. */
export interface EarlierWork {
  anyones: string[];
  persons: string[];
}

/** What the guards may ask of the file system. Absolute paths are spelt as Git Bash does on Windows: `/d/proj`. */
export interface Disk {
  /** Follows every link, dangling ones too, and resolves `..` as the system would. The path need not exist. */
  real(path: string): string;
  kind(path: string): 'file' | 'folder' | undefined;
  /** A folder's entries, none if it can't be listed. A link to a folder is not a folder here. */
  list(folder: string): { name: string; isFolder: boolean }[];
  /** Those of these project paths that their own repository ignores. A folder's path ends in `/`. Slow: it starts git. */
  ignored(paths: string[]): string[];
  /** The ignored files and folders that these pathspecs name, from `folder`, if git will say. A folder ends in `/`. */
  ignoredEntries(folder: string, specs: string[]): string[] | undefined;
  /** A file's text. Undefined if it is missing, or too large to be source. */
  text(path: string): string | undefined;
  /** In the project's repository and those inside the project. Slow: it starts git. */
  uncommitted(): Uncommitted[];
  /** The top folder of the nearest repository that holds a real path. */
  repositoryOf(path: string): string | undefined;
  /** What `git rev-parse` prints there, if it succeeds. */
  revParse(repository: string, ...args: string[]): string | undefined;
  ignoresCase(): boolean;
}

export interface GuardContext {
  root: string;
  home: string;
  pluginRoot: string;
  tempDirs: string[];
  /** Claude Code's configuration folder, usually `~/.claude`. */
  hostDir: string;
  layout: Layout;
  allowedPaths: string[];
  disk: Disk;
  /** For an agent that holds a lease. Read only when a command would take uncommitted work. */
  earlierWork?: () => EarlierWork;
}
