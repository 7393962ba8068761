const COMMAND = /(?:^|[\s;&|(/])(?:dotnet|swift|mix|dart|flutter|bun|deno|gradlew?|sbt|meson|bazel) test\b/;
const SAYS_PASSED =
  /\b[1-9]\d* (?:(?:tests?|specs?|checks?) )?(?:passed|passing|pass$)|\bPassed: +[1-9]|\bAll tests (?:passed|successful)|\b[1-9]\d* (?:tests?|specs?), (?:with )?0 failures|^\[ +PASSED +\] [1-9]/;
/** Known runners count files too. */
const COUNTS_FILES = /^\s*Test (?:Files|Suites)\b/;

/** Whether a runner that Mission can't read has passed tests, beside known ones that passed none. */
export const anotherRunnerPassed = (command: string, lines: string[]): boolean =>
  COMMAND.test(command) || lines.some((line) => SAYS_PASSED.test(line) && !COUNTS_FILES.test(line));
