import { affect, isFolder, lines, printed, type Row, type Rows, somethingIn } from '../call.ts';
import { oneOf, UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import type { Scope } from '../scope.ts';

/** Reads its operands, and writes what the `output` options name. */
const reader =
  (valued = '', output = ''): Row =>
  ({ args, scope }) => {
    const options = readOptions(args, `${valued} ${output}`);
    affect(scope, 'read', options.operands);
    affect(scope, 'write', options.values(output));
  };

/** A reader that, given no file, passes on some of the lines of its input. */
const filter =
  (valued: string, output = ''): Row =>
  (call) => {
    reader(valued, output)(call);
    return readOptions(call.args, `${valued} ${output}`).operands.length > 0 ? UNKNOWN : oneOf(lines(call.stdin));
  };

/** The names that a search of these files and folders may print. */
export const foundIn = (paths: string[], scope: Scope): string =>
  oneOf((paths.length > 0 ? paths : ['.']).map((path) => (isFolder(path, scope) ? somethingIn(path) : path)));

const SEARCH = 'e f m A B C regexp file include exclude exclude-dir max-count context after-context before-context';

const search =
  (valued: string, globs: string): Row =>
  ({ args, stdin, scope }) => {
    const options = readOptions(args, `${SEARCH} ${valued}`);
    const paths = options.operands.slice(options.has('e f regexp file files') ? 0 : 1);
    if (options.has('l files files-with-matches')) return foundIn(paths, scope);
    const included = options.values(globs).filter((glob) => !glob.startsWith('!'));
    affect(scope, 'read', [...paths, ...options.values('f file'), ...included]);
    return paths.length > 0 || options.has('o c r') ? UNKNOWN : oneOf(lines(stdin));
  };

export const READERS: Rows = {
  cat: (call) => {
    reader()(call);
    return call.args.every((arg) => arg === '-') ? call.stdin : UNKNOWN;
  },
  'tac nl less more bat strings od hexdump rev fold column paste comm join cmp zcat expand': reader(),
  'head tail': filter('n c'),
  sort: filter('k t S T', 'o output'),
  cut: reader('d f c b'),
  diff: reader('x I exclude label'),
  'base64 base32': reader('w', 'o'),
  'iconv pandoc shuf': reader('f t n i', 'o output'),
  openssl: ({ args, scope }) =>
    affect(
      scope,
      'write',
      args.filter((_, at) => /^-(?:key)?out$/.test(args[at - 1] ?? '')),
    ),
  'uniq xxd': ({ args, stdin, scope }) => {
    const { operands } = readOptions(args, 'f s w l g cols');
    affect(scope, 'read', operands.slice(0, 1));
    affect(
      scope,
      'write',
      operands.slice(1, 2).filter((word) => !/^\d+$/.test(word) && !/^\d+$/.test(operands[0] ?? '')),
    );
    return operands.length > 0 ? UNKNOWN : oneOf(lines(stdin));
  },
  'grep egrep fgrep zgrep': search('d', 'include'),
  'rg ag': search('g t T r d j M glob iglob type type-not replace max-depth max-columns sort color', 'g glob iglob'),
  jq: ({ args, scope }) => {
    const plain = args.filter(
      (_, at) => ![args[at - 1], args[at - 2]].some((flag) => /^--arg(?:json)?$/.test(flag ?? '')),
    );
    affect(scope, 'read', readOptions(plain, 'indent').operands.slice(1));
  },
  ls: ({ args, scope }) => {
    const options = readOptions(args, 'I');
    const onlyFiles = options.operands.length > 0 && !options.operands.some((path) => isFolder(path, scope));
    return !options.has('l') && (onlyFiles || options.has('d')) ? printed(options.operands) : UNKNOWN;
  },
  'wc stat file du which date': () => UNKNOWN,
};
