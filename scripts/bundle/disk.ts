import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** `path` is relative to the repository's root, with forward slashes. */
export type BuiltFile = { path: string; text: string };

const BUILT_NAMES = { dist: /./, hooks: /\.c?js$/, schemas: /\.json$/ };

const isProgram = ({ text }: BuiltFile): boolean => text.startsWith('#!');

function isCurrent(root: string, file: BuiltFile): boolean {
  const path = join(root, file.path);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== file.text) return false;
  return !isProgram(file) || process.platform === 'win32' || (statSync(path).mode & 0o100) !== 0;
}

export const staleFiles = (root: string, built: BuiltFile[]): BuiltFile[] =>
  built.filter((file) => !isCurrent(root, file));

export function extraFiles(root: string, built: BuiltFile[]): string[] {
  const wanted = new Set(built.map(({ path }) => path));
  return Object.entries(BUILT_NAMES)
    .filter(([folder]) => existsSync(join(root, folder)))
    .flatMap(([folder, pattern]) =>
      readdirSync(join(root, folder))
        .filter((name) => pattern.test(name))
        .map((name) => `${folder}/${name}`),
    )
    .filter((path) => !wanted.has(path));
}

/** Programs go last, so that a hook which starts meanwhile never asks for a chunk that is not there yet. */
export function writeFiles(root: string, files: BuiltFile[]): void {
  for (const file of files.toSorted((a, b) => Number(isProgram(a)) - Number(isProgram(b)))) {
    const path = join(root, file.path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, file.text, { mode: isProgram(file) ? 0o755 : 0o644, fsync: false });
  }
}

export function removeFiles(root: string, paths: string[]): void {
  for (const path of paths) rmSync(join(root, path), { recursive: true, force: true });
}
