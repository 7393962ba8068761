import { readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { CACHES, FETCHED_OR_BUILT } from '../../engine/ecosystems/folders.ts';
import {
  fields,
  outputOf,
  parentsOf,
  pathList,
  type RawPath,
  rawPath,
  runGit,
  runStoreGit,
  type Store,
  storeGit,
} from '../git/git.ts';
import { environmentPartsIn, INSTALLED_PACKAGES } from './environments.ts';
import { foldersInTurns, statsOf } from './project-folders.ts';

const NEVER_A_CHANGE = new RegExp(
  `(?:^|/)(?:${CACHES.join('|').replaceAll('.', '\\.')}|\\.claude/(?:settings\\.local\\.json|worktrees))(?:/|$)|^\\.mission/(?!config\\.json$)`,
);

export const isWatched = (path: RawPath): boolean => !NEVER_A_CHANGE.test(path);

// The exclusions spare git the walk; `isWatched` also drops those that are tracked.
const EXCLUDED = [...CACHES, ...INSTALLED_PACKAGES, '**/.claude/worktrees'].map((name) => `-x${name}`);
const LIST = ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard', ...EXCLUDED];

function distrust(folder: string, stderr: string): Error {
  const mend = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
  return new Error(
    `git refuses the repository at ${folder}, which another user owns, so its changes cannot be audited. If you trust it, run this and try again: ${mend}`,
  );
}

/** A repository that ignores the whole folder (a home folder's dotfiles, say) would list nothing in it. */
export async function isInRepository(folder: string): Promise<boolean> {
  const prefix = await runGit(folder, ['rev-parse', '--show-prefix']);
  if (!prefix.ok && prefix.stderr.includes('--add safe.directory')) throw distrust(folder, prefix.stderr);
  if (!prefix.ok) return false;
  const name = prefix.stdout.toString().split('/').at(-2);
  return name === undefined || !(await runGit(folder, ['check-ignore', '-q', '--no-index', `../${name}`])).ok;
}

/** `isInstalled` tells the paths that were left out as parts of an environment. */
export type Listing = { paths: RawPath[]; isInstalled(path: RawPath): boolean };

/** What is tracked or not ignored in a folder. A nested repository is one entry; a tracked file may be gone. */
export async function listFolder({ gitDir }: Store, folder: string): Promise<Listing> {
  // Side by side, since most folders are in a repository and the listing is slow.
  const [isInside, listed] = await Promise.all([isInRepository(folder), runGit(folder, LIST)]);
  const output = isInside ? outputOf(listed, folder) : await storeGit({ root: folder, gitDir }, LIST);
  const [tracked, untracked]: [RawPath[], RawPath[]] = [[], []];
  for (const row of fields(output)) (row.startsWith('?') ? untracked : tracked).push(row.slice('? '.length));
  const isInstalled = environmentPartsIn(tracked, untracked);
  return { paths: tracked.concat(untracked.filter((path) => !isInstalled(path))), isInstalled };
}

/** The paths that the project's ignore rules match, tracked or not. */
export async function ignoredAmong(store: Store, paths: RawPath[]): Promise<Set<RawPath>> {
  const args = ['check-ignore', '-z', '--stdin', '--no-index'];
  // The dot keeps a name that starts with a colon from being read as a pattern.
  const options = { input: pathList(paths.map((path) => `./${path}`)) };
  const run = (await isInRepository(store.root))
    ? runGit(store.root, args, options)
    : runStoreGit(store, args, options);
  return new Set(fields((await run).stdout).map((path) => path.slice('./'.length)));
}

/** Another checkout of the project itself is another session's work. */
function isOwnWorktree(root: string, path: string): boolean {
  const link = join(root, path, '.git');
  if (!statsOf(link)?.isFile()) return false;
  const gitDir = resolve(root, path, readFileSync(link, 'utf8').replace('gitdir:', '').trim());
  return gitDir.startsWith(join(root, '.git', 'worktrees') + sep);
}

/** The repositories under the root, ignored or not, outermost first. */
export const childRepositories = async ({ root, gitDir }: Store, since: number): Promise<RawPath[]> =>
  (await foldersInTurns(root, dirname(gitDir), since))
    .filter(({ path, isRepository }) => isRepository && path && !isOwnWorktree(root, path))
    .map(({ path }) => rawPath(path.slice(0, -1)));

/** Whether a repository that no listing named is part of the project: ignored itself, or directly in an ignored folder. */
export function isIgnoredChild(path: RawPath, listed: RawPath[]): boolean {
  const folders = [...parentsOf(path), path];
  const ignored = folders.find((folder) => !listed.some((entry) => entry.startsWith(`${folder}/`))) ?? path;
  return folders.slice(-2).includes(ignored) && !FETCHED_OR_BUILT.test(ignored);
}
