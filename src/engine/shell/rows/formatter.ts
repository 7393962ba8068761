import { isFolder, type Row } from '../call.ts';
import { EVERY_FOLDER, EVERY_NAME, markedGlob } from '../marks.ts';
import { readOptions } from '../options.ts';
import { emit, locate, type Scope } from '../scope.ts';

export interface Formatter {
  /** The files that it changes when given a folder. */
  only: RegExp;
  /** The options that make it write. Without this, it writes unless an `unless` option is given. */
  when?: string;
  unless?: string;
  valued?: string;
  /** The options with which it makes an edit of the caller's choosing. */
  edits?: string;
  /** Whether it takes the current folder when no file is named; the others then read their input. */
  defaultsHere?: boolean;
  /** Whether its operands name no files, so that it always takes the current folder. */
  alwaysHere?: boolean;
}

const patternFor = (path: string, scope: Scope): string =>
  locate(isFolder(path, scope) ? `${path}/${EVERY_FOLDER}/${EVERY_NAME}` : markedGlob(path), scope);

export const formatsHere = (scope: Scope, only: RegExp): void =>
  emit(scope, { kind: 'format', paths: [patternFor('./', scope)], only });

export const formatter =
  ({ only, when, unless = '', valued = '', edits, defaultsHere, alwaysHere }: Formatter): Row =>
  ({ args, scope }) => {
    const options = readOptions(
      args.filter((arg) => !alwaysHere || arg !== '--'),
      `config ${valued}`,
    );
    if ((when && !options.has(when)) || options.has(`help version ${unless}`)) return;
    if (alwaysHere || (defaultsHere && options.operands.length === 0)) return formatsHere(scope, only);
    const paths = options.operands
      .filter((word) => word !== '-' && !word.startsWith('!'))
      .map((target) => patternFor(target.replace(/\/\.\.\.$/, '/'), scope));
    if (edits && options.has(edits)) for (const path of paths) emit(scope, { kind: 'write', path, only });
    else if (paths.length > 0) emit(scope, { kind: 'format', paths, only });
  };
