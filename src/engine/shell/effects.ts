/** What a command would do. Paths are absolute and may hold marks; one that starts with a mark could be anywhere. */
export type Effect =
  | { kind: 'read'; path: string }
  /** Changes the file that the path leads to. `only` narrows a pattern to the files that the program handles. */
  | { kind: 'write'; path: string; only?: RegExp }
  /** Removes or replaces the entry itself, with all under it. A link's target is left alone. */
  | { kind: 'remove'; path: string }
  | { kind: 'make-folder'; path: string }
  /** Git puts back the committed state of a file or folder. */
  | { kind: 'discard'; path: string }
  /** Git acts on the repository that holds `path`. `update` changes working files that the text doesn't name. */
  | { kind: 'git'; path: string; act: GitAct; name: string }
  /** The uncommitted work in these files and folders is dropped or goes into a commit. */
  | { kind: 'take'; act: Taking; reach: Reach; paths: string[]; except: string[] }
  /** The repository that holds `path` checks out `target`, on a new `branch` if one is named. */
  | { kind: 'switch'; path: string; target: string; branch?: string }
  /** A program publishes, or changes something on another machine. */
  | { kind: 'publish'; program: string }
  | { kind: 'hazard'; hazard: Hazard }
  | { kind: 'unknown' };

export type GitAct = 'commit' | 'update' | 'destroy' | 'push' | 'force-push';
/** `abort` drops what a merge or its kin has left half done. */
export type Taking = 'drop' | 'abort' | 'commit';
/** Which uncommitted files are meant. Each takes in the one before it. */
export type Reach = 'staged' | 'tracked' | 'untracked';
export type Hazard = 'sudo' | 'download-to-shell' | 'mission-control';
