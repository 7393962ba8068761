import { classBefore, classesIn } from './classes.ts';
import { type SourceText, textAfter, textBefore } from './source-text.ts';

/** A named function with a body. `isBound` says that a base class, an interface or a framework may set its parameters. */
export type Declared = {
  name: string;
  parameters: string[];
  start: number;
  body: number;
  end: number;
  isBound: boolean;
};

/** Each ends at the bracket that opens the parameters. */
const HEADINGS: Record<string, RegExp> = {
  go: /^func (?<member>\([^()\n]*\) )?(?<name>\w+)(?:\[[^\]\n]*\])?\(/gm,
  python: /^(?<member>(?: {4}|\t))?(?:async )?def (?<name>\w+)\(/gm,
  javascript:
    /^(?:(?:export )?(?:default )?(?:async )?function\*? |(?:export )?const (?=\w+ = )|(?<member> {2}| {4}|\t)(?:(?:static|async|public|private) ){0,3}(?!(?:if|for|while|switch|catch|function)\b))(?<name>\w+)(?: = (?:async )?)?(?:<[^()\n]{0,80}>)? ?\(/gm,
};
const OPENS_BODY: Record<string, RegExp> = {
  go: /^[^\n]*?(?<!interface|struct)\{/,
  python: /^[^\n:]*:/,
  javascript: /^(?::[^\n{}=;]+)? ?(?:=> ?\{?|\{)/,
};

/** Where each bracket is closed. */
function closings(code: string): Map<number, number> {
  const [closed, open] = [new Map<number, number>(), [] as number[]];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g))
    if ('([{'.includes(bracket)) open.push(index);
    else closed.set(open.pop() ?? -1, index);
  return closed;
}

/** The names between a bracket and its closing one, with those that an object is taken apart into. */
function parametersAt(source: SourceText, closed: Map<number, number>, opened: number): string[] {
  const { code, language } = source;
  const end = closed.get(opened) ?? opened;
  const starts = [opened + 1];
  for (let at = opened + 1; at < end; at = (closed.get(at) ?? at) + 1) if (code[at] === ',') starts.push(at + 1);
  const isPattern = code[opened] === '{';
  const named = language === 'go' ? /^(\w+)(?: +[^\s,)]|,)/ : isPattern ? /^(\w+)\s*[=,}]/ : /^(\w+)\s*[?:=,)]/;
  return starts.flatMap((start) => {
    const first = start + Math.max(0, textAfter(code, start).search(/\S/));
    if (code[first] === '{' && !isPattern) return parametersAt(source, closed, first);
    return named.exec(textAfter(code, first))?.[1] ?? [];
  });
}

/** A body without braces ends at the next line that is no further in than its heading. */
function endOfIndented(code: string, from: number, indent: number): number {
  const outer = new RegExp(String.raw`\n[ \t]{0,${indent}}[^\s)\]}]`, 'g');
  outer.lastIndex = from;
  return outer.exec(code)?.index ?? code.length;
}

const DECORATOR = /^[ \t]*@(?!click\.|staticmethod|classmethod|[\w.]*(?:command|option|argument)\b)/m;

/** The outermost functions and the methods of a JavaScript, Python or Go file. */
export function functionsIn(source: SourceText): Declared[] {
  const { code, language } = source;
  const [heading, opensBody] = [HEADINGS[language], OPENS_BODY[language]];
  if (!heading || !opensBody) return [];
  const [closed, classes] = [closings(code), classesIn(source)];
  let done = 0;
  return [...code.matchAll(heading)].flatMap(({ 0: found, index: start, groups: { name = '', member } = {} }) => {
    const opened = start + found.length - 1;
    const after = (closed.get(opened) ?? code.length) + 1;
    const opening = opensBody.exec(textAfter(code, after))?.[0];
    if (!opening || start < done) return [];
    const body = after + opening.length;
    done = closed.get(opening.endsWith('{') ? body - 1 : -2) ?? endOfIndented(code, body, member?.length ?? 0);
    const owner = classBefore(classes, start);
    const isDecorated = DECORATOR.test(textBefore(code, start).split('\n\n').at(-1) ?? '');
    const isBound =
      isDecorated ||
      (!!member && (!owner || owner.isBase || owner.isDerived || (name.startsWith('__') && name !== '__init__')));
    return { name, parameters: parametersAt(source, closed, opened), start, body, end: done, isBound };
  });
}
