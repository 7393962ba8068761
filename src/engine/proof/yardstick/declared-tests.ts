import {
  CALLS_SUITE,
  CALLS_TEST,
  DEFINES_SUITE,
  DEFINES_TEST,
  EXPECTED,
  IMPORTS,
  IS_CONDITIONAL,
  LEAVES,
  MARKS_TEST,
  SINGLES_OUT,
  SWITCHES_OFF,
} from '../../ecosystems/test-syntax.ts';
import { textHash } from '../../text-hash.ts';
import { type Group, headOf, type Item, isBlock, isGroup, isString, spelling, statementsOf } from './statements.ts';

/**
 * A test as its file declares it. Its `facts` are its statements and rows, each with the conditions under which it runs.
 * Adding to a test keeps them all, and changing it does not.
 */
export type Declared = { suite: string; title: string; facts: string[]; off: Off };

/** How surely a test is switched off. A higher value is surer. */
export const OFF = { never: 0, sometimes: 1, always: 2 } as const;
type Off = number;

/** `shared` are the facts outside any test, such as a table or a helper's assertion. */
export type TestFile = { tests: Declared[]; shared: string[] };

type Scope = {
  suite: string;
  off: Off;
  only: boolean;
  test?: Declared;
  /** A hash of the conditions and loops around. */
  within: string;
  /** How many statements so far may leave the function. */
  exits: { count: number };
};

/** `head` is the call or definition with its options, and `rest` the tables and values that it is given. */
type Declaration = { isTest: boolean; title: string; head: string; body: Item[]; rest: Item[]; tables: Group[] };

