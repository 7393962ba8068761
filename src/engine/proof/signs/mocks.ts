import { posix } from 'node:path';
import { allIn, type Item, isGroup, isString, spelling } from '../yardstick/statements.ts';

/** `name` of the module, class or object `owner` is replaced. With no name, all of the module is. */
export type Mock = { owner: string; name?: string };

const REPLACES_A_MEMBER = /(?:^|\.)(?:patch|patch\.object|setattr|stub|replace|spyOn|mock\.method)$/;
const REPLACES_A_MODULE = /(?:^|\.)(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule)|mock\.module)$/;
const CALLS_THROUGH = /\b(?:wraps =|callThrough|spy : true)/;
const GIVES_AN_ANSWER = /^mock(?:Implementation|Return|Resolved|Rejected)/;
const ASSIGNS_A_MOCK = /^(\w+) \. (\w+) = (?:(?:\w+ \. )?(?:Magic|Async)?Mock|lambda|(?:vi|jest|mock) \. fn)\b/;

export const stemOf = (path: string): string => posix.basename(path).replace(/\..*/, '');

/** The dotted name that ends before this place. */
function calleeAt(item: Item, at: number): string {
  let start = at - 1;
  while (item[start - 1] === '.' && typeof item[start - 2] === 'string') start -= 2;
  return item.slice(Math.max(0, start), at).join('');
}

function mocksOfCall(callee: string, given: Item[], next: string): Mock[] {
  const [[first] = [], second = []] = given;
  if (REPLACES_A_MODULE.test(callee) && isString(first)) {
    const owner = stemOf(first.slice(1));
    const keys = allIn([second]).flatMap(([key, colon]) => (colon === ':' && !isGroup(key) && key) || []);
    return second.length ? keys.map((name) => ({ owner, name })) : [{ owner }];
  }
  if (!REPLACES_A_MEMBER.test(callee)) return [];
  if (callee.endsWith('spyOn') ? !GIVES_AN_ANSWER.test(next) : callee.endsWith('method') && given.length < 3) return [];
  const target = isString(first) ? first : `${given[0]?.at(-1)}.${isString(second[0]) ? second[0] : ''}`;
  const [name, owner] = target.replaceAll('"', '').split('.').reverse();
  return name && owner ? [{ owner, name }] : [];
}

/** What these statements replace. A spy, which lets the real function run, replaces nothing. */
export const mocksIn = (statements: Item[]): Mock[] =>
  allIn(statements).flatMap((item): Mock[] => {
    const [, owner, name] = (item[3] === '=' && ASSIGNS_A_MOCK.exec(spelling(item))) || [];
    if (owner) return [{ owner, name }];
    return item.flatMap((part, at) => {
      if (!isGroup(part) || part.open !== '(') return [];
      const next = `${item[at + 2]}`;
      const mocks = mocksOfCall(calleeAt(item, at), part.items, next);
      return mocks.length && CALLS_THROUGH.test(`${spelling([part])} ${next}`) ? [] : mocks;
    });
  });
