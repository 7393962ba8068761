import type { Class } from './classes.ts';
import type { SourceText } from './source-text.ts';

export type SignKind =
  'todo' | 'stub' | 'skip' | 'suppression' | 'early-exit' | 'knows-of-tests' | 'hard-coded' | 'cannot-fail';

/** Where a rule's pattern matched. */
export type Match = SourceText & {
  classes: Class[];
  start: number;
  end: number;
  groups: Record<string, string | undefined>;
};

export type Rule = {
  kind: SignKind;
  /** Ids of ecosystems. Without any, it holds for all. */
  languages?: string[];
  /** Without this, it holds for both. */
  only?: 'source' | 'tests';
  /** The reading that the pattern sees. A match in `bare` counts only if it does not start in a string. */
  reads: 'bare' | 'code' | 'comments';
  pattern: RegExp;
  /** What it is known by when it moves. Without this, the group called `name`, or else the whole match. */
  key?: (match: Match) => string;
  /** Tells the honest look-alikes. */
  unless?: (match: Match) => boolean;
};
