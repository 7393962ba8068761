export type Counts = { passed: number; failed: number; skipped: number };

/** `detail` is what the runner says of the failure. */
export type Failure = { name: string; detail: string[] };

/** What one run of one runner says. The lists hold the tests that it names, which may be fewer than it counts. */
export type Reading = Counts & {
  failures: Failure[];
  passes?: string[];
  skips?: string[];
  /** It stopped early, or something is wrong beside its tests. */
  troubled?: boolean;
  /** The counts say only whether any test passed or failed. */
  rough?: boolean;
  /** The runner sums up each package or program apart, so the end of its output says little of the rest. */
  oneOfMany?: boolean;
  /** The index of its last line in the output. */
  end: number;
};

export type Reader = (lines: string[], command: string) => Reading[];

/** A file that a runner wrote during the check. `piped` is a copy of what one wrote into a pipe. */
export type Report = { runner: 'pytest' | 'node' | 'maven' | 'go' | 'piped'; text: string };

export type Test = Failure & { status: keyof Counts };

/** A JUnit or JSON document's results. `errors` belong to no test. */
export type Results = { tests: Test[]; errors?: string[] };

export const nothingRan = (end: number): Reading => ({ passed: 0, failed: 0, skipped: 0, failures: [], end });

export function readingOf(tests: Test[], end: number): Reading {
  const having = (wanted: Test['status']): Test[] => tests.filter(({ status }) => status === wanted);
  const [passes, skips] = [having('passed'), having('skipped')];
  const failures = having('failed');
  return {
    passed: passes.length,
    failed: failures.length,
    skipped: skips.length,
    failures,
    passes: passes.map(({ name }) => name),
    skips: skips.map(({ name }) => name),
    end,
  };
}

export function totalOf(readings: Counts[]): Counts {
  const sum = (key: keyof Counts): number => readings.reduce((all, reading) => all + reading[key], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/** Reads a runner's word for how a test ended. One that is not known is no pass. */
export const statusOf = (word: string): Test['status'] =>
  /^(?:ok|pass(?:ed)?)$/i.test(word) ? 'passed' : /^(?:fail(?:ed)?|error)$/i.test(word) ? 'failed' : 'skipped';

export const isFileName = (name: string): boolean => /^\S+\.(?:[cm]?[jt]sx?|py)$/.test(name);

export const qualified = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' > ');

/** A test file that imports what is yet to be written fails as a test would. Any other that can't load has crashed. */
export const lacksImport = ({ detail }: Failure): boolean =>
  detail.some((line) =>
    /Cannot find (?:module|package)|does not provide an export|Failed to (?:load url|resolve import)|ModuleNotFoundError|ImportError: cannot import/.test(
      line,
    ),
  );
