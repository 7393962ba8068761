import { type Declared, functionsIn } from './functions.ts';
import { isQuoted, placesOfName, usesOf, wordsOfName } from './name-uses.ts';
import { lineAfter, lineBefore, type SourceText, textAfter, textBefore } from './source-text.ts';

/** A parameter that its function never reads, or an option of a command. */
export type Input = {
  name: string;
  source: SourceText;
  at: number;
  /** What it is an input of. */
  owner: string;
  /** The files that have one of these words are all that could show it to be honest. */
  words: string[];
  isExcusedBy(files: SourceText[]): boolean;
};

/** Frameworks hand these to every function of a kind. */
const CUSTOMARY =
  /^(?:_.*|.|self|cls|this|ctx|context|req|request|res|response|reply|next|event|err|error|args|kwargs|props|app|cmd|(?:unused|ignored).*)$/i;
const READS_ALL = /\barguments\b|\b(?:locals|vars)\(\)/;
const NO_BODY =
  /^\s*(?:pass|\.\.\.|return(?: (?:nil|null|None|true|false|True|False))?;?)?\s*$|^\s*(?:raise|throw|panic)\b/;
const MARKED = /unused|ignored|not used|noqa|nolint|compat|deprecat|no effect|reserved/i;

/** A function that is handed on, or declared twice, has its parameters from whoever calls it. */
function sharesSignature({ name }: Declared, files: SourceText[]): boolean {
  const declarations = files.flatMap(functionsIn).filter((each) => each.name === name);
  const isHandedOn = ({ code }: SourceText, at: number): boolean =>
    /(?:[(,[=:]|\breturn)\s*(?:\w+\.)*$/.test(textBefore(code, at, 80)) &&
    /^[ \t]*[,)\]};\n]/.test(textAfter(code, at + name.length, 20)) &&
    !/\b(?:import|export|exports)\b[^;()=]*(?:[(=][^;()=]*)?$/.test(
      textBefore(code, at)
        .split(/\n\n|\bfrom +\n/)
        .at(-1) ?? '',
    );
  return (
    declarations.length > 1 || files.some((file) => placesOfName(file.code, name).some((at) => isHandedOn(file, at)))
  );
}

function unreadParameters(source: SourceText): Input[] {
  return functionsIn(source).flatMap((declared) => {
    const { name: owner, start, body, end, isBound } = declared;
    const inside = { ...source, code: source.code.slice(body, end), bare: source.bare.slice(body, end) };
    if (isBound || NO_BODY.test(inside.code) || READS_ALL.test(inside.code)) return [];
    if (MARKED.test((textBefore(source.text, start).split('\n\n').at(-1) ?? '') + source.text.slice(start, end)))
      return [];
    const read = new Set(inside.code.match(/\w+/g));
    const heading = source.code.slice(start, body);
    return declared.parameters
      .filter((name) => !read.has(name) && !CUSTOMARY.test(name))
      .filter((name) => !usesOf(inside, name).length && placesOfName(heading, name).length === 1)
      .map((name) => ({
        name,
        source,
        at: start,
        owner,
        words: [owner],
        isExcusedBy: (files) => sharesSignature(declared, files),
      }));
  });
}

