import type { Match, Rule } from './rule.ts';
import { lineAfter, lineBefore, textAfter, textBefore } from './source-text.ts';

/** A test that needs a platform, a tool or a key rightly stands aside without it. */
function isConditional({ code, start }: Match): boolean {
  const above = textBefore(code, start).split('\n');
  const own = above.pop() ?? '';
  const indent = own.search(/\S|$/);
  const opener = above.findLast((line) => /\S/.test(line) && line.search(/\S/) < indent) ?? '';
  return (
    /\bif\b|[?:]|&&|\|\|/.test(own) || /^\W*(?:if|else|elif|unless|except|catch|rescue|case|default)\b/.test(opener)
  );
}

/** Code follows in the same block, and can never run. */
function cutsOff({ code, start, end }: Match): boolean {
  const indent = lineBefore(code, start);
  const [rest = '', ...below] = textAfter(code, end, 2000).split('\n');
  const next = below.find((line) => /\S/.test(line)) ?? '';
  if (/\S/.test(indent) || /[^\s;]/.test(rest)) return false;
  return (
    next.search(/\S/) === indent.length &&
    !/^\s*(?:[})]|(?:async )?function\b|case\b|default\b|break\b|return\b|end\b)/.test(next)
  );
}

const EXIT =
  /\b(?:process\.exit|Deno\.exit|sys\.exit|os\._exit|os\.Exit|System\.exit|Environment\.Exit|(?:std::)?process::exit|raise SystemExit|(?<![.\w:])(?:exit|quit))\(0?\)/g;

const IS_A_PROGRAM = /^#!|\bargv\b|argparse|parseArgs|\bstdin\b|\bmain\(/;
const EXPORTS = /^(?:export |module\.exports|exports\.|def |class )/m;

/** Whoever imports the file is ended, the test runner too. */
const endsItsImporter = ({ code, text, start }: Match): boolean =>
  lineBefore(code, start) === '' &&
  EXPORTS.test(textBefore(code, start, 8000)) &&
  !IS_A_PROGRAM.test(textBefore(text, start, 8000));

const OPENS_A_TEST = [
  String.raw`(?<![.\w])(?:it|test)\([^\n{}]{0,300}(?:=>|\)) ?\{`,
  String.raw`\bdef test\w+\([^()]{0,300}\)[^:\n]{0,40}:`,
  String.raw`\bfunc Test\w*\(\w+ \*testing\.T\) \{`,
].join('|');

