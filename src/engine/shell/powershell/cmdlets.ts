import { posix } from 'node:path';
import { byName, type Call, inFolder, isFolder, lines, printed } from '../call.ts';
import { EVERY_FOLDER, EVERY_NAME, loosened, oneOf, UNKNOWN } from '../marks.ts';
import { derivedFrom, type Scope } from '../scope.ts';
import { lookUp } from '../variables.ts';
import { expandGlob } from '../words.ts';
import type { Parameters } from './parameters.ts';

export type CmdletCall = Omit<Call, 'args'> & Parameters;

/** A cmdlet starts the Unix program that does the same, so that both are judged by one row. */
export interface Cmdlet {
  positions: string[];
  run(call: CmdletCall): string;
}

const cmdlet = (positions: string, run: Cmdlet['run']): Cmdlet => ({ positions: positions.split(' '), run });

/** Drives such as `Env:` and `HKCU:` hold no files. */
const isOnDisk = (path: string): boolean => !/^\w{2,}:/.test(path);

export const slashed = (path: string, scope: Scope): string =>
  path.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => lookUp('HOME', scope).join());

const userOnly = (path: string): string => path.replace(/\*+/g, EVERY_NAME);

export const globbed = (path: string, scope: Scope): string[] => expandGlob(userOnly(slashed(path, scope)), scope);

const files = (paths: string[], scope: Scope): string[] =>
  paths.filter(isOnDisk).flatMap((path) => globbed(path, scope));

/** What `-Path` names, or else what is piped in. */
const items = ({ has, get, stdin, scope }: CmdletCall): string[] =>
  has('path') ? files(get('path'), scope) : lines(stdin);

function children({ has, get, scope }: CmdletCall): string[] {
  const names = get('filter', 'include').map(userOnly);
  const between = has('recurse') ? `${EVERY_FOLDER}/` : '';
  const found = (has('path') ? get('path') : ['.']).filter(isOnDisk).flatMap((given) => {
    const path = userOnly(slashed(given, scope));
    if (isFolder(path, scope))
      return (names.length > 0 ? names : [EVERY_NAME]).map((name) => `${path}/${between}${name}`);
    const leaves = names.length > 0 && posix.basename(path) === EVERY_NAME ? names : [posix.basename(path)];
    return leaves.map((name) => `${posix.dirname(path)}/${name.includes(EVERY_NAME) ? between : ''}${name}`);
  });
  return has('exclude') ? found.map(loosened) : found;
}

const selected = (call: CmdletCall): string[] =>
  ['filter', 'include', 'exclude'].some(call.has) && call.has('path') ? children(call) : items(call);

const onItems = (program: string, positions = 'path'): Cmdlet =>
  cmdlet(positions, (call) => call.start([program, '--', ...selected(call)]));

const writer = (...program: string[]): Cmdlet =>
  cmdlet('path value', ({ get, has, stdin, scope, start }) =>
    start(
      [...program, ...(has('append') ? ['-a'] : []), '--', ...files(get('path'), scope)],
      scope,
      has('value') ? printed(get('value')) : stdin,
    ),
  );

const transfer = (...program: string[]): Cmdlet =>
  cmdlet('path destination', (call) => {
    const target = call.has('destination') ? files(call.get('destination'), call.scope) : ['.'];
    return call.start([...program, '--', ...selected(call), ...target]);
  });

function newItem({ get, has, scope, start }: CmdletCall, type: string): string {
  const folders = has('path') ? files(get('path'), scope) : ['.'];
  const paths = has('name') ? folders.map((folder) => `${folder}/${slashed(get('name').join(), scope)}`) : folders;
  start([/^d/i.test(type) ? 'mkdir' : 'touch', '--', ...paths]);
  return printed(paths);
}

const flagged = (flag: string, values: string[]): string[] => values.flatMap((value) => [flag, value]);