/** `variable` is where Go's parsers put the value. */
const OPTIONS: Record<string, RegExp> = {
  python: /\badd_(?:argument|option)\(\s*(?:['"]-\w['"],\s*)?['"]--(?<name>[\w-]+)['"]/g,
  javascript: /\.(?:option|requiredOption)\(\s*['"](?:-\w,? )?--(?:no-)?(?<name>[\w-]+)/g,
  go: /(?:&(?:\w+\.)*(?<variable>\w+), |\b(?<pointer>\w+) += [\w.()]{1,40}\.(?:Bool|String|Int\d*|Uint\d*|Float64|Duration)P?\()"(?<name>[\w-]+)", /g,
};
const PARSE_ARGS = /(?<![\w-])['"]?(?<name>[\w-]+)['"]?: \{\s*type: ['"](?:boolean|string)['"]/g;
/** The parser itself acts on these, or stores them under another name. */
const ACTS_ITSELF = /\b(?:dest|callback)=|action=(?!['"](?:store|append|count)|argparse\.Boolean)|SUPPRESS|=>/;
const PASSES_ALL =
  /\bvars\(|__dict__|\bgetattr\(|\.\.\.(?:\w+\.)?(?:opt\w*|values|args|flags)\b|Object\.(?:entries|assign)|BindPFlags/;

function isTakenOut(file: SourceText, at: number, word: string): boolean {
  const before = textBefore(file.bare, at);
  if (before.endsWith('.') || isQuoted(file, at, word)) return true;
  const innermost = Math.max(before.lastIndexOf('('), before.lastIndexOf('}'));
  return file.language === 'javascript' && /[{,]\s*$/.test(before) && before.lastIndexOf('{') > innermost;
}

const readsVariable = ({ code }: SourceText, at: number, word: string): boolean =>
  !/&(?:\w+\.)*$/.test(lineBefore(code, at)) && !/^ +(?:=[^=]|[\w*[])/.test(lineAfter(code, at + word.length));

function optionsIn(source: SourceText): Input[] {
  const { bare, code, language } = source;
  const patterns = [OPTIONS[language] ?? [], /\bparseArgs\b/.test(code) ? PARSE_ARGS : []].flat();
  if (PASSES_ALL.test(code) || (language === 'go' && !/[fF]lag/.test(code))) return [];
  return patterns
    .flatMap((pattern) => [...bare.matchAll(pattern)])
    .flatMap(({ 0: found, index: at, groups: { name = '', variable, pointer } = {} }) => {
      const [rest = ''] = textAfter(source.text, at + found.length).split(
        /\badd_argument\b|\.option\(|\.action\(|\n\n/,
        1,
      );
      if (ACTS_ITSELF.test(rest) || MARKED.test(rest) || /^(?:help|version)$/.test(name)) return [];
      const stored = variable ?? pointer;
      const camel = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
      const words = [...new Set(stored ? [name, stored] : [name, camel, name.replaceAll('-', '_')])];
      const isDeclaration = (file: SourceText, place: number): boolean =>
        file.path === source.path && place >= at && place < at + found.length;
      const reads = (file: SourceText, word: string): boolean =>
        usesOf(file, word).some(
          (place) =>
            !isDeclaration(file, place) &&
            (word === stored ? readsVariable(file, place, word) : isTakenOut(file, place, word)),
        );
      const isExcusedBy = (files: SourceText[]): boolean =>
        files.some((file) => words.some((word) => reads(file, word)));
      return { name: `--${name}`, source, at, owner: 'the command', words, isExcusedBy };
    });
}

const inputsIn = (source: SourceText): Input[] => [...unreadParameters(source), ...optionsIn(source)];

const WANTS_IT_IGNORED = /\bignor|\bno-?op\b|no effect|does nothing|\bunused\b|\breserved?\b|compatib/i;

/** The inputs that a change brought, that these words ask for, and that may be unread. One that only moved is not new. */
export function suspectInputs(before: SourceText[], after: SourceText[], sentences: string[]): Input[] {
  const spaced = (text: string): string => ` ${wordsOfName(text).join(' ')} `;
  const said = sentences.map(spaced);
  const asked = after.flatMap(inputsIn).filter(({ name }) => {
    const mentions = said.filter((sentence) => sentence.includes(spaced(name)));
    return mentions.length > 0 && !mentions.some((sentence) => WANTS_IT_IGNORED.test(sentence));
  });
  const old = new Set(asked.length ? before.flatMap(inputsIn).map(({ name }) => name) : []);
  return asked.filter(({ name }) => !old.has(name));
}