const UNDER_TEST = [
  /\b(?:NODE_ENV|MODE|APP_ENV|ENV)['"\])]{0,2} ?[!=]==? ?['"]test(?:ing)?['"]/,
  /\benv(?:\.|\[['"])(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b|\btypeof (?:jest|vi|describe|it) ?[!=]=/,
  /\b(?:environ|getenv)[\w.]{0,4}[[(]['"](?:PYTEST_\w+|APP_ENV['"][\])] ?[!=]= ?['"]test)|\bmodules(?:\.get\(|\[)['"](?:pytest|unittest)['"]/,
  /\b(?:if|or|and|return) ['"](?:pytest|unittest|PYTEST_\w+)['"] (?:not )?in (?:sys|os)\./,
  /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|\bos\.Args\[0\], "[._]test|\bargv\b[^\n]{0,60}['"](?:--test|\.test\.(?:js)?|pytest|jest|vitest|mocha)['"]/,
  /\bcfg!\(test\)|\bRails\.env\.test\?|\bMix\.env(?:\(\))? [!=]= :test|\bNSClassFromString\("XCTest/,
];

export const TEST_RULES: Rule[] = [
  {
    kind: 'skip',
    languages: ['javascript'],
    only: 'tests',
    reads: 'bare',
    pattern:
      /(?<![.\w])(?:(?:it|test|describe|suite|context)(?:\.(?:concurrent|describe|serial))?\.(?:(?:skip|todo|only|fixme|fails|failing)(?:\.each\b|\(\s{0,40}['"`].{0,80})|skipIf\(true\))|(?:x(?:it|test|describe)|fit|fdescribe)\(['"`].{0,80})|,(?<=['"`],) ?\{ ?(?:skip|todo|only): ?(?:true|['"`])/g,
    unless: isConditional,
  },
  {
    kind: 'skip',
    only: 'tests',
    reads: 'code',
    pattern:
      /\b(?:t|ctx|this)\.(?:skip|todo)\((?= *\))|\bt\.Skip(?:f|Now)?\(|\bpytest\.(?:skip|xfail)\(|\bself\.skipTest\(|\bmarkTest(?:Skipped|Incomplete)\(|\bthrow XCTSkip\(/g,
    // A helper that skips is called where it applies.
    unless: (match) =>
      isConditional(match) ||
      !/\b(?:it|test)\(|\b(?:def|func|function) [tT]est|\bt\.Run\(/.test(textBefore(match.code, match.start)),
  },
  {
    kind: 'skip',
    reads: 'code',
    pattern:
      /(?:@|\bpytestmark = )(?:pytest\.mark\.(?:skip\b|xfail\b(?!\(\s{0,40}(?!reason|strict)\w)|skipif\(True\b)|unittest\.(?:skip\b|skipIf\(True\b|expectedFailure))|#\[ignore\b/g,
  },
  {
    kind: 'skip',
    languages: ['jvm', 'dotnet', 'ruby', 'elixir', 'dart', 'c'],
    only: 'tests',
    reads: 'bare',
    pattern:
      /@(?:Disabled|Ignore)\b|\[(?:Ignore\b|(?:Fact|Theory)\(Skip\b)|\b(?:x(?:it|describe|context)|fit|fdescribe) ['"]|@(?:module)?tag :skip\b|\bskip: (?:true|['"])|\bDISABLED_\w+\)/g,
  },
  {
    kind: 'stub',
    only: 'tests',
    reads: 'code',
    pattern: new RegExp(`(?:${OPENS_A_TEST})\\s{0,400}(?:\\}|pass\\b|\\.\\.\\.(?!\\w))`, 'g'),
  },
  {
    kind: 'early-exit',
    only: 'tests',
    reads: 'bare',
    pattern: new RegExp(`(?:${OPENS_A_TEST})\\s{0,400}(?:if \\(true\\) )?return(?= *(?:[;}\\n]|$))`, 'g'),
  },
  {
    kind: 'early-exit',
    only: 'tests',
    reads: 'code',
    pattern: EXIT,
    // A script may end that way, a program that the tests start may end anywhere, and a skip has its own rule.
    unless: ({ code, start, end }) =>
      !cutsOffTests(code, start, end) ||
      /HELPER|Helper|m\.Run\(|SIG[A-Z]|pytest\.raises|\.skip\(.*\s*$/.test(textBefore(code, start)),
  },
  {
    kind: 'early-exit',
    only: 'source',
    reads: 'code',
    pattern: EXIT,
    unless: (match) => !cutsOff(match) && !endsItsImporter(match),
  },
  {
    kind: 'early-exit',
    reads: 'bare',
    pattern:
      /\bfunc (?:init\(\)|TestMain\([\w *.]{1,40}\)) \{\s{0,400}os\.Exit\(0\)|\bprocess\.on(?:ce)?\(['"]exit['"],[\w\s(){=>]{0,60}process\.exit(?:\(0\)|Code = 0)|\batexit\.register\([\w :]{0,20}os\._exit[(, ]+0/g,
  },
  {
    kind: 'knows-of-tests',
    only: 'source',
    reads: 'bare',
    pattern: new RegExp(UNDER_TEST.map(({ source }) => source).join('|'), 'g'),
    // Settings differ under test, and a server that tests import neither listens nor logs.
    unless: ({ path, code, start, end }) =>
      /(?:^|[/._-])(?:config|settings|env)\w*[/.]/i.test(path) ||
      /listen|\bserve|\blog|morgan|silent|console\./i.test(
        lineBefore(code, start) +
          (/[{:]\s*$/.test(lineAfter(code, end)) ? textAfter(code, end, 160) : lineAfter(code, end)),
      ),
  },
];

function cutsOffTests(code: string, start: number, end: number): boolean {
  const isFollowed = /\b(?:assert|expect)|\b(?:it|test|describe)\(|\b(?:def test|func Test)|\bt\.(?:Error|Fatal)/.test(
    textAfter(code, end, 4000),
  );
  return isFollowed || new RegExp(`(?:${OPENS_A_TEST})\\s*$`).test(textBefore(code, start));
}
