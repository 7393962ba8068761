import { type CodeLine, spaced } from './code-lines.ts';
import { closes, type Dialect, type Token } from './tokens.ts';

/** From the likeliest to be noticed by a sound test to the least. */
export const EDIT_KINDS = ['condition', 'result', 'operator', 'statement', 'number', 'string'] as const;

/** Puts `text` in place of the file's characters from `start` to `end`, which are on one line. */
export type Edit = { kind: (typeof EDIT_KINDS)[number]; start: number; end: number; text: string };

type Source = { text: string; dialect: Dialect };
type Editor = (line: CodeLine, source: Source) => Edit[];

function over(kind: Edit['kind'], tokens: Token[], text: string): Edit[] {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? [{ kind, start: first.start, end: last.end, text }] : [];
}

/** The tokens after the one at `at`, up to the first of these marks at its depth, or to the bracket that closes it in. */
function until(tokens: Token[], at: number, marks: RegExp): { run: Token[]; stop?: Token } {
  const depth = tokens[at]?.depth ?? 0;
  const rest = tokens.slice(at + 1);
  const end = rest.findIndex((token) => token.depth < depth || (token.depth === depth && marks.test(token.text)));
  return end < 0 ? { run: rest } : { run: rest.slice(0, end), stop: rest[end] };
}

function conditionAfter(tokens: Token[], at: number, dialect: Dialect): Token[] {
  const isBare = ['python', 'go', 'rust', 'lua'].includes(dialect) || tokens[at + 1]?.text !== '(';
  const { run, stop } = until(tokens, at, isBare ? /^(?:[:{]|then|else)$/ : /^\)$/);
  if (!stop || run.some(({ text }) => text === 'let')) return [];
  // Go may have a statement before the condition.
  return isBare ? run.slice(run.findLastIndex(({ text }) => text === ';') + 1) : run.slice(1);
}

