import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileHostModule, compilePrograms } from './compile.ts';
import type { BuiltFile } from './disk.ts';
import { noticesFile } from './notices.ts';

/** The files that a script's function gives, by path. */
async function generated(root: string, path: string, name: string): Promise<BuiltFile[]> {
  const script = join(root, path);
  if (!existsSync(script)) return [];
  const files: Record<string, string> = (await import(pathToFileURL(script).href))[name]();
  return Object.entries(files).map(([path, text]) => ({ path, text }));
}

/** Everything that is built and committed, in memory. */
export async function builtFiles(root: string): Promise<BuiltFile[]> {
  const compiled = await Promise.all([compilePrograms(root), compileHostModule(root)]);
  const inputs = compiled.flatMap((part) => part.inputs);
  return [
    ...compiled.flatMap((part) => part.files),
    ...(await generated(root, 'scripts/schemas.ts', 'schemaFiles')),
    ...(await generated(root, 'scripts/hooks.ts', 'hookFiles')),
    noticesFile(root, inputs),
  ];
}
