import type { Finished } from '../process/spawn.ts';

/** The text files of a tree that have this as a whole word. Undefined if git could not search them all. */
export async function pathsWith(
  git: (args: string[]) => Promise<Finished>,
  tree: string,
  word: string,
): Promise<string[] | undefined> {
  // Git fails silently when nothing matches, and may succeed though it could not read a file.
  const { stdout, stderr } = await git(['grep', '-I', '-l', '-z', '-F', '-w', '-e', word, tree, '--']);
  if (stderr.trim()) return undefined;
  return stdout
    .toString()
    .split('\0')
    .slice(0, -1)
    .map((found) => found.slice(tree.length + 1));
}
