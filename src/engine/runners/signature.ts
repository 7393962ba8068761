import { createHash } from 'node:crypto';

type Noise = [pattern: RegExp, mark: string];

const DURATION = String.raw`\d+(?:\.\d+)? ?(?:ms|[µn]?s|sec(?:onds?)?)\b`;
const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\b)\d\d:\d\d:\d\d`;

/** What differs between two runs of one failure, and is hardly ever the value under test. */
const NOISE: Noise[] = [
  [new RegExp(String.raw`^\[?${TIME}(?:[.,]\d+)?Z?|${TIME}[.,](?!0+\b|0+Z)\d+Z?`, 'g'), '<time>'],
  [new RegExp(String.raw`(?<=\b(?:in|after|took|elapsed:?|duration:?) |\()${DURATION}`, 'gi'), '<time>'],
  [
    /(?:\/private)?(?<![\w.])\/(?:tmp|var\/tmp|var\/folders\/[^/]+\/[^/]+\/T)\/(?:pytest-of-[^/]+\/)?[^\s/'"):]+/g,
    '<tmp>',
  ],
  [/\b[A-Z]:\\[^\s'"]*?\\Temp\\+(?:pytest-of-[^\\]+\\+)?[^\s\\'"):]+/gi, '<tmp>'],
  [/(\.(?!com|org|net)[a-z]{1,6})(?::\d+(?::\d+)?|\(\d+,\d+\))/g, '$1'],
  [/\bline \d+|^\d+:\d+(?= )/g, 'line'],
  [/\b0x[\da-f]{9,}\b|(?<=[\w;]@)[\da-f]{6,8}\b(?!\.)|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<id>'],
  [/(localhost|127\.0\.0\.1|::1\]?):\d+/g, '$1'],
  [/(\bpid[ =:]*|\bseed[ =:]+|\(node:|^thread '[^']*' \(|\bgoroutine )-?\d+/gi, '$1'],
];

/** These may be a test's values too, so they are ignored in seeing a loop but not in excusing a test. */
const LIKELY_NOISE: Noise[] = [
  [new RegExp(String.raw`${TIME}(?:[.,]\d+)?Z?|\b\d\d:\d\d\.\d+|\b${DURATION}|\b1\d{12}\b`, 'g'), '<time>'],
  [/(duration_ms:? |time=")[\d.]+|[\d.]+(?= \w+\/s\b)/g, '$1'],
  [/\b0x[\da-f]{6,}\b/gi, '<id>'],
  [/\s+/g, ' '],
];

/** Where a failure happened, the code around it, and runners' advice. */
const PLACE = [
  /^(?:at |❯ |# \S+:\d+|\.\.\. \d+ (?:more|lines)|\d+: +(?:0x|<|\w+::|rust_|__)|\S+:\d+(?::in [`'].*)?$)/,
  /^(?:>? *\d+ *)?\|(?: |$)|^[\^~ ]+$|^Failure\/Error: /,
  /^(?:duration_ms|location|at|stack): |(?:\(\S+:\d+:\d+\)|^async .*\(index \d+\))(?: \{)?$/,
  /^(?:note: (?:run with|Some details)|stack backtrace:|Error Context: |attachment #|test-results\/|Retry #)|^\S.*:\d+:\d+ › |^─+$/,
];
const PYTHON_FRAME = /^ {2}File ".*", line \d+/;

const without = (noise: Noise[], line: string): string =>
  noise.reduce((text, [pattern, mark]) => text.replace(pattern, mark), line.trim());

export const hashOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);

/** A line without anything that may vary from run to run. */
export const steady = (line: string): string => without(LIKELY_NOISE, without(NOISE, line));

/** A test's name may hold a temporary path or an address, where it is made from its parameters. */
export const steadyName = (name: string): string => (/tmp|0x|Temp|\/T\//.test(name) ? without(NOISE, name) : name);

/** The message and the values of a failure. */
export const messageIn = (detail: string[]): string[] =>
  detail
    .filter(
      (line, at) => !PYTHON_FRAME.test(line) && !(PYTHON_FRAME.test(detail[at - 1] ?? '') && line.startsWith('    ')),
    )
    .filter((line) => line.trim() && !PLACE.some((place) => place.test(line.trim())))
    .map((line) => without(NOISE, line));