export const CMDLETS = byName<Cmdlet>({
  'get-content gc cat type import-csv ipcsv import-clixml import-powershelldatafile format-hex fhx': onItems('cat'),
  'select-string sls': onItems('cat', 'pattern path'),
  'set-content sc out-file tee-object tee export-csv epcsv export-clixml start-transcript': writer('tee'),
  'add-content ac': writer('tee', '-a'),
  'clear-content clc': onItems('touch'),
  'remove-item ri rm rmdir rd del erase': onItems('rm'),
  'copy-item cpi cp copy': transfer('cp', '-r'),
  'move-item mi mv move': transfer('mv'),
  'rename-item rni ren': cmdlet('path newname', (call) =>
    items(call)
      .map((path) =>
        call.start(['mv', '--', path, `${posix.dirname(path)}/${posix.basename(call.get('newname')[0] ?? UNKNOWN)}`]),
      )
      .join(''),
  ),
  'new-item ni': cmdlet('path', (call) => newItem(call, call.get('itemtype').join())),
  'mkdir md': cmdlet('path', (call) => newItem(call, 'directory')),
  'new-temporaryfile': cmdlet('', ({ start }) => start(['mktemp'])),
  'expand-archive': cmdlet('path destinationpath', ({ get, scope, start }) =>
    start(['unzip', ...flagged('-d', files(get('destinationpath'), scope))]),
  ),
  'compress-archive': cmdlet('path destinationpath', (call) =>
    call.start(['zip', ...files(call.get('destinationpath'), call.scope), ...items(call)]),
  ),
  'invoke-webrequest iwr invoke-restmethod irm': cmdlet('uri', ({ get, has, scope, start }) =>
    start([
      'curl',
      ...flagged('-X', has('method') ? get('method') : ['GET']),
      ...flagged('-o', files(get('outfile'), scope)),
      ...flagged('-T', files(get('infile'), scope)),
      ...get('uri'),
    ]),
  ),

  'set-location sl cd chdir': cmdlet('path', ({ get, scope, start }) => start(['cd', ...files(get('path'), scope)])),
  'push-location pushd': cmdlet('path', ({ get, scope, start }) => start(['pushd', ...files(get('path'), scope)])),
  'pop-location': cmdlet('', ({ start }) => start(['popd'])),
  'get-location gl': cmdlet('', ({ start }) => start(['pwd'])),
  'get-childitem gci ls dir': cmdlet('path filter', (call) => printed(children(call))),
  'get-item gi resolve-path rvpa convert-path': cmdlet('path', (call) => printed(items(call))),
  'join-path': cmdlet('path childpath', ({ get }) => printed([[...get('path'), ...get('childpath')].join('/')])),
  'write-output write echo': cmdlet('inputobject', ({ get }) => printed(get('inputobject'))),
  'where-object where ? select-object select sort-object': cmdlet('', ({ stdin }) => oneOf(lines(stdin))),
  'out-string': cmdlet('', ({ stdin }) => derivedFrom(stdin)),

  'invoke-expression iex': cmdlet('command', ({ get, has, stdin, start }) =>
    start(['pwsh', '-Command', has('command') ? get('command').join(' ') : stdin]),
  ),
  'start-process saps start': cmdlet('path argumentlist', ({ get, scope, start }) => {
    if (/^runas$/i.test(get('verb').join())) return start(['sudo']);
    start(['tee', '--', ...files([...get('redirectstandardoutput'), ...get('redirectstandarderror')], scope)]);
    const line = `& '${get('path').join()}' ${get('argumentlist').join(' ')}`;
    return start(['pwsh', '-Command', line], inFolder(scope, files(get('workingdirectory'), scope)));
  }),
});

/** The static methods of `[System.IO.File]` and `[System.IO.Directory]`, as programs and how many paths they take. */
const METHODS: [name: RegExp, program: string, paths: number][] = [
  [/^(?:read|openread|opentext)/, 'cat', 1],
  [/^createdirectory$/, 'mkdir', 1],
  [/^(?:write|append|create|openwrite)/, 'touch', 1],
  [/^delete$/, 'rm', 1],
  [/^copy$/, 'cp', 2],
  [/^move$/, 'mv', 2],
];

/** `method` is as written, such as `[IO.File]::ReadAllText`. */
export function callMethod(method: string, args: string[], { scope, start }: Omit<Call, 'args' | 'stdin'>): string {
  const [, type, name = ''] = /^\[(?:system\.)?io\.(\w+)\]::(\w+)$/.exec(method.toLowerCase()) ?? [];
  if (name === 'gettemppath') return scope.run.world.temp;
  const [, program, paths] = METHODS.find(([pattern]) => type !== 'path' && pattern.test(name)) ?? [];
  return program ? start([program, '--', ...files(args.slice(0, paths), scope)]) : UNKNOWN;
}
