import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Claude Code updates an installed plugin only when the manifest's version changes, so it must follow package.json. */
export function versionProblem(root: string): string | undefined {
  const versionIn = (file: string): string => JSON.parse(readFileSync(join(root, file), 'utf8')).version;
  const wanted = versionIn('package.json');
  const found = versionIn('.claude-plugin/plugin.json');
  if (found === wanted) return undefined;
  return `.claude-plugin/plugin.json has version ${found}. Set it to ${wanted}, as in package.json.`;
}
