import { findNodeAtLocation, getNodeValue, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { type Parsed, quoted, refused } from './parsed.ts';
import { checkValue, type Path, type Place, pathText } from './problems.ts';

export const MAX_DOCUMENT_CHARS = 4_000_000;
const MAX_NESTING = 64;
const LENIENT = { allowTrailingComma: true };

export type Document = { value: unknown; place: Place };

/** JSON as people save it: with a byte-order mark, CRLF, comments or trailing commas. */
export function parseDocument<T>(text: string, schema: z.ZodMiniType<T>): Parsed<T> {
  const document = openDocument(text);
  return document.ok ? checkValue(document.value.value, schema, document.value.place) : document;
}

/** For a reader that picks its schema by content, or finds faults of its own and must say where they are. */
export function openDocument(written: string): Parsed<Document> {
  if (written.length > MAX_DOCUMENT_CHARS) {
    return refused([`The text is longer than the limit of ${MAX_DOCUMENT_CHARS} characters. Shorten it.`]);
  }
  const text = written.replace(/^\uFEFF/, '');
  const fault = firstFault(text);
  if (fault !== undefined) return refused([fault]);
  const tree = parseTree(text, [], LENIENT);
  if (!tree) return refused(['line 1: there is no JSON here. Write an object in { }.']);
  const place: Place = (path) => `line ${lineOf(text, tree, path)}, ${pathText(path)}`;
  return { ok: true, value: { value: getNodeValue(tree), place } };
}

/** A key that is missing has no line of its own, so it gets that of the nearest thing around it. */
function lineOf(text: string, tree: Node, path: Path): number {
  let node = tree;
  for (const step of path) {
    const child = findNodeAtLocation(node, [typeof step === 'number' ? step : String(step)]);
    if (!child) break;
    node = child;
  }
  const { offset } = node.parent?.type === 'property' ? node.parent : node;
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

const STRAY = 'this is not JSON. Put keys and text in straight double quotes ("), and write numbers in digits.';
const SYNTAX: Record<string, string> = {
  PropertyNameExpected: 'a key is missing. Write one in double quotes, or remove the extra comma.',
  ValueExpected: 'a value is missing. Write one, or remove the extra comma.',
  ColonExpected: 'a colon is missing. Put one after the key.',
  CommaExpected: 'a comma or a closing bracket is missing before this. Add it.',
  CloseBraceExpected: 'an object is not closed. Add the missing }.',
  CloseBracketExpected: 'a list is not closed. Add the missing ].',
  EndOfFileExpected: 'there is more after the end of the JSON. Remove it, or the bracket that closes too early.',
  UnexpectedEndOfComment: 'a comment is not closed. Add the missing */.',
  UnexpectedEndOfString: 'text is not closed on its line. Add the missing ", and write a line break as \\n.',
  UnexpectedEndOfNumber: 'a number is cut short. Finish it.',
  InvalidUnicode: 'a \\u needs four hex digits. Write a backslash as \\\\.',
  InvalidEscapeCharacter: 'a backslash stands alone. Write it as \\\\, or use / in a path.',
  InvalidCharacter: 'text holds a tab or another control character. Write a tab as \\t.',
};

function syntaxMend(code: string, token: string): string {
  if (/^\s/.test(token)) return `${quoted(token.charAt(0))} is not a plain space. Type it again as one.`;
  if (token.startsWith('```')) return 'this is a Markdown fence. Remove the ``` lines around the JSON.';
  if (token.startsWith('#')) return 'a comment starts with //, not with #.';
  return SYNTAX[code] ?? STRAY;
}

class Halt extends Error {}

/** Stops at the first fault: what follows a syntax error is noise, and the parser recurses on nesting. */
function firstFault(text: string): string | undefined {
  const open: Map<string, number>[] = [];
  const halt = (line: number, column: number, message: string): never => {
    throw new Halt(`line ${line + 1}, column ${column + 1}: ${message}`);
  };
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Map()) > MAX_NESTING) halt(line, column, `nested more than ${MAX_NESTING} deep. Flatten it.`);
  };
  const leave = (): void => void open.pop();
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty(key, _offset, _length, line, column) {
          if (key === '__proto__') halt(line, column, '"__proto__" cannot be a key. Rename it.');
          const first = open.at(-1)?.get(key);
          if (first !== undefined) halt(line, column, `the key ${quoted(key)} is also on line ${first}. Keep one.`);
          open.at(-1)?.set(key, line + 1);
        },
        onError: (code, offset, length, line, column) =>
          halt(line, column, syntaxMend(printParseErrorCode(code), text.slice(offset, offset + length))),
      },
      { ...LENIENT, allowEmptyContent: true },
    );
    return undefined;
  } catch (error) {
    if (error instanceof Halt) return error.message;
    throw error;
  }
}
