import { posix } from 'node:path';
import { lines, printed, type Row, type Rows } from '../call.ts';
import { isExact, loosened, oneOf, UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import { couldBeAnywhere, locate, type Scope } from '../scope.ts';
import { lookUp } from '../variables.ts';

function moveTo(folder: string, scope: Scope): string {
  const target = locate(loosened(folder), scope);
  scope.variables.set('OLDPWD', [scope.cwd]);
  scope.cwd = couldBeAnywhere(target) ? UNKNOWN : posix.normalize(target);
  return '';
}

const forget: Row = ({ args, scope }) => {
  for (const name of args) scope.variables.delete(name);
};

export const BUILTINS: Rows = {
  cd: ({ args, scope }) => {
    const [folder = lookUp('HOME', scope).join()] = readOptions(args).operands;
    return moveTo(folder === '-' ? lookUp('OLDPWD', scope).join() : folder, scope);
  },
  pushd: ({ args, scope }) => {
    scope.variables.set('DIRSTACK', [scope.cwd, ...lookUp('DIRSTACK', scope)]);
    moveTo(readOptions(args).operands[0] ?? UNKNOWN, scope);
  },
  popd: ({ scope }) => {
    const [folder = UNKNOWN, ...rest] = lookUp('DIRSTACK', scope);
    scope.variables.set('DIRSTACK', rest);
    moveTo(folder, scope);
  },
  read: ({ args, stdin, scope }) => {
    const options = readOptions(args, 'a d n N p t u');
    for (const name of [...options.operands, ...options.values('a')]) scope.variables.delete(name);
    const [name, ...others] = options.operands;
    const items = lines(stdin);
    if (name && others.length === 0) scope.variables.set(name, [oneOf(items)]);
    return '';
  },
  'unset mapfile readarray getopts': forget,
  'shift set': ({ scope }) => {
    scope.variables.delete('@');
    return '';
  },
  ': true false test [ exit return export local declare readonly sleep wait': () => '',
  pwd: ({ scope }) => printed([scope.cwd]),
  echo: ({ args }) => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    return printed([start < 0 ? '' : args.slice(start).join(' ')]);
  },
  printf: ({ args: [format = '', ...values], scope }) => {
    if (format === '-v') scope.variables.delete(values[0] ?? '');
    if (/^%s(?:\\[n0])?$/.test(format)) return printed(values);
    return /^-v$|%/.test(format) ? UNKNOWN : format.replaceAll('\\n', '\n');
  },
  mktemp: ({ args, scope }) => {
    const options = readOptions(args, 'p suffix');
    const [template] = options.operands;
    const inTemp = template === undefined || options.has('t tmpdir');
    const folder = options.values('p tmpdir')[0] ?? (inTemp ? scope.run.world.temp : undefined);
    const path = folder === undefined ? (template ?? '') : `${folder}/${template ?? 'tmp.XXXXXX'}`;
    if (options.has('d directory')) scope.run.madeFolders.add(locate(path, scope));
    return printed([path + options.values('suffix').join('')]);
  },
  dirname: ({ args: [path = UNKNOWN] }) => (isExact(path) ? posix.dirname(path) : UNKNOWN),
  basename: ({ args: [path = UNKNOWN, suffix] }) =>
    isExact(path) && !path.startsWith('-') ? posix.basename(path, suffix) : UNKNOWN,
  'realpath readlink': ({ args, scope }) => {
    const options = readOptions(args);
    return options.has('relative-to') ? UNKNOWN : printed(options.operands.map((path) => locate(path, scope)));
  },
};
