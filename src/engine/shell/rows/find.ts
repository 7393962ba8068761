import { affect, printed, type Rows } from '../call.ts';
import { EVERY_FOLDER, EVERY_NAME, loosened, markedGlob, UNKNOWN } from '../marks.ts';
import { spend } from '../scope.ts';

const RUNS = /^-(?:exec|ok)(?:dir)?$/;
/** With only these, the files found are exactly those that fit the names. */
const PLAIN = /^(?:-(?:i?name|type|o|or|print0?|prune|delete|depth|maxdepth|mindepth)|[()])$/;
const UNSEARCHED = String.raw`-(?:path|name)\0[.*/]{0,4}(?:node_modules|\.git)[*/]{0,3}`;
/** Leaving out folders that are never searched anyway keeps an expression plain. */
const NEEDLESS_EXCLUSION = new RegExp(String.raw`(?:!|-not)\0${UNSEARCHED}(?:\0|$)|${UNSEARCHED}\0-prune\0-o\0`, 'g');

/** Splits an expression into its tests and the commands that it runs. */
function takeCommands(expression: string[]): { tests: string[]; commands: string[][] } {
  const tests: string[] = [];
  const commands: string[][] = [];
  let command: string[] | undefined;
  for (const word of expression) {
    if (command && (word === ';' || (word === '+' && command.at(-1) === '{}'))) command = undefined;
    else if (command) command.push(word);
    else if (RUNS.test(word)) {
      command = [];
      commands.push(command);
    } else tests.push(word);
  }
  return { tests, commands };
}

/** Patterns for what is found. The disk is not searched here, since most finds only read. */
function found(starts: string[], expression: string[]): string[] {
  const tests = expression.join('\0').replace(NEEDLESS_EXCLUSION, '').split('\0');
  if (tests.includes('-empty') && tests[tests.indexOf('-type') + 1] === 'd') return [];
  const wanted = tests.slice(tests.findLastIndex((word, at) => word === '-o' && tests[at - 1] === '-prune') + 1);
  const valuesOf = (flag: RegExp): string[] =>
    wanted.filter((_, at) => flag.test(wanted[at - 1] ?? '') && !/^(?:!|-not)$/.test(wanted[at - 2] ?? ''));
  const names = valuesOf(/^-i?name$/).map((name) => markedGlob(name.replace(/\[[^[\]]*\]/g, UNKNOWN)));
  const paths = valuesOf(/^-i?path$/).map((path) => path.replace(/[*?]+/g, UNKNOWN).replace(/^\uFDD0/, `./${UNKNOWN}`));
  if (paths.length > 0) return paths.map((path) => (path.endsWith(UNKNOWN) ? path + loosened(names[0] ?? '') : path));
  const [depth] = valuesOf(/^-maxdepth$/);
  const isPlain =
    wanted.length === tests.length &&
    tests.every((word) => !/^[-!]/.test(word) || PLAIN.test(word)) &&
    (depth === undefined || depth === '1') &&
    (names.length < 2 || tests.includes('-o') || tests.includes('-or'));
  const between = depth === '1' ? '' : `${EVERY_FOLDER}/`;
  return starts
    .flatMap((start) => (names.length > 0 ? names : [EVERY_NAME]).map((name) => `${start}/${between}${name}`))
    .map((pattern) => (isPlain ? pattern : loosened(pattern.replace(`${EVERY_FOLDER}/`, `${UNKNOWN}/`))));
}

export const FIND: Rows = {
  find: ({ args, scope, start }) => {
    const words = args.filter((arg, at) => at > 0 || !/^-[HLP]$/.test(arg));
    const first = words.findIndex((word) => /^[-(!]/.test(word));
    const starts = first < 0 ? words : words.slice(0, first);
    const { tests, commands } = takeCommands(words.slice(starts.length));
    spend(scope, starts.length * tests.length);
    const patterns = found(starts.length > 0 ? starts : ['.'], tests);
    if (tests.includes('-delete')) affect(scope, 'remove', patterns);
    for (const command of commands) {
      for (const pattern of patterns) start(command.map((word) => word.replaceAll('{}', () => pattern)));
    }
    return commands.length > 0 || tests.includes('-printf') ? UNKNOWN : printed(patterns);
  },
};
