import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileHostModule, compilePrograms } from './compile.ts';
import type { BuiltFile } from './disk.ts';
import { noticesFile } from './notices.ts';

async function schemas(root: string): Promise<BuiltFile[]> {
  const script = join(root, 'scripts/schemas.ts');
  if (!existsSync(script)) return [];
  const { schemaFiles }: { schemaFiles: () => Record<string, string> } = await import(pathToFileURL(script).href);
  return Object.entries(schemaFiles()).map(([path, text]) => ({ path, text }));
}

/** Everything that is built and committed, in memory. */
export async function builtFiles(root: string): Promise<BuiltFile[]> {
  const compiled = await Promise.all([compilePrograms(root), compileHostModule(root)]);
  const inputs = compiled.flatMap((part) => part.inputs);
  return [...compiled.flatMap((part) => part.files), ...(await schemas(root)), noticesFile(root, inputs)];
}
