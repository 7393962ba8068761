import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** Every source file and package that these entry points reach. */
async function reached(...entryPoints: string[]) {
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    write: false,
    outdir: 'unused',
    platform: 'node',
    packages: 'external',
    metafile: true,
  });
  const files = Object.keys(metafile.inputs);
  const packages = Object.values(metafile.inputs).flatMap(({ imports }) =>
    imports.filter(({ external }) => external).map(({ path }) => path),
  );
  return { files, packages: [...new Set(packages)] };
}

const LAYER = ['src/engine/guard/**/*.ts', 'src/engine/shell/**/*.ts', 'src/io/workspace/disk.ts'];
const SPAWN = 'src/io/process/spawn.ts';

test("no function of the guard layer can be given a model's signal", async () => {
  const { files } = await reached(...LAYER);
  expect(files).toContain('src/engine/guard/command.ts');
  for (const file of files) {
    const source = readFileSync(file, 'utf8');
    expect(file).toMatch(/^src\/(?:engine\/(?:guard|shell|ecosystems)\/|io\/(?:workspace\/disk|process\/spawn)\.ts$)/);
    expect(source, file).not.toMatch(/jev|typesafe|judgment|signals?\??:|probabilit|confidence|noul/i);
    // Imports of types leave no trace in a bundle, so the text is checked as well.
    for (const [, target = ''] of source.matchAll(/from '([^']+)'/g)) {
      const resolved = target.startsWith('.') ? new URL(target, `file:///${file}`).pathname : target;
      if (resolved === `/${SPAWN}` && file === 'src/io/workspace/disk.ts') continue;
      if (resolved === 'node:child_process' && file === SPAWN) continue;
      expect(resolved, file).toMatch(
        /^(?:\/src\/engine\/(?:guard|shell|ecosystems)\/|(?:node:fs|node:path|picomatch|unbash)$)/,
      );
    }
  }
});

test('judging a file tool loads neither the shell parser nor child_process', async () => {
  const { packages } = await reached(
    'src/engine/guard/paths.ts',
    'src/engine/guard/tools.ts',
    'src/io/workspace/disk.ts',
  );
  expect(packages.filter((name) => !name.startsWith('.')).sort()).toEqual(['node:fs', 'node:path', 'picomatch']);
});

test('one adapter stands between the analysis and unbash', async () => {
  const { files } = await reached(...LAYER);
  expect(files.filter((file) => readFileSync(file, 'utf8').includes("'unbash'"))).toEqual([
    'src/engine/shell/syntax.ts',
  ]);
});
