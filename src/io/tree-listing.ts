import { fields, outputOf, type RawPath, runGit, type Store, storeGit } from './tree-git.ts';

const CACHES = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.tox',
  '.nox',
  '.venv',
  '.nyc_output',
  '.turbo',
  '.gradle',
  '.coverage',
  '.eslintcache',
  '.DS_Store',
];
const NEVER_A_CHANGE = new RegExp(
  `(?:^|/)(?:${CACHES.join('|').replaceAll('.', '\\.')}|\\.claude/settings\\.local\\.json)(?:/|$)|^\\.mission/(?!config\\.json$)`,
);

export const isWatched = (path: RawPath): boolean => !NEVER_A_CHANGE.test(path);

// The exclusions spare git the walk; `isWatched` also drops those that are tracked.
const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...CACHES.map((name) => `-x${name}`)];

/** A repository that ignores the whole folder (a home folder's dotfiles, say) would list nothing in it. */
async function isInRepository(folder: string): Promise<boolean> {
  const prefix = await runGit(folder, ['rev-parse', '--show-prefix']);
  if (!prefix.ok) return false;
  const name = prefix.stdout.toString().split('/').at(-2);
  return name === undefined || !(await runGit(folder, ['check-ignore', '-q', '--no-index', `../${name}`])).ok;
}

/** What is tracked or not ignored in a folder. A nested repository is one entry; a tracked file may be gone. */
export async function listFolder({ gitDir }: Store, folder: string): Promise<RawPath[]> {
  if (await isInRepository(folder)) return fields(outputOf(await runGit(folder, LIST), folder));
  return fields(await storeGit({ root: folder, gitDir }, LIST));
}
