/** What a command would do. Paths are absolute and may hold marks; one that starts with a mark could be anywhere. */
export type Effect =
  | { kind: 'read'; path: string }
  /** Changes the file that the path leads to. `only` narrows a pattern to the files that the program handles. */
  | { kind: 'write'; path: string; only?: RegExp }
  /** A formatter or a linter's fixer rewrites the files that it handles. */
  | { kind: 'format'; paths: string[]; only: RegExp }
  /** A shell takes variables from the file, and prints none. */
  | { kind: 'load'; path: string }
  /** A dotenv file that does not exist yet is copied from its template. */
  | { kind: 'seed'; path: string }
  /** Git deletes the ignored files that these pathspecs name, from the folder `path`. */
  | { kind: 'clean'; path: string; specs: string[] }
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
  /** A program runs whose writes the text does not show. */
  | { kind: 'unknown' };

export type GitAct = 'commit' | 'update' | 'destroy' | 'push' | 'force-push';
/** `abort` drops what a merge or its kin has left half done. */
export type Taking = 'drop' | 'abort' | 'commit';
/** Which uncommitted files are meant. Each takes in the one before it. */
export type Reach = 'staged' | 'tracked' | 'untracked';
export type Hazard = 'sudo' | 'download-to-shell' | 'mission-control';
