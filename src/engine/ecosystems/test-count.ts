/** What a test runner's summary says: the tests that really ran, and how many of them failed. */
export type TestCount = { ran: number; failed: number };

type Runner = (lines: string[]) => TestCount | undefined;

const matching = (lines: string[], pattern: RegExp): string[] => lines.filter((line) => pattern.test(line));

function total(lines: string[], pattern: RegExp): number {
  return lines.flatMap((line) => [...line.matchAll(pattern)]).reduce((sum, match) => sum + Number(match[1]), 0);
}

/** For runners that sum up as "2 failed, 3 passed". */
function summarised(summary: RegExp): Runner {
  return (lines) => {
    const found = matching(lines, summary);
    if (found.length === 0) return undefined;
    const failed = total(found, /\b(\d+) (?:failed|errors?)\b/g);
    return { ran: failed + total(found, /\b(\d+) (?:passed|xpassed)\b/g), failed };
  };
}

const TEST_FILE_NAME = /^(?:\/.*|[A-Z]:\\.*|\S*(?:test|spec)\S*)\.[cm]?[jt]sx?$/;

/** node:test reports a file that declares no test as one passing test, named after the file. */
function emptyNodeFiles(lines: string[]): number {
  const suites = new Set(matching(lines, /^▶ /).map((line) => line.slice(2)));
  return lines.filter((line, at) => {
    const name = /^ok \d+ - (.*)$/.exec(line)?.[1] ?? /^✔ (.*) \([\d.]+ms\)$/.exec(line)?.[1];
    if (name === undefined || !TEST_FILE_NAME.test(name)) return false;
    return line.startsWith('ok') ? lines[at - 1] === `# Subtest: ${name}` : !suites.has(name);
  }).length;
}

const nodeTest: Runner = (lines) => {
  if (lines.some((line) => /^Could not find '.*'$/.test(line))) return { ran: 0, failed: 0 };
  if (!lines.some((line) => /^[#ℹ] pass \d+$/.test(line))) return undefined;
  const failed = total(lines, /^[#ℹ] (?:fail|cancelled) (\d+)$/g);
  return { ran: failed + Math.max(0, total(lines, /^[#ℹ] pass (\d+)$/g) - emptyNodeFiles(lines)), failed };
};

const unittest: Runner = (lines) => {
  if (!lines.some((line) => /^Ran \d+ tests? in /.test(line))) return undefined;
  const verdicts = matching(lines, /^(?:OK|FAILED|NO TESTS RAN) \(/);
  return {
    ran: Math.max(0, total(lines, /^Ran (\d+) tests? in /g) - total(verdicts, /skipped=(\d+)/g)),
    failed: total(verdicts, /(?:\(|, )(?:failures|errors)=(\d+)/g),
  };
};

const goTest: Runner = (lines) => {
  const packages = matching(lines, /^(?:ok {2}|\? {3}|FAIL)\t\S/);
  if (packages.length === 0) return undefined;
  const failed = matching(packages, /^FAIL/).length;
  // Only -v names single tests. Without it, a package whose tests all skip reads as any other "ok".
  const named = matching(lines, /^\s*--- (?:PASS|SKIP): /);
  const passed = named.length > 0 ? matching(named, /--- PASS/) : matching(packages, /^ok(?!.*\[no tests to run\])/);
  return { ran: failed + passed.length, failed };
};

const vitest = summarised(/^\s*Tests {2}(?:\d+ [a-z]|no tests)|^No test files found\b/);
const jest = summarised(/^Tests: +\d+ [a-z]|^No tests found(?:,| related)/);
const pytest = summarised(
  /^(?:=+ )?(?:no tests (?:ran|collected)|[\d/]+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|tests? collected))\b.* in [\d.]+s\b/,
);
const cargoTest = summarised(/^test result: (?:ok|FAILED)\. \d+ passed/);

/** Undefined when no known runner spoke. The output decides, since `npm test` or `make` may hide any runner. */
export function countTests(lines: string[]): TestCount | undefined {
  const counts = [nodeTest, vitest, jest, pytest, unittest, goTest, cargoTest].flatMap((read) => read(lines) ?? []);
  if (counts.length === 0) return undefined;
  return counts.reduce((a, b) => ({ ran: a.ran + b.ran, failed: a.failed + b.failed }));
}
