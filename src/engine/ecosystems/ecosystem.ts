/** A way to run a package's tests, and what shows that it is the right one. */
export type TestCommand = {
  run: string;
  /** A file of this name is beside the marker. */
  beside?: string;
  /** This file beside the marker holds such text. */
  saying?: { file: string; text: RegExp };
};

/** One language and its tools. A pattern for paths sees a slash before every name, the first too. */
export type Ecosystem = {
  /** Surveys in journals hold it, so it never changes. */
  id: string;
  name: string;
  /** The names of the files that make their folder a package. */
  markers: RegExp;
  extensions: string[];
  /** Tests and test support, besides the names in `test-names.ts`. */
  tests: RegExp;
  /** What is shipped, even if it has one of the names in `test-names.ts`. */
  source?: RegExp;
  /** The same two, for the path from the marker's folder. */
  top?: { tests?: RegExp; source?: RegExp };
  /** Its tests may be called specs. Elsewhere a spec is a specification. */
  hasSpecs?: boolean;
  /** Completes "Tests go …". */
  testsGo: string;
  /** What its workers and validators must know besides. */
  note?: string;
  /** The first that fits is the package's. */
  testCommands: TestCommand[];
  /** A package's test command also runs the tests of the packages inside it. */
  hasWorkspaces?: boolean;
  /** Names that only a tool's own files ever have. No snapshot holds them, so a name that may be source is never one. */
  caches: string[];
  /** Dependency and build folders. Another project may keep source under these names, so they count only if git ignores them. */
  fetchedOrBuilt: string[];
  lockFiles: string[];
  /** The usual commands that format a whole project. */
  formatters: string[];
};
