import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Copies the plugin at `root` into `copy` as a host without mods runs it. */
export function copyWithoutModule(root: string, copy: string): string {
  for (const name of ['.claude-plugin/plugin.json', 'agents', 'commands', 'skills', 'hooks', 'dist'])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  const path = join(copy, 'hooks/hooks.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), modules: undefined }));
  return copy;
}
