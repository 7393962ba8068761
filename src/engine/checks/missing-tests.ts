import { posix } from 'node:path';
import { isTest, type Layout } from '../ecosystems/layout.ts';
import type { CheckResult } from './check-result.ts';

/** A failing check that only waits for tests, and those of them that it names. */
export type Awaiting = { command: string; files: string[] };

/** The files that a command's words may stand for: a path, a Python module or a Cargo target. */
function filesNamedBy(command: string): string[] {
  const words = command.match(/[\p{L}\p{N}_./@-]+/gu) ?? [];
  return words.flatMap((word, at) => {
    if (words[at - 1] === '--test' && /\bcargo\b/.test(command)) return `tests/${word}.rs`;
    const isModule = /\b(?:unittest|manage\.py)\b/.test(command) && /^[\w.]+$/.test(word) && !word.endsWith('.py');
    if (isModule) return /(?:^|\.)test_\w+$/.test(word) ? `${word.replaceAll('.', '/')}.py` : [];
    return /\.\p{L}+$/u.test(word) ? posix.normalize(word) : [];
  });
}

export const testsNamedBy = (command: string, layout: Layout): string[] =>
  filesNamedBy(command).filter((path) => isTest(path, layout));

/** The command may change folder first, so a file counts as there if any path ends in it. */
export const placeOf = (file: string, paths: string[]): string | undefined =>
  paths.find((path) => path === file) ?? paths.find((path) => path.endsWith(`/${file}`));

/** `paths` are all the project's. */
export function awaitingTests(results: CheckResult[], paths: string[], layout: Layout): Awaiting[] {
  return results.flatMap(({ command, outcome, output, failing, tests }) => {
    const files = testsNamedBy(command, layout).filter((file) => !placeOf(file, paths));
    const isAboutThem = (text: string): boolean => files.some((file) => text.includes(posix.parse(file).name));
    // Tests that are all skipped do exist.
    const waits =
      outcome === 'no-tests'
        ? !tests?.skipped
        : outcome === 'fail' && isAboutThem(output) && failing.every(isAboutThem);
    return waits ? { command, files } : [];
  });
}
