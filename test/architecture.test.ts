import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, sep } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from './support/scratch.ts';

const ENTRY_POINTS = ['hooks', 'cli', 'supervisor', 'module', 'scripted'];
const MAY_IMPORT = {
  engine: ['engine'],
  views: ['views', 'engine'],
  io: ['io', 'engine'],
  app: ['app', 'io', 'views', 'engine'],
  ...Object.fromEntries(ENTRY_POINTS.map((layer) => [layer, [...ENTRY_POINTS, 'app', 'io', 'views', 'engine']])),
};
const PURE_LAYERS = ['engine', 'views'];
const PURE_EXPORTS = {
  'node:crypto': ['createHash', 'hash'],
  'node:util': ['stripVTControlCharacters', 'isDeepStrictEqual'],
};
const EFFECTFUL_PACKAGES = ['proper-lockfile', 'write-file-atomic', '@typesafe-ai/sdk'];
const EFFECTFUL_GLOBALS = [
  ...['process', 'globalThis', 'require', 'console', 'fetch', 'crypto', 'performance'],
  ...['setTimeout', 'setInterval', 'setImmediate', 'Date.now', 'Math.random'],
];

// A specifier with `$` belongs to code that a template writes.
const IMPORT = /^(?:import|export) ([^;'=]*?)(?:from )?'([^'$]+)';|\bimport\('([^']+)'\)/gm;

const importsOf = (text) =>
  [...text.matchAll(IMPORT)].map(([, names = '', fixed, lazy]) => ({ names: names.trim(), from: fixed ?? lazy }));

const targetsOf = (path, text) =>
  importsOf(text)
    .filter(({ from }) => from.startsWith('.'))
    .map(({ from }) => posix.join(posix.dirname(path), from));

const layerOf = (path) => path.split('/')[1];

function wrongWayImports(path, text) {
  const allowed = MAY_IMPORT[layerOf(path)];
  if (!allowed) return [`${path} is in no layer`];
  return targetsOf(path, text)
    .filter((target) => target !== 'package.json' && !(target.startsWith('src/') && allowed.includes(layerOf(target))))
    .map((target) => `${path} imports ${target}`);
}

function isEffectful({ names, from }) {
  if (from in PURE_EXPORTS) return names.match(/[\w*]+/g)?.some((name) => !PURE_EXPORTS[from].includes(name)) ?? true;
  return isBuiltin(from) ? !from.startsWith('node:path') : EFFECTFUL_PACKAGES.includes(from);
}

const effects = (path, text) => (PURE_LAYERS.includes(layerOf(path)) ? effectsIn(path, text) : []);

function effectsIn(path, text) {
  // `define` replaces only real uses of a global: not strings, comments, properties or local names.
  const define = Object.fromEntries([...EFFECTFUL_GLOBALS, 'Date'].map((name) => [name, `GLOBAL_${name}`]));
  const { code } = transformSync(text, { loader: 'ts', define });
  const globals = [...EFFECTFUL_GLOBALS, 'Date()'].filter((name) => code.includes(`GLOBAL_${name}`));
  const modules = importsOf(text).flatMap((found) => (isEffectful(found) ? [found.from] : []));
  return [...modules, ...globals].map((name) => `${path} uses ${name}`);
}

const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => [`src/${path.replaceAll(sep, '/')}`, readFileSync(join(ROOT, 'src', path), 'utf8')]);

test('imports point one way: entry points, app, io and views, engine', () => {
  expect(sources.flatMap(([path, text]) => wrongWayImports(path, text))).toEqual([]);
});

test('the engine and the views use no files, process, network, clock or chance', () => {
  expect(sources.flatMap(([path, text]) => effects(path, text))).toEqual([]);
});

test('use cases reach the world only through their ports', () => {
  const isUseCase = (path) => /^src\/app\/(?:mission|gates|checks|workspace|jev|proof)\//.test(path);
  const isAllowed = (target) => isUseCase(target) || /^src\/(?:engine\/|views\/|app\/(?:ports|reply)\.ts)/.test(target);
  const useCases = sources.filter(([path]) => isUseCase(path));
  expect(useCases.length).toBeGreaterThan(15);
  for (const [path, text] of useCases) {
    expect(
      targetsOf(path, text).filter((target) => !isAllowed(target)),
      path,
    ).toEqual([]);
    expect(effectsIn(path, text)).toEqual([]);
  }
});

test('no file imports itself by way of others, even for a type', () => {
  const imports = new Map(sources.map(([path, text]) => [path, targetsOf(path, text)]));
  const inCycle = [...imports].filter(([path, targets]) => {
    const reached = new Set(targets);
    for (const file of reached) for (const next of imports.get(file) ?? []) reached.add(next);
    return reached.has(path);
  });
  expect(inCycle.map(([path]) => path)).toEqual([]);
});

test('no Object.assign gets round the types', () => {
  expect(sources.filter(([, text]) => text.includes('Object.assign')).map(([path]) => path)).toEqual([]);
});

test.for([
  ['src/engine/a.ts', "import type {\n  A,\n} from '../io/a.ts';"],
  ['src/io/a.ts', "export * from '../views/a.ts';"],
  ['src/app/deep/a.ts', "const lazy = () => import('../../cli/a.ts');"],
  ['src/cli/a.ts', "import '../../test/a.ts';"],
  ['src/stray.ts', ''],
])('the direction rule catches a breach in %s', ([path, text]) => {
  expect(wrongWayImports(path, text)).toHaveLength(1);
});

test.for([
  ["import { readFileSync } from 'node:fs';", 1],
  ["import { createHash, randomUUID } from 'node:crypto';", 1],
  ['export const now = [Date.now(), new Date(), process.pid];', 3],
  ["import { createHash } from 'node:crypto';", 0],
  ["export const at = (process) => [new Date(process.at), 'Date.now()'];", 0],
])('the purity rule judges `%s`', ([text, breaches]) => {
  expect(effects('src/views/a.ts', text)).toHaveLength(breaches);
});
