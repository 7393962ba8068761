import { allIn, headOf, type Item, isBlock, isGroup, isString, spelling } from '../yardstick/statements.ts';
import type { SourceText } from './source-text.ts';
import { outlineOf, type Piece } from './test-outline.ts';

// The patterns match a statement's words and signs, joined by single spaces, with no parentheses.

const LANGUAGES = ['javascript', 'python', 'go'];
const LOGS =
  /^(?:console \. \w+|print|(?:log|logger|logging) \. (?:debug|info|warn\w*|error|exception|Print\w*)|warnings \. warn|traceback \. print_exc|fmt \. Print\w*|\w+ \. (?:Logf?|diagnostic))(?: |$)/;
const DOES_NOTHING = /^(?:pass|continue|return|\. \. \.)$/;
/** Those that fail by throwing. The `t.equal` of tap and its like are counted whatever is caught. */
const THROWING_ASSERTION = /^(?:await |return )?(?:(?:self|t) \. )?(?:assert\w*|expect)(?: |$)/;
const CATCHES_ASSERTIONS = /^except (?::|.*\b(?:AssertionError|(?:Base)?Exception)\b)/;
const SUPPRESSES_ASSERTIONS = /^with .*\bsuppress .*\b(?:AssertionError|(?:Base)?Exception)\b/;
/** A try that is repeated until it works, or whose outcome is kept for later. */
const KEEPS_OUTCOME = /^(?:break|return)$|^\w+ (?:= (?:true|false)|\+ \+|\+ = 1)$|^\w+ = (?:True|False)$/;
const MAY_FAIL =
  /assert|expect(?!ed)|^(?:throw|raise|raises|panic|fail\w*|done|reject|Errorf?|Fatal\w*|Exit|exit)$|^(?:_*check|verify|must|should|require|ensure|validate|compare)/i;
const COMPARES = /[!=] =|\b(?:not in|is not|\w*Equal|equals|Contains|includes)\b/;
/** A setting that turns on more output, or an error that the test puts up with. */
const IS_NO_RESULT = /env|debug|verbose|platform|GOOS|\berr ! = nil/i;
const TELLS_OF_A_MISMATCH = /\bwant(?:ed)?\b|mismatch|\bexpected\b.*\bgot\b|\bgot\b.*,.*\bexpected\b|^"\W*FAIL\b/i;

const blocksOf = (item: Item): Item[][] => item.filter(isBlock).map(({ items }) => items);
const isLog = (item: Item): boolean => LOGS.test(headOf(item));
const isQuiet = (items: Item[]): boolean => items.every((item) => isLog(item) || DOES_NOTHING.test(headOf(item)));

/** A Python clause has its statements in a block, or after the colon on its own line. */
const clauseOf = (item: Item): Item[] => blocksOf(item)[0] ?? [item.slice(item.indexOf(':') + 1)];

function onlyAsserts(tried: Item[]): boolean {
  const heads = allIn(tried).map(headOf);
  return heads.some((head) => THROWING_ASSERTION.test(head)) && !heads.some((head) => KEEPS_OUTCOME.test(head));
}

/** `….then(() => assert(…)).catch(console.log)` */
function dropsRejection(item: Item): boolean {
  const last = item.at(-1);
  if (item.at(-2) !== 'catch' || !isGroup(last) || last.open !== '(') return false;
  const [handler = []] = last.items;
  const handled = blocksOf(handler)[0] ?? [handler.slice(handler.indexOf('=>') + 1)];
  const callbacks = allIn([item.slice(0, -2)]).map((each) => each.slice(each.indexOf('=>') + 1));
  return isQuiet(handled) && onlyAsserts(callbacks);
}

function swallows(item: Item, at: number, siblings: Item[]): boolean {
  if (item[0] === 'with') return SUPPRESSES_ASSERTIONS.test(headOf(item)) && onlyAsserts(clauseOf(item));
  if (item[0] !== 'try') return dropsRejection(item);
  const [tried = [], caught = []] = blocksOf(item);
  if (item[1] !== ':') return item.includes('catch') && isQuiet(caught) && onlyAsserts(tried);
  let next = at + 1;
  while (siblings[next]?.[0] === 'except' && !CATCHES_ASSERTIONS.test(headOf(siblings[next] ?? []))) next++;
  const handler = siblings[next];
  if (handler?.[0] !== 'except' || siblings[next + 1]?.[0] === 'else') return false;
  return isQuiet(clauseOf(handler)) && onlyAsserts(clauseOf(item));
}

const swallowsAFailure = ({ body }: Piece): boolean =>
  [body, ...allIn(body).flatMap(blocksOf)].some((block) => block.some(swallows));

/** Whatever is handed `t` can fail the test. */
const mayFail = (item: Item): boolean =>
  !isLog(item) &&
  item.some(
    (part, at) =>
      !isGroup(part) &&
      !isString(part) &&
      (part === 't' ? item.length === 1 || (item[at + 1] === '.' && item[at + 2] !== 'Run') : MAY_FAIL.test(part)),
  );

/** What an `if` logs, if it does nothing else. */
function loggedBy(item: Item): Item[] {
  if (item[0] !== 'if') return [];
  const blocks = blocksOf(item);
  const statements = blocks.length ? blocks.flat() : item.includes(':') ? clauseOf(item) : [item.slice(2)];
  return isQuiet(statements) ? statements.filter(isLog) : [];
}

/** A log that comes before an assertion only helps to read its failure. */
function onlyLogsAMismatch({ body }: Piece): boolean {
  const all = allIn(body);
  const logged = new Set(allIn(all.filter(isLog)));
  const last = all.findLastIndex((item) => !logged.has(item) && mayFail(item));
  return all.slice(last + 1).some((item) => {
    if (headOf(item).startsWith('console . assert ')) return true;
    const logs = loggedBy(item);
    const says = allIn(logs).some((each) => each.some((part) => isString(part) && TELLS_OF_A_MISMATCH.test(part)));
    return says || (last < 0 && logs.length > 0 && COMPARES.test(headOf(item)) && !IS_NO_RESULT.test(headOf(item)));
  });
}

/** The line on which each name or string first stands. */
function firstLines(bare: string): Map<string, number> {
  const lines = new Map<string, number>();
  for (const [at, line] of bare.split('\n').entries())
    for (const [word, , quoted = word] of line.matchAll(/(["'`])(.{0,300}?)\1|\w+/g))
      if (!lines.has(quoted)) lines.set(quoted, at + 1);
  return lines;
}

/** Tests that pass whatever they find, or never run. */
export function testsThatCannotFail(source: SourceText): { line: number; key: string }[] {
  if (!LANGUAGES.includes(source.language)) return [];
  const { tests, shadowed } = outlineOf(source);
  const spelt = ({ items }: Piece): string => items.map((item) => spelling(item)).join('\n');
  const lost = new Set(shadowed);
  const running = tests.filter((test) => !lost.has(test));
  const kept = new Set(lost.size ? running.map(spelt) : []);
  const found = [
    ...shadowed.filter((test) => !kept.has(spelt(test))),
    // Go's examples are judged by what they print, and its benchmarks by nothing.
    ...running
      .filter(({ title }) => source.language !== 'go' || title.startsWith('Test'))
      .filter((test) => swallowsAFailure(test) || onlyLogsAMismatch(test)),
  ];
  const lines = firstLines(found.length ? source.bare : '');
  return found.map(({ title }) => ({ line: lines.get(title) ?? 1, key: title }));
}
