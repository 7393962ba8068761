import { posix } from 'node:path';
import type { Reach, Taking } from './effects.ts';
import { HISTORY, isExact, loosened, UNKNOWN } from './marks.ts';
import { emit, locate, type Scope } from './scope.ts';

/** One program about to run, with its arguments expanded. */
export interface Call {
  args: string[];
  stdin: string;
  scope: Scope;
  /** Runs another program in its place, and gives what that prints. */
  start(argv: string[], scope?: Scope, stdin?: string): string;
}

/** Records a program's effects, and gives what it prints if that is known. */
// biome-ignore lint/suspicious/noConfusingVoidType: most rows print nothing known, and so return nothing
export type Row = (call: Call) => string | void;

/** Rows by program name. A key may list several names, with spaces between. */
export type Rows = Record<string, Row>;

export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(Object.entries(table).flatMap(([names, row]) => names.split(' ').map((name) => [name, row])));
}

type PathKind = 'read' | 'write' | 'remove' | 'make-folder' | 'discard' | 'load';
const STREAMS =
  /^(?:-?$|\/dev\/(?:null|zero|tty|std(?:in|out|err)|u?random)$|\/dev\/(?:fd|tcp|udp)\/|\/proc\/self\/fd\/)/;

export function affect(scope: Scope, kind: PathKind, paths: string[]): void {
  for (const path of paths) if (!STREAMS.test(path)) emit(scope, { kind, path: locate(path, scope) });
}

export function take(scope: Scope, act: Taking, reach: Reach, paths: string[], except: string[] = []): void {
  const located = (list: string[]): string[] => list.map((path) => locate(path, scope));
  emit(scope, { kind: 'take', act, reach, paths: located(paths), except: located(except) });
}

/** Writing an old version over a file restores it, as `git checkout` would. */
export function overwriteWith(text: string, paths: string[], scope: Scope): void {
  const files = paths.filter((path) => !STREAMS.test(path));
  if (text.includes(HISTORY) && files.length > 0) take(scope, 'drop', 'untracked', files);
}

export function isFolder(path: string, scope: Scope): boolean {
  const located = locate(path, scope);
  if (path.endsWith('/') || scope.run.madeFolders.has(located)) return true;
  return isExact(located) && scope.run.world.disk.kind(located) === 'folder';
}

/** Some files in a folder, which the command's text doesn't name. */
export const somethingIn = (folder: string): string => `${folder.replace(/\/$/, '')}/${UNKNOWN}`;

/** Where a file lands when it is copied or moved into a folder. */
export const landing = (source: string, folder: string): string =>
  `${folder.replace(/\/$/, '')}/${loosened(posix.basename(source))}`;

export function inFolder(scope: Scope, folders: string[]): Scope {
  const moved = { ...scope };
  for (const folder of folders) moved.cwd = locate(folder, moved);
  return moved;
}

export const lines = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean);
export const printed = (items: string[]): string => items.map((item) => `${item}\n`).join('');
