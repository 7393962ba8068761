import { posix } from 'node:path';
import { FETCHED_OR_BUILT } from '../ecosystems/folders.ts';
import type { Folders } from '../shell/matching.ts';
import { isCache } from './areas.ts';
import type { Uncommitted } from './context.ts';

export type RunGit = (folder: string, args: string[], input?: string) => { output?: string; problem?: string };

/** A project, which may lie inside one repository and hold others. `root` is a real path. */
export type RepositoryReader = Folders & { root: string; git: RunGit };

/** How far below a folder that git doesn't look into a repository is looked for. */
const SEARCH_DEPTH = 2;
const MAX_SEARCHED = 200;

const fields = (output = ''): string[] => output.split('\0').filter(Boolean);

const isRepository = (folder: string, disk: Pick<Folders, 'kind'>): boolean =>
  disk.kind(posix.join(folder, '.git')) !== undefined;

export function repositoryOf(path: string, disk: Pick<Folders, 'kind'>): string | undefined {
  for (let folder = path; ; folder = posix.dirname(folder)) {
    if (isRepository(folder, disk)) return folder;
    if (folder === posix.dirname(folder)) return undefined;
  }
}

function ignoredBy(repository: string, paths: string[], { git }: RepositoryReader): Set<string> {
  // The leading `./` keeps a name that starts with a colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  // Git distrusts another user's repository since its settings can name programs. This command starts none.
  const { output } = git(repository, ['-c', 'safe.directory=*', 'check-ignore', '-z', '--stdin'], input);
  return new Set(fields(output).map((path) => path.slice(2)));
}

/** A repository that ignores the whole project, such as a home folder's dotfiles, is not the project's. */
function disowns(repository: string, reader: RepositoryReader): boolean {
  const project = posix.relative(repository, reader.root);
  return /^(?!\.\.(?:\/|$))./.test(project) && ignoredBy(repository, [project], reader).size > 0;
}

/** A clone in a folder such as an ignored `build/` is output, and no part of the project. */
function isFetched(repository: string, reader: RepositoryReader): boolean {
  const path = posix.relative(reader.root, repository);
  return !path.startsWith('..') && FETCHED_OR_BUILT.test(path) && ignoredIn(reader, [path]).length > 0;
}

/** Each path is put to its nearest repository, even one that the repository around it ignores. */
export function ignoredIn(reader: RepositoryReader, paths: string[]): string[] {
  const asked = new Map<string, Map<string, string>>();
  for (const path of paths) {
    const whole = posix.join(reader.root, path);
    const repository = repositoryOf(posix.dirname(whole), reader);
    if (repository === undefined) continue;
    const names = asked.get(repository) ?? new Map<string, string>();
    asked.set(repository, names.set(whole.slice(repository.length).replace(/^\//, ''), path));
  }
  return [...asked].flatMap(([repository, names]) => {
    if (disowns(repository, reader)) return [];
    if (isFetched(repository, reader)) return [...names.values()];
    return [...ignoredBy(repository, [...names.keys()], reader)].flatMap((name) => names.get(name) ?? []);
  });
}

function searchFor(folder: string, reader: RepositoryReader, depth = SEARCH_DEPTH): Uncommitted[] {
  const path = posix.relative(reader.root, folder);
  if (isCache(path) || /^(?:\.\.|\.mission|\.claude)(?:\/|$)/.test(path)) return [];
  if (isRepository(folder, reader)) return statusOf(folder, reader);
  const inside = depth > 0 ? reader.list(folder).filter(({ isFolder }) => isFolder) : [];
  return inside.slice(0, MAX_SEARCHED).flatMap(({ name }) => searchFor(posix.join(folder, name), reader, depth - 1));
}

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];

function statusOf(top: string, reader: RepositoryReader): Uncommitted[] {
  const repository = posix.relative(reader.root, top);
  const { output, problem } = reader.git(top, STATUS);
  if (problem !== undefined) return [{ state: 'unknown', repository, problem }];
  return fields(output).flatMap((entry): Uncommitted[] => {
    const whole = posix.join(top, entry.slice(3)).replace(/\/$/, '');
    // Git lists a folder only if it is ignored, or a repository.
    const path = posix.relative(reader.root, whole);
    if (entry[0] === '!' && FETCHED_OR_BUILT.test(entry.slice(3))) return [];
    if (entry.endsWith('/') || isRepository(whole, reader)) return searchFor(whole, reader);
    const state = entry[0] === '?' ? 'untracked' : entry[0] === ' ' ? 'tracked' : 'staged';
    return entry[0] === '!' ? [] : [{ state, path, repository }];
  });
}

export function uncommittedIn(reader: RepositoryReader): Uncommitted[] {
  const top = repositoryOf(reader.root, reader);
  return top === undefined || disowns(top, reader) ? searchFor(reader.root, reader) : statusOf(top, reader);
}

/** Stands for every file of a repository that git would not read. */
export const pathOf = (entry: Uncommitted): string => (entry.state === 'unknown' ? `${entry.repository}/` : entry.path);
