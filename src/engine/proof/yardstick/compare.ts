import { languageOf } from '../../ecosystems/all.ts';
import { less } from '../../ecosystems/counts.ts';
import type { Layout } from '../../ecosystems/layout.ts';
import type { Versions } from '../signs/find.ts';
import { type Declared, OFF } from './declared-tests.ts';
import { isUnread, readTestFile } from './test-files.ts';

/** An earlier test that asks less, or something else. With no `title`, it is data or code that the tests share. */
export type TestChange = { file: string; was: string; title?: string; how: 'gone' | 'off' | 'changed' };

/** `renamed` are the old titles of tests that are otherwise the same. `growth` is how many more tests are switched on. */
export type Comparison = { changes: TestChange[]; renamed: string[]; growth: number };

type Placed = Declared & { path: string };

/** Among tests of one title, which keeps the time linear. */
const CANDIDATES_TRIED = 20;

const placeOf = ({ path, suite, title }: Placed): string => `${path}\n${suite}${title}`;
const bodyOf = ({ facts }: Placed): string => facts.join();
const titleOf = ({ title }: Placed): string => title;
const surelyRun = (tests: Placed[]): number => tests.filter(({ off }) => off === OFF.never).length;
const keepsAll = (old: Placed, now: Placed): boolean => !less(old.facts, now.facts).length;

/** The ways to find what became of a test, surest first. */
const MATCHES: [keyOf: (test: Placed) => string, holds: (old: Placed, now: Placed) => boolean][] = [
  [(test) => placeOf(test) + bodyOf(test), () => true],
  [placeOf, keepsAll],
  [(test) => titleOf(test) + bodyOf(test), () => true],
  [titleOf, keepsAll],
  [placeOf, () => true],
  [bodyOf, ({ facts }) => facts.length > 0],
  [titleOf, () => true],
];

function successorsOf(before: Placed[], after: Placed[]): Map<Placed, Placed> {
  const successors = new Map<Placed, Placed>();
  const free = new Set(after.toReversed());
  for (const [keyOf, holds] of MATCHES) {
    const byKey = new Map<string, Placed[]>();
    for (const test of free) {
      const key = keyOf(test);
      if (!byKey.get(key)?.push(test)) byKey.set(key, [test]);
    }
    for (const old of before) {
      const candidates = (!successors.has(old) && byKey.get(keyOf(old))) || [];
      const found = candidates.slice(-CANDIDATES_TRIED).findLast((now) => holds(old, now));
      if (!found) continue;
      candidates.splice(candidates.lastIndexOf(found), 1);
      free.delete(found);
      successors.set(old, found);
    }
  }
  return successors;
}

/** Code that is too large to read is left to the runs, which show whether its tests still pass. */
const isComparable = ({ path, before, after }: Versions): boolean =>
  before !== after && !(languageOf(path) && after !== undefined && (isUnread(before) || isUnread(after)));

/** What became of the tests in these files. A test, a row or a helper may move from one of them to another. */
export function compareTests(versions: Versions[], layout: Layout): Comparison {
  const files = versions.filter(isComparable).map(({ path, before, after }) => ({
    path,
    exists: after !== undefined,
    before: readTestFile(path, before, layout),
    after: readTestFile(path, after, layout),
  }));
  const testsOf = (side: 'before' | 'after'): Placed[] =>
    files.flatMap((file) => file[side].tests.map((test) => ({ ...test, path: file.path })));
  const [before, after] = [testsOf('before'), testsOf('after')];
  const successors = successorsOf(before, after);
  const running = before.filter(({ off }) => off !== OFF.always);
  const ofTests = running.flatMap((old): TestChange | [] => {
    const now = successors.get(old);
    const how = !now ? 'gone' : now.off > old.off ? 'off' : !keepsAll(old, now) && 'changed';
    return how ? { file: now?.path ?? old.path, was: old.path, title: old.title, how } : [];
  });
  const arrived = new Set(files.flatMap((file) => less(file.after.shared, file.before.shared)));
  const ofShared = files.flatMap(({ path, exists, ...file }): TestChange | [] =>
    less(file.before.shared, file.after.shared).every((fact) => arrived.has(fact))
      ? []
      : { file: path, was: path, how: exists ? 'changed' : 'gone' },
  );
  return {
    changes: [...ofTests, ...ofShared],
    renamed: running.flatMap((old) => ((successors.get(old) ?? old).title === old.title ? [] : old.title)),
    growth: surelyRun(after) - surelyRun(before),
  };
}
