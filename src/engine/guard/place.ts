export type Role = 'orchestrator' | 'worker' | 'validator' | 'other';

export interface Actor {
  role: Role;
  /** The globs that a worker running beside others is held to. */
  files?: string[];
}

/** What the guards may ask of the file system. Absolute paths are spelt as Git Bash does on Windows: `/d/proj`. */
export interface Disk {
  /** Follows every link, dangling ones too, and resolves `..` as the system would. The path need not exist. */
  real(path: string): string;
  kind(path: string): 'file' | 'folder' | undefined;
  /** A folder's entries, none if it can't be listed. A link to a folder is not a folder here. */
  list(folder: string): { name: string; isFolder: boolean }[];
  /** Those of these project paths that git ignores. A folder's path ends in `/`. Slow: it starts git. */
  ignored(paths: string[]): string[];
  /** Tracked project paths with uncommitted changes. Slow: it starts git. */
  uncommitted(): string[];
  ignoresCase(): boolean;
}

export interface Place {
  root: string;
  home: string;
  pluginRoot: string;
  tempDirs: string[];
  /** Claude Code's configuration folder, usually `~/.claude`. */
  hostDir: string;
  testGlobs: string[];
  allowedPaths: string[];
  disk: Disk;
}
