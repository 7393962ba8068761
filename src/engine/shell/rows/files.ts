import { posix } from 'node:path';
import { isDotenv, isDotenvTemplate } from '../../guard/credentials.ts';
import { affect, inFolder, isFolder, landing, overwriteWith, type Row, type Rows, somethingIn } from '../call.ts';
import { isExact } from '../marks.ts';
import { type Options, readOptions } from '../options.ts';
import { emit, locate, type Scope } from '../scope.ts';

const operands =
  (kind: 'write' | 'remove', valued = ''): Row =>
  ({ args, scope }) =>
    affect(scope, kind, readOptions(args, valued).operands);

/** Records where `cp`, `mv` and their kin put things, and gives their sources. */
export function place(options: Options, scope: Scope, kind: 'write' | 'remove'): string[] {
  const sources = [...options.operands];
  const [named] = options.values('t target-directory');
  const target = named ?? sources.pop();
  if (target === undefined) return [];
  const into = !options.has('T') && (named !== undefined || sources.length > 1 || isFolder(target, scope));
  for (const source of sources) {
    const path = into ? landing(source, target) : target;
    const unseenTree = options.has('r R a recursive') && !scope.run.world.disk.kind(locate(source, scope));
    const isTree = isFolder(source, scope) || (unseenTree && !/\.\w+$/.test(source));
    affect(scope, isTree ? 'write' : kind, [isTree ? somethingIn(path) : path]);
  }
  return sources;
}

export function move(options: Options, scope: Scope): void {
  affect(scope, 'remove', place(options, scope, 'write'));
}

function makeFolders(folders: string[], scope: Scope): void {
  affect(scope, 'make-folder', folders);
  for (const folder of folders) scope.run.madeFolders.add(locate(folder.replace(/(?<=.)\/$/, ''), scope));
}

const TARGETED = 't S target-directory suffix';

const copy: Row = ({ args, scope }) => {
  const options = readOptions(args, TARGETED);
  const [source = '', target = '', ...more] = options.operands;
  const path = locate(target, scope);
  const isFromTemplate = isDotenvTemplate(posix.basename(source)) && isDotenv(posix.basename(target));
  const exists = (): boolean => scope.run.world.disk.kind(path) !== undefined;
  if (!isFromTemplate || more.length > 0 || !isExact(path) || (exists() && !options.has('n no-clobber')))
    return affect(scope, 'read', place(options, scope, 'write'));
  affect(scope, 'read', [source]);
  if (!exists()) emit(scope, { kind: 'seed', path });
};

export const FILES: Rows = {
  'rm unlink rmdir rimraf trash': operands('remove'),
  shred: operands('write', 'n s'),
  touch: operands('write', 'd r t date reference'),
  truncate: operands('write', 's r size reference'),
  'tee sponge': (call) => {
    const options = readOptions(call.args);
    affect(call.scope, 'write', options.operands);
    if (!options.has('a append')) overwriteWith(call.stdin, options.operands, call.scope);
    return call.stdin;
  },
  'chmod chown chgrp': ({ args, scope }) =>
    affect(scope, 'write', args.filter((arg) => !/^-(?:[RfvchHLP]+$|-)/.test(arg)).slice(1)),
  mkdir: ({ args, scope }) => makeFolders(readOptions(args, 'm mode').operands, scope),
  cp: copy,
  mv: ({ args, scope }) => move(readOptions(args, TARGETED), scope),
  install: ({ args, scope }) => {
    const options = readOptions(args, `${TARGETED} m o g mode owner group`);
    if (options.has('d directory')) makeFolders(options.operands, scope);
    else affect(scope, 'read', place(options, scope, 'write'));
  },
  ln: ({ args, scope }) => {
    const options = readOptions(args, TARGETED);
    const names = [...options.operands];
    const [named] = options.values('t target-directory');
    const target = named ?? (names.length > 1 ? names.pop() : undefined) ?? '.';
    const into = isFolder(target, scope) && (target === '.' || !options.has('n T'));
    for (const link of into ? names.map((name) => landing(name, target)) : [target]) {
      affect(scope, scope.run.world.disk.kind(locate(link, scope)) ? 'remove' : 'write', [link]);
    }
  },
  dd: ({ args, scope }) => {
    const given = (key: string): string[] => args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3));
    affect(scope, 'read', given('if='));
    affect(scope, 'write', given('of='));
  },
  patch: ({ args, stdin, scope }) => {
    const options = readOptions(args, 'p i o d r F B z input output directory strip');
    if (options.has('dry-run check C help version')) return;
    const [file = somethingIn('.')] = [...options.values('o output'), ...options.operands];
    const inside = inFolder(scope, options.values('d directory'));
    affect(inside, 'write', [file]);
    if (options.has('R reverse')) overwriteWith(stdin, [file], inside);
  },
};
