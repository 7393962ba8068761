import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin, transform } from 'esbuild';
import { OLDEST_NODE } from '../../src/engine/oldest-node.ts';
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
  { in: 'src/module/hook-server.ts', out: 'dist/hook-server' },
  { in: 'src/module/driver.ts', out: 'dist/driver' },
  { in: 'src/hooks/gate.ts', out: 'dist/gate' },
  { in: 'src/hooks/clean-output.ts', out: 'dist/clean-output' },
];
const FREQUENT = ['hooks/phase-guard', 'hooks/mission-reminder'];
const CODE_CACHE: Entry = { in: 'src/hooks/code-cache.ts', out: 'dist/code-cache' };
const OLD_NODE: Entry = { in: 'src/hooks/old-node.ts', out: 'dist/old-node' };
const HOST_MODULE: Entry = { in: 'src/module/module.ts', out: 'hooks/module' };
const TARGET = `node${OLDEST_NODE}`;

async function bundle(root: string, options: BuildOptions): Promise<Compiled> {
  const { outputFiles, metafile } = await build({
    format: 'esm',
    ...options,
    absWorkingDir: root,
    outdir: '.',
    bundle: true,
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

const present = (root: string, entries: Entry[]): Entry[] =>
  entries.filter((entry) => existsSync(join(root, entry.in)));

const FOR_NODE: BuildOptions = {
  platform: 'node',
  target: TARGET,
  minify: true,
  outExtension: { '.js': '.cjs' },
  // CommonJS has neither. Refusing them here names the line of source.
  supported: { 'top-level-await': false, 'import-meta': false },
  logOverride: { 'empty-import-meta': 'error' },
  // proper-lockfile loads it only to retry when descriptors run out, and every commit would pay for its start-up.
  alias: { 'graceful-fs': 'node:fs' },
};

/** Turns `import()` into a lazy `require`, so Node's slower ES module loader never starts. */
const LAZY_REQUIRE = { 'dynamic-import': false };

/** Comes ahead of all other code, which a Node too old may fail even to load. */
function versionCheck(path: string): string {
  const [major, minor] = OLDEST_NODE.split('.');
  const isOld = `(([a,b])=>(a-${major}||b-${minor})<0)(process.versions.node.split("."))`;
  return `if(${isOld})return require("../${OLD_NODE.out}.cjs").refuse("${path}");`;
}

function asProgram(root: string, { path, text }: BuiltFile): BuiltFile {
  if (!PROGRAMS.some(({ out }) => path === `${out}.cjs`)) return { path, text: `"use strict";${text}` };
  const cached = path.startsWith('hooks/') && existsSync(join(root, CODE_CACHE.in));
  const cache = cached ? `require("../${CODE_CACHE.out}.cjs");` : '';
  return { path, text: `#!/usr/bin/env node\n"use strict";${versionCheck(path)}${cache}${text}` };
}

/** A chunk for each lazy import. Two passes, because esbuild splits only ES modules and Node starts CommonJS faster. */
async function compileSplit(root: string, entries: Entry[], plugins: Plugin[] = []): Promise<Compiled> {
  const options = { ...FOR_NODE, splitting: true, chunkNames: 'dist/[name]-[hash]', plugins };
  const { files, inputs } = await bundle(root, { ...options, entryPoints: present(root, entries) });
  const toCommonJs = async ({ path, text }: BuiltFile): Promise<BuiltFile> => {
    const { code } = await transform(text, { format: 'cjs', target: TARGET, minify: true, supported: LAZY_REQUIRE });
    return asProgram(root, { path, text: code });
  };
  return { files: await Promise.all(files.map(toCommonJs)), inputs };
}

/** Most programs never use these, and would spend time on reading them. */
const LARGE_LIBRARIES = /^(?:unbash|@dagrejs\/dagre|@rgrove\/parse-xml)$/;

/** Builds each large library as a chunk of its own, which is read when a module that imports it is first used. */
function librariesApart(built: Map<string, Promise<Compiled>>, root: string): Plugin {
  const compile = (name: string): Promise<Compiled> =>
    bundle(root, {
      ...FOR_NODE,
      format: 'cjs',
      stdin: { contents: `export * from "${name}";`, resolveDir: root },
      entryNames: `dist/${basename(name)}-[hash]`,
    });
  return {
    name: 'libraries',
    setup: (plugin) =>
      plugin.onResolve({ filter: LARGE_LIBRARIES }, async ({ path }) => {
        const library = built.get(path) ?? compile(path);
        built.set(path, library);
        return { path: `../${(await library).files[0]?.path}`, external: true };
      }),
  };
}

/** One shared chunk, in which a module is set up only when first used, and for each entry a file that calls into it. */
async function compileShared(root: string, wanted: Entry[]): Promise<Compiled> {
  const entries = present(root, wanted);
  const contents = entries.map((entry) => `exports["${entry.out}"] = () => require("./${entry.in}");`).join('\n');
  const libraries = new Map<string, Promise<Compiled>>();
  const shared = await bundle(root, {
    ...FOR_NODE,
    supported: { ...FOR_NODE.supported, ...LAZY_REQUIRE },
    format: 'cjs',
    stdin: { contents, resolveDir: root },
    entryNames: 'dist/engine-[hash]',
    plugins: [librariesApart(libraries, root)],
  });
  const callers = entries.map(({ out }) => ({
    path: `${out}.cjs`,
    text: `module.exports=require("../${shared.files[0]?.path}")["${out}"]();\n`,
  }));
  const parts = [shared, ...(await Promise.all(libraries.values()))];
  return {
    files: [...parts.flatMap(({ files }) => files), ...callers].map((file) => asProgram(root, file)),
    inputs: parts.flatMap(({ inputs }) => inputs),
  };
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
 * Loading a file costs more than compiling a small one, so most programs share a single chunk. The two hooks that run on
 * every tool call are built apart, and load only their own few small ones.
 */
export async function compilePrograms(root: string): Promise<Compiled> {
  const deferred = new Map<string, Entry>();
  const frequent = PROGRAMS.filter(({ out }) => FREQUENT.includes(out));
  const first = await compileSplit(root, frequent, [deferTo(deferred, root)]);
  const lazy = [...deferred.values()].sort((a, b) => (a.in < b.in ? -1 : 1));
  const second = await compileShared(root, [...PROGRAMS.filter((entry) => !frequent.includes(entry)), ...lazy]);
  const forOldNode = { ...FOR_NODE, format: 'cjs', target: 'node12', entryPoints: present(root, [OLD_NODE]) } as const;
  const parts = [first, second, await compileSplit(root, [CODE_CACHE]), await bundle(root, forOldNode)];
  const files = new Map(parts.flatMap((part) => part.files).map((file) => [file.path, file]));
  return { files: [...files.values()], inputs: parts.flatMap((part) => part.inputs) };
}

/** The module runs inside Claude Code, where there is no Node, so a `node:` import fails this build. */
export const compileHostModule = (root: string): Promise<Compiled> =>
  bundle(root, { entryPoints: present(root, [HOST_MODULE]), platform: 'neutral', target: 'es2023' });
