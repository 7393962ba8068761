import { quoted } from '../../document/parsed.ts';
import type { Layout } from '../../ecosystems/layout.ts';
import { textAfterCall } from '../../host/file-writes.ts';
import type { ToolCall } from '../../host/transcript.ts';
import { lines, listed } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import { compareTests } from '../yardstick/compare.ts';
import { blankReasons } from '../yardstick/reasons.ts';
import { readTestFile } from '../yardstick/test-files.ts';
import { failedAssertionsIn } from './failed-assertions.ts';
import type { Versions } from './find.ts';
import { hasName } from './words.ts';

/** A validator may take the change out, or break a copy, to see that its tests notice. */
const ON_OTHER_SOURCE = /^[^\n]{0,400}\b(?:git (?:stash|checkout|worktree|archive)|mktemp|cp -[rRa])/;
const PLACEHOLDER = /%\w|\$\{[^}]*\}|\$\w+/;
/** Keeps the time linear. */
const RUNS_READ = 20;

type Run = { text: string; failures: string[] };

/** A table's tests are named by the fixed part of their title, and Go prints a space as `_`. */
function isNamedIn(failures: string[], title: string): boolean {
  const [fixed = ''] = title
    .split(PLACEHOLDER)
    .map((part) => part.trim())
    .sort((a, b) => b.length - a.length);
  return !!fixed && failures.some((line) => hasName(line, fixed) || hasName(line, fixed.replaceAll(' ', '_')));
}

function withdrawnFrom({ path, before, after }: Versions, runs: Run[], layout: Layout): string[] {
  const titlesIn = (text?: string): string[] => readTestFile(path, text, layout).tests.map(({ title }) => title);
  const earlier = new Set(titlesIn(before));
  const titles = runs.flatMap(({ text, failures }) => {
    const { changes } = compareTests([{ path, before: text, after }], layout);
    // A change with no title is to what the tests share, such as their table.
    const changed = changes.flatMap(({ title }) => title ?? titlesIn(text));
    return changed.filter((title) => !earlier.has(title) && isNamedIn(failures, title));
  });
  return [...new Set(titles)];
}

const remedyFor = (files: string[]): string =>
  lines(
    'If the test was right, put it back as it was and report FAIL, so that a worker mends the source. If the test itself was wrong, add this to your REPORT, with what was wrong in place of each …:',
    blankReasons(files),
  );

/** For a PASS. `files` are the validator's test files that it gave no reason for, and `calls` are all that it did. */
export function testsWithdrawn(files: Versions[], calls: ToolCall[], layout: Layout, feature?: string): Finding[] {
  const failuresAt = calls.map(({ input: { command }, output }) =>
    typeof command === 'string' && !ON_OTHER_SOURCE.test(command) ? failedAssertionsIn(output) : [],
  );
  if (!failuresAt.some(({ length }) => length)) return [];
  const found = files.flatMap((file) => {
    let text = file.before ?? '';
    const runs = calls.flatMap((call, at): Run | [] => {
      text = textAfterCall(text, file.path, call);
      const failures = failuresAt[at] ?? [];
      return failures.length ? { text, failures } : [];
    });
    const titles = withdrawnFrom(file, runs.slice(0, RUNS_READ), layout);
    return titles.length ? { path: file.path, titles } : [];
  });
  const remedy = remedyFor(found.map(({ path }) => path));
  return found.map(({ path, titles }) => ({
    kind: 'withdrawn-failure',
    feature,
    text: `The validator saw its new test fail in ${path}, changed or removed the test, and passed the same source with no reason given: ${listed(
      titles.map((title) => quoted(title)),
      5,
    )}.`,
    remedy,
  }));
}
