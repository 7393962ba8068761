import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Finished, run } from '../process/spawn.ts';
import { alternatesFor } from './borrowed.ts';

export type Store = { root: string; gitDir: string };

/** Only a store that never held a credential file's contents has this file. */
export const formatPath = (gitDir: string): string => join(gitDir, 'format-2');

/** Only a store that holds no file of unbounded size has this file. */
export const boundedPath = (gitDir: string): string => join(gitDir, 'bounded');

/** Not `index`: one that release 0.1 left there would keep the contents of credential files in every tree. */
export const indexPath = ({ gitDir }: Store): string => join(gitDir, 'index-2');

export const packFolder = ({ gitDir }: Store): string => join(gitDir, 'objects', 'pack');

/** A path as git prints it, one character for each byte, so that a name that is not UTF-8 survives. */
export type RawPath = string;

export const readable = (path: RawPath): string =>
  /[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1').toString() : path;
export const rawPath = (path: string): RawPath => Buffer.from(path).toString('latin1');
export const fields = (output: Buffer): RawPath[] => output.toString('latin1').split('\0').slice(0, -1);
export const pathList = (paths: RawPath[]): Buffer => Buffer.from([...paths, ''].join('\0'), 'latin1');
export const onDisk = (folder: string, path: RawPath): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')]);

/** The folders above a path, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

type GitOptions = { input?: Buffer; maxBytes?: number; env?: NodeJS.ProcessEnv };
/** `objects` is another folder of objects to read from. */
type StoreOptions = Omit<GitOptions, 'env'> & { index?: string; objects?: string };

/** Git as the user has set it up, less the variables that would point it elsewhere and the one program a read starts. */
export function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Finished> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', ...options.env };
  return run('git', ['-c', 'core.fsmonitor=', ...args], { ...options, cwd, env }).catch((error: Error) => {
    throw new Error(`Could not run git in ${cwd} (${error.message}). Check that git is on PATH and the folder exists.`);
  });
}

export function outputOf({ ok, stdout, stderr }: Finished, cwd: string): Buffer {
  if (!ok) throw new Error(`git could not read the files in ${cwd}: ${stderr.trim()}`);
  return stdout;
}

const SETTINGS = [
  'core.quotePath=false',
  'core.looseCompression=1',
  // Larger files are streamed, and count as binary.
  'core.bigFileThreshold=16m',
  process.platform === 'win32' ? 'core.fileMode=false' : 'core.protectNTFS=false',
].flatMap((setting) => ['-c', setting]);

/** Git on the private store, with no configuration from the system, the user or the project. */
export async function runStoreGit(
  { root, gitDir }: Store,
  args: string[],
  options: StoreOptions = {},
): Promise<Finished> {
  const absent = join(gitDir, 'absent');
  const env = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: options.index ?? absent,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: alternatesFor(gitDir, args, options.objects),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: absent,
    GIT_CONFIG_COUNT: '0',
    GIT_CONFIG_PARAMETERS: undefined,
    // Patterns match bytes, whatever a file's encoding.
    LC_ALL: 'C',
    HOME: absent,
    XDG_CONFIG_HOME: absent,
  };
  return runGit(root, [...SETTINGS, ...args], { ...options, env });
}

export const storeGit = async (store: Store, args: string[], options?: StoreOptions): Promise<Buffer> =>
  outputOf(await runStoreGit(store, args, options), store.root);

/** The command that writes a pack into the store, without the slow search for files that are alike. */
export const packCommand = (store: Store, ...options: string[]): string[] => [
  'pack-objects',
  '-q',
  '--window=0',
  ...options,
  join(packFolder(store), 'pack'),
];

/** Outranks the project's .gitattributes, so that bytes are stored as they are and no text hides from a patch. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** Built aside and renamed into place, so that neither a rival nor a kill leaves half a store. */
export async function ensureStore({ gitDir }: Store): Promise<void> {
  if (existsSync(gitDir)) return;
  await mkdir(dirname(gitDir), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${gitDir}-`);
  for (const folder of ['objects', 'objects/pack', 'refs', 'info', 'drafts']) await mkdir(join(draft, folder));
  await writeFile(join(draft, 'HEAD'), 'ref: refs/heads/none\n');
  await writeFile(join(draft, 'info', 'attributes'), ATTRIBUTES);
  for (const mark of [formatPath(draft), boundedPath(draft)]) await writeFile(mark, '');
  await rename(draft, gitDir).catch(async (error: unknown) => {
    await rm(draft, { recursive: true });
    if (!existsSync(gitDir)) throw error;
  });
}
