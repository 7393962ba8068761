import { runGit } from './git.ts';

/** Undefined outside a repository. No branch can have the name that stands for a detached HEAD. */
export async function currentBranch(root: string): Promise<string | undefined> {
  const { ok, stdout } = await runGit(root, ['branch', '--show-current']);
  return ok ? stdout.toString().trim() || 'a detached HEAD' : undefined;
}