const LOOPED_OVER =
  /\b(?:of|in|range|each\(|parametrize\([^()]{0,200},)\s{0,40}&?(?:Object\.\w+\(|enumerate\()?(\w+)|\b(\w+)\.(?:forEach|each)\b/g;
const OPENS_A_LOOP = /^(?:of|in|range)$/;
const TAKES_A_TABLE = /^(?:each|for|parametrize|expand)$/;
const FUNCTION = /(?:^| )(?:=>|function|func|def|fn|fun|void)(?: |$)/;
/** Outside tests, only values and comparisons can be what a test expects. */
const HOLDS_A_VALUE = /(?:^| )(?:["\d<>]|= =|! =|(?:true|false)\b|assert|expect|throw|raise)/i;

const wordsOf = (item: Item): string => item.filter((part) => !isGroup(part)).join(' ');
const offBy = (head: string): Off =>
  !SWITCHES_OFF.test(head) ? OFF.never : IS_CONDITIONAL.test(head) ? OFF.sometimes : OFF.always;

/** The statements of a function that is given as an argument. */
function bodyOf(argument: Item): Item[] | undefined {
  const [last, arrow] = [argument.at(-1), argument.indexOf('=>')];
  if (isBlock(last)) return last.items;
  return arrow < 0 ? undefined : [argument.slice(arrow + 1)];
}

/** `test('adds', () => …)`, and Ruby's `it 'adds' do`. */
function called(item: Item): Declaration | undefined {
  const last = item.at(-1);
  if (!isGroup(last)) return undefined;
  const titleAt = isBlock(last) ? item.findIndex(isString) : item.length - 1;
  const callee = item.slice(0, Math.max(0, titleAt));
  const name = wordsOf(callee.filter((part) => !isString(part)));
  const isTest = CALLS_TEST.test(name);
  if (!isTest && !CALLS_SUITE.test(name)) return undefined;
  const [title = [], ...given] = isBlock(last) ? [item.slice(titleAt, titleAt + 1), [last]] : last.items;
  const bodyAt = given.findLastIndex((each) => bodyOf(each));
  const others = bodyAt < 0 ? given : given.slice(0, bodyAt);
  const isOptions = ([first]: Item): boolean => bodyAt >= 0 && isGroup(first) && first.open === '{';
  const rows = callee.filter(isString).flatMap((table) => table.split('\n').map((row) => [row.replace(/\s+/g, '')]));
  return {
    isTest,
    title: spelling(title).replace(/^"/, ''),
    head: [name, ...others.filter(isOptions).map(headOf)].join(' '),
    body: bodyOf(given[bodyAt] ?? []) ?? [],
    rest: [...others.filter((each) => !isOptions(each)), ...rows],
    tables: callee.filter((_, at) => TAKES_A_TABLE.test(`${callee[at - 1]}`)).filter(isGroup),
  };
}

/** `def test_adds():`, and any function that is marked as a test. */
function defined(item: Item, marks: string[]): Declaration | undefined {
  const last = item.at(-1);
  const colon = item.slice(0, 2).includes('def') ? item.indexOf(':') : -1;
  const body = isBlock(last) ? last.items : colon >= 0 ? [item.slice(colon + 1)] : undefined;
  if (!body) return undefined;
  const words = wordsOf(item);
  const suite = DEFINES_SUITE.exec(words)?.[1];
  const isMarked = [...marks, headOf(item)].some((mark) => MARKS_TEST.test(mark));
  const named = item[item.findIndex((part) => isGroup(part) && part.open === '(') - 1];
  const title = suite ?? DEFINES_TEST.exec(words)?.[1] ?? (isMarked && !isGroup(named) ? named : undefined);
  return title === undefined ? undefined : { isTest: !suite, title, head: '', body, rest: [], tables: [] };
}

export const declarationOf = (statement: Item, marks: Item[] = []): Declaration | undefined =>
  called(statement) ?? defined(statement, marks.map(headOf));

export const isMark = (item: Item, language: string): boolean =>
  !isBlock(item.at(-1)) &&
  (item[0] === '@' || item[0] === '#' || (language === 'dotnet' && item.length === 1 && isGroup(item[0])));

/** `cases: […]`, in an object that tests share. */
const isNamedList = (group: Group, [key, colon, value]: Item): boolean =>
  value === group && group.open === '[' && colon === ':' && !EXPECTED.test(`${key}`);

export function declaredIn(text: string, language: string): TestFile {
  const looped = new Set([...text.matchAll(LOOPED_OVER)].map(([, name, receiver]) => name ?? receiver));
  const file: TestFile = { tests: [], shared: [] };
  const singled = new Set<Declared>();

  /** Whether entries may be added to it: to a table of cases, but not to an expected value. */
  function isTable(group: Group, at: number, item: Item, statement: Item, { test }: Scope): boolean {
    const before = item.slice(Math.max(0, at - 8), at);
    if (item[at + 1] === '.' && /^(?:forEach|each)$/.test(`${item[at + 2]}`)) return true;
    const isCall = group.open === '(' && !/^(?:in|=)$/.test(`${before.at(-1)}`);
    if (isCall || (language === 'go' && group.open !== '{')) return false;
    if (statement[0] === 'for' && before.some((part) => !isGroup(part) && OPENS_A_LOOP.test(part))) return true;
    if (statement[0] === '@') return statement.some((part) => !isGroup(part) && TAKES_A_TABLE.test(part));
    const equals = item === statement ? before.lastIndexOf('=') : -1;
    const names = equals < 0 ? [] : statement.slice(0, 3).filter((part) => typeof part === 'string');
    if (names.some((name) => EXPECTED.test(name) || name === 'assert')) return false;
    return names.some((name) => looped.has(name)) || (!test && group.open === '{' && statement[0] !== 'assert');
  }

  function note(statement: Item, scope: Scope, isRow = false): void {
    const inner: Group[] = [];
    const spelt = spelling(statement, (group, at, item) => {
      const isInner =
        isBlock(group) ||
        (isRow ? !scope.test && isNamedList(group, statement) : isTable(group, at, item, statement, scope));
      if (isInner) inner.push(group);
      return isInner;
    });
    const within = textHash(`${scope.within} ${scope.exits.count} ${spelt}`);
    if (scope.test) scope.test.facts.push(within);
    else if (isRow || HOLDS_A_VALUE.test(spelt)) file.shared.push(within);
    const exits = FUNCTION.test(spelt) ? { ...scope.exits } : scope.exits;
    for (const group of inner)
      if (isBlock(group)) walk(group.items, { ...scope, within, exits });
      else for (const row of group.items) note(row, { ...scope, within }, true);
    if (!isRow && LEAVES.test(spelt)) scope.exits.count++;
  }

  function enter({ isTest, title, head, body, rest, tables }: Declaration, marks: Item[], outer: Scope): void {
    const heads = [head, ...marks.map((mark) => spelling(mark, (group) => group.open === '('))];
    const off = Math.max(outer.off, ...heads.map(offBy));
    const only = outer.only || heads.some((each) => SINGLES_OUT.test(each));
    const test = isTest ? { suite: outer.suite, title, facts: [], off } : outer.test;
    const scope = { ...outer, suite: `${outer.suite}${title}\n`, off, only, test, exits: { ...outer.exits } };
    if (isTest && test) file.tests.push(test);
    if (only && test) singled.add(test);
    for (const mark of marks) if (!SWITCHES_OFF.test(headOf(mark).split('"')[0] ?? '')) note(mark, scope);
    const rows = tables.flatMap(({ items }) =>
      items.flatMap((item) => (item.length === 1 && isGroup(item[0]) && items.length === 1 ? item[0].items : [item])),
    );
    for (const row of [...rest, ...rows]) note(row, scope, true);
    walk(body, scope);
  }

  function walk(statements: Item[], scope: Scope): void {
    let marks: Item[] = [];
    for (const statement of statements) {
      if (isMark(statement, language)) {
        marks.push(statement);
        continue;
      }
      const declaration = declarationOf(statement, marks);
      const isDocstring = statement.length === 1 && isString(statement[0]);
      if (declaration) enter(declaration, marks, scope);
      else if (!isDocstring && !IMPORTS.test(headOf(statement)))
        for (const each of [...marks, statement]) note(each, scope);
      marks = [];
    }
  }

  walk(statementsOf(text, language), { suite: '', off: OFF.never, only: false, within: '', exits: { count: 0 } });
  for (const test of file.tests) if (singled.size && !singled.has(test)) test.off = OFF.always;
  if (language !== 'python') return file;
  // A second definition of a name replaces the first.
  return { ...file, tests: [...new Map(file.tests.map((test) => [test.suite + test.title, test])).values()] };
}
