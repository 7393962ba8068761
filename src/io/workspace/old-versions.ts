import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { blobTexts } from '../git/blob-texts.ts';
import { runGit, runStoreGit, type Store, storeGit } from '../git/git.ts';
import { pathsWith } from '../git/grep.ts';
import type { Project } from '../project.ts';
import { standInsAmong } from './stand-ins.ts';

/** Enough of a file to tell what became of it. */
const MAX_COMPARED = 4_000_000;

const compared = (bytes: Buffer): string => bytes.subarray(0, MAX_COMPARED).toString();

const storeOf = ({ root, store }: Project): Store => ({ root, gitDir: resolve(store, 'trees.git') });

/** No snapshot holds what is in a credential file, or in a large one. */
export const isStandIn = async (project: Project, blob: string): Promise<boolean> =>
  (await standInsAmong(storeOf(project), [blob])).size > 0;

function snapshotBytes(project: Project, tree: string, path: string, maxBytes?: number): Promise<Buffer> {
  return storeGit(storeOf(project), ['cat-file', 'blob', `${tree}:${path}`], { maxBytes });
}

export const snapshotText = async (project: Project, tree: string, path: string): Promise<string> =>
  compared(await snapshotBytes(project, tree, path, MAX_COMPARED));

export const snapshotTexts = (
  project: Project,
  files: { tree: string; path: string }[],
): Promise<(string | undefined)[]> => blobTexts((args, input) => storeGit(storeOf(project), args, { input }), files);

export const snapshotPaths = async (project: Project, tree: string): Promise<string[]> =>
  (await storeGit(storeOf(project), ['ls-tree', '-r', '-z', '--name-only', tree])).toString().split('\0').slice(0, -1);

export const snapshotPathsWith = (project: Project, tree: string, word: string): Promise<string[] | undefined> =>
  pathsWith((args) => runStoreGit(storeOf(project), args), tree, word);

/** A file in the last commit of its nearest repository. Empty if it is not there, or git will not say. */
export async function committedText({ root }: Project, path: string): Promise<string> {
  const file = join(root, path);
  let folder = dirname(file);
  // The file's folder may have gone with it.
  while (!existsSync(folder)) folder = dirname(folder);
  const name = relative(folder, file).replaceAll(sep, '/');
  const { ok, stdout } = await runGit(folder, ['cat-file', 'blob', `HEAD:./${name}`], { maxBytes: MAX_COMPARED });
  return ok ? compared(stdout) : '';
}

/** The copy is the owner's alone, since a snapshot doesn't say who could read the file. */
export async function copyFromSnapshot(project: Project, tree: string, path: string, folder: string): Promise<void> {
  const copy = join(folder, path);
  await mkdir(dirname(copy), { recursive: true });
  await writeFile(copy, await snapshotBytes(project, tree, path), { mode: 0o600 });
}
