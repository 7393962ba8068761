import { declarationOf, isMark } from '../yardstick/declared-tests.ts';
import { type Item, isBlock, statementsOf } from '../yardstick/statements.ts';
import type { SourceText } from './source-text.ts';

/** A statement with its decorators, which come first in `items`. `title` and `body` are those of a test. */
export type Piece = { items: Item[]; title: string; body: Item[] };

/** The outermost tests of a file, and the statements beside them, such as fixtures and helpers. */
export type Outline = { tests: Piece[]; others: Piece[]; shadowed: Piece[] };

export function outlineOf({ text, language }: Pick<SourceText, 'text' | 'language'>): Outline {
  const outline: Outline = { tests: [], others: [], shadowed: [] };
  function walk(statements: Item[]): void {
    const named = new Map<string, Piece[]>();
    let marks: Item[] = [];
    for (const statement of statements) {
      if (isMark(statement, language)) {
        marks.push(statement);
        continue;
      }
      const { isTest, title = '', body = [] } = declarationOf(statement, marks) ?? {};
      const piece = { items: [...marks, statement], title, body };
      const [count, others] = [outline.tests.length, outline.others.length];
      if (isTest) outline.tests.push(piece);
      else walk(title ? body : statement.filter(isBlock).flatMap(({ items }) => items));
      if (outline.tests.length === count) outline.others.splice(others, Infinity, piece);
      else if (!isTest) outline.others.push({ ...piece, items: marks });
      // In Python a second test or class of one name replaces the first.
      if (title && language === 'python') {
        for (const test of named.get(title) ?? []) outline.shadowed.push(test);
        named.set(title, outline.tests.slice(count));
      }
      marks = [];
    }
  }
  walk(statementsOf(text, language));
  return outline;
}
