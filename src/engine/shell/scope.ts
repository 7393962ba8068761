import type { Effect } from './effects.ts';
import { MAX_NESTING, MAX_PATHS, MAX_STEPS, PastLimit } from './limits.ts';
import { DOWNLOAD, HISTORY, isVague, UNKNOWN } from './marks.ts';
import type { Folders } from './matching.ts';
import { absolute } from './spelling.ts';
import type { SyntaxNode } from './syntax.ts';

export interface World {
  home: string;
  temp: string;
  disk: Folders;
  /** Reads a `package.json`. Without it, no script or task is taken for a formatter. */
  manifest?: (path: string) => string | undefined;
}

/** What one analysis shares among all its subshells. */
export interface Run {
  world: World;
  effects: Map<string, Effect>;
  madeFolders: Set<string>;
  functions: Map<string, SyntaxNode>;
  steps: number;
  depth: number;
  /** Follows a piece of syntax and gives what it prints. Handed in, since words and commands contain each other. */
  follow(node: SyntaxNode, scope: Scope, stdin: string): string;
}

/** One shell's state. A variable holds a list, to serve arrays and `$@` too; one that isn't here is unknown. */
export interface Scope {
  run: Run;
  cwd: string;
  variables: Map<string, string[]>;
}

export function spend({ run }: Scope, steps: number): void {
  run.steps += steps;
  if (run.steps > MAX_STEPS) throw new PastLimit('steps');
}

export function nested<T>(scope: Scope, work: () => T): T {
  if (++scope.run.depth > MAX_NESTING) throw new PastLimit('nesting');
  const result = work();
  scope.run.depth--;
  return result;
}

export function subshell(scope: Scope): Scope {
  spend(scope, scope.variables.size / 10);
  return { ...scope, variables: new Map(scope.variables) };
}

/** After paths of which only one is taken, whatever they disagree on is unknown. */
export function join(scope: Scope, branches: Scope[]): void {
  const [first = scope] = branches;
  scope.cwd = branches.every(({ cwd }) => cwd === first.cwd) ? first.cwd : UNKNOWN;
  const agreed = [...first.variables].filter(([name, value]) => branches.every((b) => b.variables.get(name) === value));
  scope.variables = new Map(agreed);
}

export function emit({ run }: Scope, effect: Effect): void {
  run.effects.set(Object.values(effect).join('\0'), effect);
  if (run.effects.size > MAX_PATHS) throw new PastLimit('paths');
}

export const couldBeAnywhere = (path: string): boolean => isVague(path.charAt(0));

export function locate(path: string, scope: Scope): string {
  spend(scope, scope.cwd.length / 100);
  return couldBeAnywhere(path) ? path : absolute(path, scope.cwd);
}

/** The unknown output of a program that was fed this input. */
export const derivedFrom = (input: string): string =>
  [DOWNLOAD, HISTORY].find((mark) => input.includes(mark)) ?? UNKNOWN;