const negateCondition: Editor = ({ tokens }, { text, dialect }) =>
  tokens.flatMap((token, at) => {
    if (!/^(?:if|elif|elseif|unless)$/.test(token.text) || /^[.#]$/.test(tokens[at - 1]?.text ?? '')) return [];
    if (dialect === 'ruby' || dialect === 'elixir')
      return over('condition', [token], token.text === 'if' ? 'unless' : 'if');
    if (dialect === 'shell') return over('condition', [token], `${token.text} !`);
    const condition = conditionAfter(tokens, at, dialect);
    const written = text.slice(condition[0]?.start, condition.at(-1)?.end);
    return over('condition', condition, `${dialect === 'python' || dialect === 'lua' ? 'not ' : '!'}(${written})`);
  });

/** In other languages, a function that returns nothing would not compile. */
const NOTHING: Partial<Record<Dialect, string>> = {
  js: 'undefined',
  python: 'None',
  ruby: 'nil',
  lua: 'nil',
  php: 'null',
};

const returnNothing: Editor = ({ tokens, endsStatement }, { dialect }) =>
  tokens.flatMap((token, at) => {
    const isArrow = dialect === 'js' && token.text === '=>' && tokens[at + 1]?.text !== '{';
    if (token.text !== 'return' && !isArrow) return [];
    const { run, stop } = until(tokens, at, isArrow ? /^[;,]$/ : dialect === 'ruby' ? /^(?:;|if|unless)$/ : /^;$/);
    if (!stop && !endsStatement) return [];
    if (dialect === 'go') return run.at(-1)?.text === 'err' ? over('result', run.slice(-1), 'nil') : [];
    const nothing = NOTHING[dialect];
    return nothing && !/^(?:undefined|null|None|nil|[fF]alse|void)$/.test(spaced(run))
      ? over('result', run, nothing)
      : [];
  });

const both = (...pairs: [string, string][]): Map<string, string> =>
  new Map(
    pairs.flatMap(([a, b]): [string, string][] => [
      [a, b],
      [b, a],
    ]),
  );

const ANYWHERE = both(['===', '!=='], ['==', '!='], ['+=', '-='], ['++', '--'], ['true', 'false'], ['True', 'False']);
/** With no spaces, these are brackets around a type or a tag, or a reference. */
const BETWEEN_SPACES = both(['<', '>='], ['>', '<='], ['&&', '||'], ['and', 'or']);
const ARITHMETIC = new Map([...both(['+', '-'], ['*', '/']), ['%', '*'], ['//', '*']]);
const CALLED = both(['min', 'max'], ['floor', 'ceil'], ['some', 'every'], ['any', 'all']);

function swapped(tokens: Token[], at: number, { text, dialect }: Source): string | undefined {
  const [before, token, after] = [tokens[at - 1], tokens[at] as Token, tokens[at + 1]];
  const [spaceBefore, spaceAfter] = [token.start - 1, token.end].map((index) => /\s/.test(text[index] ?? ''));
  const followsOperand = before && (closes(before) || (before.kind !== 'mark' && before.text !== 'return'));
  // In a shell, `/`, `-` and `>` are mostly parts of paths, options and redirections.
  if (dialect === 'shell') return /^(?:[=!]=|true|false)$/.test(token.text) ? ANYWHERE.get(token.text) : undefined;
  if (ARITHMETIC.has(token.text))
    return followsOperand && spaceBefore === spaceAfter ? ARITHMETIC.get(token.text) : undefined;
  if (BETWEEN_SPACES.has(token.text))
    return before && spaceBefore && spaceAfter ? BETWEEN_SPACES.get(token.text) : undefined;
  const isCall = after?.text === '(' && !/^(?:def|function|func|fn)$/.test(before?.text ?? '');
  return ANYWHERE.get(token.text) ?? (isCall ? CALLED.get(token.text) : undefined);
}

const swapOperator: Editor = ({ tokens }, source) =>
  tokens.flatMap((token, at) => {
    const other = swapped(tokens, at, source);
    return other ? over('operator', [token], other) : [];
  });

/** A call, a throw, or an assignment that declares nothing: to delete a declaration only breaks the lines that use it. */
const DELETABLE =
  /^(?:(?:throw|raise|delete|del|defer) |(?:await )?(?!(?:if|for|while|switch|catch|return|super|function|func|assert|with)\b)[\w$]+(?: (?:\.|->|::|\? \.) [\w$]+| \[ .* \])*(?: \( .*\)(?: ;)?$| [-+*|]= |(?<= .*) = ))/;

const deleteStatement: Editor = ({ tokens, startsStatement, endsStatement }, { text, dialect }) => {
  // At the top of a file, an assignment is a definition, which even a test that only looks for its name would miss.
  const isAtTop = !/[ \t]/.test(text[(tokens[0]?.start ?? 0) - 1] ?? '');
  if (isAtTop && tokens.some((token) => token.text === '=' && !token.depth)) return [];
  const isWhole = startsStatement && endsStatement && !/^[,:{]$/.test(tokens.at(-1)?.text ?? '');
  return isWhole && DELETABLE.test(spaced(tokens)) ? over('statement', tokens, dialect === 'python' ? 'pass' : '') : [];
};

const changeLiteral: Editor = ({ tokens }, { dialect }) =>
  tokens.flatMap((token, at): Edit[] => {
    if (/^(?:0|[1-9]\d{0,8})(?:\.\d+)?$/.test(token.text) && tokens[at - 1]?.text !== '.')
      return over(
        'number',
        [token],
        token.text.replace(/\d+/, (whole) => `${Number(whole) + 1}`),
      );
    const opening = token.kind === 'string' && /^\w*#*(?:"""|'''|["'`/])\^?/.exec(token.text)?.[0];
    const isCharacter = token.text.startsWith("'") && ['go', 'rust', 'c'].includes(dialect) && token.text.length <= 4;
    if (!opening || isCharacter || /(?:require|import) \($/.test(spaced(tokens.slice(0, at).slice(-2)))) return [];
    const start = token.start + opening.length;
    return [{ kind: 'string', start, end: start, text: 'XX' }];
  });

const EDITORS = [negateCondition, returnNothing, swapOperator, deleteStatement, changeLiteral];

/** Every small edit that would change what this line does. */
export const editsOf: Editor = (line, source) =>
  EDITORS.flatMap((editor) => editor(line, source)).filter(
    ({ start, end }) => !source.text.slice(start, end).includes('\n'),
  );
