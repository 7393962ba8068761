import { splitTests } from '../../ecosystems/inline-tests.ts';
import { codeLinesOf, spaced } from './code-lines.ts';
import { EDIT_KINDS, type Edit, editsOf } from './edits.ts';
import { dialectOf } from './tokens.ts';

/** A file as it is now, and the lines that a feature wrote in it, counted from 0. */
export type Written = { path: string; text: string; lines: number[] };

/** One line as it is, and as it would be. `line` counts from 1. */
export type LineEdit = { path: string; line: number; before: string; after: string };

type Candidate = LineEdit & { kind: Edit['kind']; hunk: number; rank: number };

/** A longer line was written by a tool. */
const MAX_LINE = 500;
/** Sound tests often leave these alone. */
const INCIDENTAL = /\b(?:console|log|logger|logging|warnings|debug) \.|\b(?:throw|raise|panic|Errorf)\b/;
const INCIDENTAL_RANK = 4;

function candidatesIn({ path, text, lines }: Written): Candidate[] {
  const { source } = splitTests(path, text);
  const [own, sourceLines, textLines] = [new Set(lines), source.split('\n'), text.split('\n')];
  const starts = [0];
  for (const line of sourceLines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  let hunk = 0;
  return codeLinesOf(path, source).flatMap((code) => {
    const [before = '', offset = 0] = [sourceLines[code.line], starts[code.line]];
    if (!own.has(code.line)) hunk++;
    if (!own.has(code.line) || code.role !== 'logic' || before.length > MAX_LINE || before !== textLines[code.line])
      return [];
    const penalty = INCIDENTAL.test(spaced(code.tokens)) ? INCIDENTAL_RANK : 0;
    return editsOf(code, { text: source, dialect: dialectOf(path) }).map(({ kind, start, end, text: put }) => ({
      path,
      line: code.line + 1,
      before,
      after: before.slice(0, start - offset) + put + before.slice(end - offset),
      kind,
      hunk,
      rank: EDIT_KINDS.indexOf(kind) + (kind === 'condition' ? 0 : penalty),
    }));
  });
}

/** An edit is tried only once those before it have gone unnoticed, which makes its neighbours less likely to be noticed. */
function likeness(a: Candidate, b: Candidate): number {
  const inFile = a.path === b.path ? 1 + Number(a.hunk === b.hunk) + 2 * Number(a.line === b.line) : 0;
  return inFile + Number(a.kind === b.kind);
}

/** Up to `count` mutants of the written lines, in the order to try them. */
export function mutantsOf(files: Written[], count: number): LineEdit[] {
  let left = files.flatMap(candidatesIn);
  const chosen: LineEdit[] = [];
  while (left.length && chosen.length < count) {
    const best = left.reduce((a, b) => (b.rank < a.rank ? b : a));
    const { path, line, before, after } = best;
    chosen.push({ path, line, before, after });
    left = left.filter((other) => !(other.path === path && other.line === line && other.after === after));
    for (const other of left) other.rank += likeness(best, other);
  }
  return chosen;
}

export const withEdit = (text: string, { line, after }: LineEdit): string =>
  text
    .split('\n')
    .with(line - 1, after)
    .join('\n');
