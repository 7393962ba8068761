import { parentsOf, type RawPath, type Store, storeGit } from '../git/git.ts';
import { hasBlob, type IndexEntry } from '../git/index-file.ts';
import type { Lender } from './lender.ts';

/** `trees` are the ids of the folders in which every file is borrowed. */
export type Choice = { files: IndexEntry[]; trees: string[] };

export const listCommit = (store: Store, { commit, objects }: Lender): Promise<Buffer> =>
  storeGit(store, ['ls-tree', '-rtlz', commit], { objects });

/**
 * The candidates that the commit has, at the size that they had on disk. The size gives away a file that was converted
 * under settings that have since changed. The rows of `listed` come in the index's order.
 */
export function committedAmong(source: Buffer, candidates: IndexEntry[], listed: Buffer): Choice {
  const text = listed.toString('latin1');
  const files: IndexEntry[] = [];
  const trees = new Map<RawPath, string>();
  for (let row = 0, end = 0, next = 0; row < text.length; row = end + 1) {
    const tab = text.indexOf('\t', row);
    end = text.indexOf('\0', tab);
    const path = text.slice(tab + 1, end);
    const id = row + '100644 blob '.length;
    if (text.startsWith('040000', row)) {
      trees.set(path, text.slice(id, id + 40));
      continue;
    }
    let entry = candidates[next];
    while (entry && entry.path !== path && entry.path < path) entry = candidates[++next];
    if (entry?.path === path && hasBlob(source, entry, listed, id) && entry.size === Number(text.slice(id + 40, tab))) {
      files.push(entry);
      next++;
    }
    // Such a tree would give away the plain hash of a file with a secret.
    else for (const folder of parentsOf(path)) trees.delete(folder);
  }
  return { files, trees: [...trees.values()] };
}
