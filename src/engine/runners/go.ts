import { blocksIn, has, type Run, runsIn } from './lines.ts';
import { type Reader, type Reading, readingOf, statusOf, type Test } from './reading.ts';

const PACKAGE = /^(?:ok {2}|\? {3}|FAIL)\t(\S+)/;
const MARK = /^(?:=== (?:RUN|CONT|NAME|PAUSE) +| *--- (PASS|FAIL|SKIP): )(\S*)/;

function testsIn(body: string[], place: string): Test[] {
  const details = new Map<string, string[][]>();
  const ended: { title: string; word: string }[] = [];
  const parents = new Map<string, boolean>();
  for (const { head, detail } of blocksIn(body, MARK, /^(?:PASS|FAIL)$/)) {
    const [word, title = ''] = head;
    const parts = details.get(title) ?? [];
    details.set(title, parts);
    parts.push(detail);
    if (!word) continue;
    ended.push({ title, word });
    for (const { index } of title.matchAll(/\//g)) {
      const parent = title.slice(0, index);
      parents.set(parent, parents.get(parent) || word === 'FAIL');
    }
  }
  // `-count` repeats tests, and a test's lines are gathered once.
  return [...new Map(ended.map((each) => [`${each.word} ${each.title}`, each])).values()].flatMap(({ title, word }) => {
    const detail = details.get(title)?.flat() ?? [];
    // A test with subtests counts only where it fails by itself.
    const failsItself = word === 'FAIL' && (!parents.get(title) || has(detail, /^\s+\S+\.go:\d+: /));
    return parents.has(title) && !failsItself
      ? []
      : { name: place ? `${place}.${title}` : title, status: statusOf(word), detail };
  });
}

function read({ body, summary, end }: Run): Reading {
  const named = { ...readingOf(testsIn(body, PACKAGE.exec(summary)?.[1] ?? ''), end), oneOfMany: true };
  const isVerbose = has(body, /^=== RUN |^ *--- (?:PASS|SKIP): /);
  if (summary.startsWith('FAIL')) {
    // A test program that panics or exits does not get to print its own FAIL.
    const troubled = !named.failed || !body.includes('FAIL') || has(body, /^panic: /);
    return { ...named, failed: named.failed || 1, troubled, rough: !isVerbose || !named.failed };
  }
  // Without `-v`, a package whose tests all skip reads as any other "ok".
  return isVerbose || /\[no test/.test(summary) ? named : { ...named, passed: 1, rough: true };
}

export const go: Reader = (lines) => {
  const runs = runsIn(lines, PACKAGE, /^FAIL$/);
  const rest = lines.slice((runs.at(-1)?.end ?? -1) + 1);
  const isUnfinished = has(rest, /^=== RUN {3}|^--- FAIL: /);
  const unfinished = isUnfinished ? [readingOf(testsIn(rest, ''), lines.length - 1)] : [];
  return [...runs.map(read), ...unfinished.map((reading) => ({ ...reading, rough: true, troubled: true }))];
};
