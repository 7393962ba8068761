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
  | { kind: 'hazard'; hazard: Hazard }
  | { kind: 'unknown' };

export type GitAct = 'commit' | 'update' | 'stash' | 'destroy' | 'push' | 'force-push';
export type Hazard = 'sudo' | 'download-to-shell' | 'mission-control';
