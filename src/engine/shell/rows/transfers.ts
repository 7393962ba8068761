import { affect, inFolder, isFolder, landing, overwriteWith, type Rows, somethingIn } from '../call.ts';
import { DOWNLOAD, UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import { isRemotePath } from '../publishers.ts';
import { place } from './files.ts';

const SENT = 'd F data data-binary data-urlencode form json';

export const TRANSFERS: Rows = {
  curl: ({ args, scope }) => {
    const options = readOptions(args, `${SENT} o D c T X H u A e b w m x K output output-dir dump-header upload-file`);
    const attached = options.values(SENT).flatMap((value) => /^(?:\w+=)?@([^;]+)/.exec(value)?.[1] ?? []);
    affect(scope, 'read', [...attached, ...options.values('T upload-file')]);
    affect(scope, 'write', options.values('D c dump-header'));
    const urls = options.has('O remote-name') ? options.operands.filter((word) => word.includes('://')) : [];
    const saved = [...options.values('o output'), ...urls.map((url) => landing(url, '.'))];
    affect(inFolder(scope, options.values('output-dir')), 'write', saved);
    return saved.some((file) => file !== '-') ? '' : DOWNLOAD;
  },
  wget: ({ args, scope }) => {
    const options = readOptions(args, 'O o P T t U output-document directory-prefix header timeout tries');
    const [folder = '.'] = options.values('P directory-prefix');
    const named = options.values('O output-document');
    if (options.has('spider')) return '';
    affect(scope, 'write', named.length > 0 ? named : options.operands.map((url) => landing(url, folder)));
    return named.includes('-') ? DOWNLOAD : '';
  },
  'rsync scp': ({ args, scope }) => {
    const options = readOptions(args, 'e f exclude include filter exclude-from files-from');
    const target = options.operands.at(-1) ?? '';
    const sources = options.operands.slice(0, -1).filter((path) => !isRemotePath(path));
    affect(scope, 'read', sources);
    if (options.has('n dry-run list-only') || isRemotePath(target)) return;
    // With a closing slash, rsync copies what is in the folder and not the folder.
    const operands = options.operands.map((path) => (path !== target && path.endsWith('/') ? `${path}.` : path));
    place({ ...options, operands, has: (names) => names !== 'T' && options.has(names) }, scope, 'write');
  },
  tar: ({ args: [first = '', ...rest], stdin, scope }) => {
    const options = readOptions([first.startsWith('-') ? first : `-${first}`, ...rest], 'f C file directory exclude');
    const inside = inFolder(scope, options.values('C directory'));
    if (options.has('c r u create append update')) {
      affect(scope, 'write', options.values('f file'));
      affect(inside, 'read', options.operands);
    } else if (options.has('x extract') && !options.has('O to-stdout')) {
      affect(inside, 'write', [somethingIn('.')]);
      overwriteWith(stdin, ['.'], inside);
    }
  },
  zip: ({ args, scope }) => {
    const excluded = args.findIndex((arg) => arg === '-x' || arg === '--exclude');
    const { operands } = readOptions(excluded < 0 ? args : args.slice(0, excluded));
    affect(scope, 'write', operands.slice(0, 1));
    affect(scope, 'read', operands.slice(1));
  },
  unzip: ({ args, scope }) => {
    const options = readOptions(args, 'd');
    if (!options.has('l p t v Z c')) affect(scope, 'write', [somethingIn(options.values('d')[0] ?? '.')]);
  },
  'gzip gunzip bzip2 bunzip2 xz unxz': ({ args, scope }) => {
    const options = readOptions(args, 'S');
    const files = options.operands.map((path) => (isFolder(path, scope) ? `${path}/${UNKNOWN}` : path));
    affect(scope, options.has('c l t stdout list test') ? 'read' : 'write', files);
  },
};
