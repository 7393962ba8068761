import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin, transform } from 'esbuild';
import type { BuiltFile } from './disk.ts';

/** `inputs` are the source files that left code in `files`. */
export type Compiled = { files: BuiltFile[]; inputs: string[] };

export const HOOK_NAMES = [
  'phase-guard',
  'mission-reminder',
  'mission-continue',
  'mission-stop',
  'mission-subagent-stop',
  'mission-precompact',
  'mission-session-start',
  'mission-prompt',
] as const;

type Entry = { in: string; out: string };

const PROGRAMS: Entry[] = [
  ...HOOK_NAMES.map((name) => ({ in: `src/hooks/${name}.ts`, out: `hooks/${name}` })),
  { in: 'src/cli/main.ts', out: 'dist/mission' },
  { in: 'src/resident/child.ts', out: 'dist/resident' },
];
const FREQUENT = ['hooks/phase-guard', 'hooks/mission-reminder'];
const CODE_CACHE: Entry = { in: 'src/hooks/code-cache.ts', out: 'dist/code-cache' };
const HOST_MODULE: Entry = { in: 'src/resident/module.ts', out: 'hooks/module' };
const TARGET = 'node20.17';

async function bundle(root: string, entries: Entry[], options: BuildOptions): Promise<Compiled> {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: root,
    entryPoints: entries.filter((entry) => existsSync(join(root, entry.in))),
    outdir: '.',
    bundle: true,
    format: 'esm',
    // Some packages' `main` is UMD, whose requires cannot be followed.
    mainFields: ['module', 'main'],
    legalComments: 'none',
    logLevel: 'silent',
    metafile: true,
    write: false,
  });
  return {
    files: outputFiles.map(({ path, text }) => ({ path: relative(root, path).replaceAll(sep, '/'), text })),
    inputs: Object.values(metafile.outputs).flatMap(({ inputs }) =>
      Object.entries(inputs).flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? [path] : [])),
    ),
  };
}

async function toCommonJs({ path, text }: BuiltFile, hookPreamble: string): Promise<BuiltFile> {
  const { code } = await transform(text.replace(/^#!.*/, ''), {
    format: 'cjs',
    target: TARGET,
    minify: true,
    // Turns `import()` into a lazy `require`, so Node's slower ES module loader never starts.
    supported: { 'dynamic-import': false },
  });
  const shebang = PROGRAMS.some(({ out }) => path === `${out}.cjs`) ? '#!/usr/bin/env node\n' : '';
  return { path, text: `${shebang}"use strict";${path.startsWith('hooks/') ? hookPreamble : ''}${code}` };
}

/** Two passes, because esbuild splits only ES modules and Node starts CommonJS faster. */
async function compileGroup(root: string, entries: Entry[], plugins: Plugin[] = []): Promise<Compiled> {
  const { files, inputs } = await bundle(root, entries, {
    platform: 'node',
    target: TARGET,
    splitting: true,
    minify: true,
    chunkNames: 'dist/[name]-[hash]',
    outExtension: { '.js': '.cjs' },
    // CommonJS has neither. Refusing them in this pass names the line of source.
    supported: { 'top-level-await': false, 'import-meta': false },
    logOverride: { 'empty-import-meta': 'error' },
    // proper-lockfile loads it only to retry when descriptors run out, and every commit would pay for its start-up.
    alias: { 'graceful-fs': 'node:fs' },
    plugins,
  });
  const preamble = existsSync(join(root, CODE_CACHE.in)) ? `require("../${CODE_CACHE.out}.cjs");` : '';
  return { files: await Promise.all(files.map((file) => toCommonJs(file, preamble))), inputs };
}

/** Leaves lazily imported use cases out of a build, and notes each as an entry point for another. */
function deferTo(entries: Map<string, Entry>, root: string): Plugin {
  return {
    name: 'defer',
    setup: (plugin) =>
      plugin.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
        const source = relative(root, join(resolveDir, path)).replaceAll(sep, '/');
        if (kind !== 'dynamic-import' || !source.startsWith('src/app/')) return undefined;
        const out = `dist/${source.slice('src/'.length, -'.ts'.length).replaceAll('/', '-')}`;
        entries.set(source, { in: source, out });
        return { path: `../${out}.cjs`, external: true };
      }),
  };
}

/**
 * The hooks that run on every tool call are built apart. Among the rest, their code would be cut into two dozen chunks,
 * and loading a file costs more than compiling a small one.
 */
export async function compilePrograms(root: string): Promise<Compiled> {
  const deferred = new Map<string, Entry>();
  const frequent = PROGRAMS.filter(({ out }) => FREQUENT.includes(out));
  const first = await compileGroup(root, frequent, [deferTo(deferred, root)]);
  const lazy = [...deferred.values()].sort((a, b) => (a.in < b.in ? -1 : 1));
  const second = await compileGroup(root, [...PROGRAMS.filter((entry) => !frequent.includes(entry)), ...lazy]);
  const parts = [first, second, await compileGroup(root, [CODE_CACHE])];
  const files = new Map(parts.flatMap((part) => part.files).map((file) => [file.path, file]));
  return { files: [...files.values()], inputs: parts.flatMap((part) => part.inputs) };
}

/** The module runs inside Claude Code, where there is no Node, so a `node:` import fails this build. */
export const compileHostModule = (root: string): Promise<Compiled> =>
  bundle(root, [HOST_MODULE], { platform: 'neutral', target: 'es2023' });
