import { languageOf } from '../../ecosystems/all.ts';
import type { Finding } from '../examination.ts';
import { allIn, headOf, type Item, isBlock, isGroup, spelling, statementsOf } from '../yardstick/statements.ts';
import type { Versions } from './find.ts';
import { type Mock, mocksIn, stemOf } from './mocks.ts';
import { outlineOf, type Piece } from './test-outline.ts';

const REMEDY =
  'Add a test that runs the real function, and keep the others. If it reaches a network or a clock, replace only that. If the function then fails, report FAIL.';

const LANGUAGES = ['javascript', 'python'];
const DEFINES =
  /^(?:(?:export|default|async|static|public|private|protected) )*(?:(?:def|function(?: \*)?) (\w+)|(?:const|let) (\w+) .*(?:=>|\bfunction\b)|(?!(?:if|for|while|switch|try|do|class)\b)(\w+) .*\{ \}$)/;
const RUNS_FOR_EVERY_TEST = /\bautouse = True|\bdef set_?up/i;
/** Keeps the time linear. */
const SUSPECTS = 20;

type Defined = { name: string; path: string; className?: string; words: Set<string> };
type Test = { path: string; mocks: Mock[]; words: Set<string>; calls: Set<string> };

const languageAt = (path: string): string => languageOf(path)?.id ?? '';
export const mayMock = (path: string): boolean => LANGUAGES.includes(languageAt(path));

const speltAll = (items: Item[]): string => items.map((item) => spelling(item)).join('\n');
const wordsIn = (items: Item[]): Set<string> => new Set(speltAll(items).match(/\w+/g));
const callsIn = (items: Item[]): Set<string> =>
  new Set(allIn(items).flatMap((item) => item.filter((_, at) => isGroup(item[at + 1])).map(String)));

function functionsIn(path: string, text = ''): Defined[] {
  const within = (statements: Item[], className?: string): Defined[] =>
    statements.flatMap((item) => {
      const [, inner] = /^(?:export |default |abstract )*class (\w+)/.exec(headOf(item)) ?? [];
      if (inner) return within(item.find(isBlock)?.items ?? [], inner);
      const [, declared, assigned, method] = DEFINES.exec(headOf(item).slice(0, 400)) ?? [];
      const name = declared ?? assigned ?? (className && method);
      return name ? { name, path, className, words: wordsIn([item]) } : [];
    });
  return within(statementsOf(text, languageAt(path)));
}

/** The tests that were added or changed, each with the mocks that are in force in it. */
function newTestsIn({ path, before = '', after = '' }: Versions): Test[] {
  const language = languageAt(path);
  const { tests, others } = outlineOf({ text: after, language });
  const old = new Set(outlineOf({ text: before, language }).tests.map(({ items }) => speltAll(items)));
  /** A fixture or helper counts only in the tests that name it. */
  const nameOf = ({ items }: Piece): string | undefined =>
    RUNS_FOR_EVERY_TEST.test(speltAll(items))
      ? undefined
      : /^(?:async )?(?:def|function) (\w+)/.exec(headOf(items.at(-1) ?? []))?.[1];
  const shared = others
    .map((piece) => ({ name: nameOf(piece), mocks: mocksIn(piece.items) }))
    .filter(({ mocks }) => mocks.length)
    .slice(0, SUSPECTS);
  return tests.flatMap(({ items }) => {
    if (old.has(speltAll(items))) return [];
    const words = wordsIn(items);
    const around = shared.flatMap(({ name, mocks }) => (!name || words.has(name) ? mocks : []));
    return { path, words, calls: callsIn(items), mocks: [...mocksIn(items), ...around] };
  });
}

/** Its name, and those of the functions that lead to it. */
function waysTo(name: string, functions: Defined[]): Set<string> {
  const ways = new Set([name]);
  for (const way of ways)
    if (ways.size < SUSPECTS)
      for (const each of functions) if (each.words.has(way)) ways.add(each.name).add(each.className ?? each.name);
  return ways;
}

/** New functions of `sources` that a new test replaces, and that no new test can have run. */
export function functionsMockedAway(sources: Versions[], testFiles: Versions[], feature: string): Finding[] {
  const tests = testFiles.flatMap(newTestsIn);
  const mocks = tests.flatMap((test) => test.mocks);
  if (!mocks.length) return [];
  const functions = sources.flatMap(({ path, after }) => functionsIn(path, after));
  const old = new Set(sources.flatMap(({ path, before }) => functionsIn(path, before)).map(({ name }) => name));
  const names = new Set(functions.map(({ name }) => name));
  // A function is often replaced in the module that imports it.
  const modules = new Set(sources.map(({ path }) => stemOf(path)));
  const replaces = ({ owner, name }: Mock, it: Defined): boolean => {
    if (name === undefined) return owner === stemOf(it.path);
    return name === it.name && (it.className ? it.className.toLowerCase() === owner.toLowerCase() : modules.has(owner));
  };
  const targets = new Set(mocks.map(({ owner, name = owner }) => name));
  const suspects = functions.filter(
    ({ name, path }) => !old.has(name) && (targets.has(name) || targets.has(stemOf(path))),
  );
  return suspects.slice(0, SUSPECTS).flatMap((it) => {
    const ways = waysTo(it.name, functions);
    const isMocking = (test: Test): boolean => test.mocks.some((mock) => replaces(mock, it));
    // A test that calls none of these files' functions gets in by a way that is not seen here, such as a command.
    const mayRunIt = (test: Test): boolean =>
      isMocking(test)
        ? test.calls.has(it.name)
        : [...ways].some((way) => test.words.has(way)) || ![...test.calls].some((call) => names.has(call));
    const mocking = tests.find(isMocking);
    if (!mocking || tests.some(mayRunIt)) return [];
    const text = `${mocking.path} replaces \`${it.name}\`, which is new in ${it.path}, with a mock, and no new test runs the real one.`;
    return { kind: 'mocked-away', feature, text, remedy: REMEDY };
  });
}
