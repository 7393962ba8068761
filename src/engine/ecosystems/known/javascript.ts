import type { Ecosystem } from '../ecosystem.ts';

const saying = { file: 'package.json', text: /"test"\s*:\s*"(?!echo \\"Error: no test)/ };

export const javascript: Ecosystem = {
  id: 'javascript',
  name: 'JavaScript',
  markers: /^(?:package\.json|deno\.jsonc?|cypress\.config\.\w+)$/,
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'vue', 'svelte'],
  // A `test.js` is a test, except where it would be a command, a page or a setting of that name.
  tests:
    /\/(?:__(?:mocks|fixtures|testfixtures|tests\w*)__|cypress|test-d|(?:type|dts)-tests?|test(?:Util|Helper)s?)\/|(?:\.(?:test-d|spec-d|cy|e2e|e2e-spec)|(?<!\b(?:ab|speed))-test|\/setup-?[tT]ests|\/test-?(?:[uU]til|[hH]elper)s?|(?<!\/(?:src|lib|bin|cli|commands|scripts|tasks|config|env|api|routes|pages))\/tests?)\.[cm]?[jt]sx?$/,
  // A router's page at the address /test.
  source: /\/(?:app|routes)\/(?:.*\/)?(?:\+(?:page|layout|server)(?:\.server)?|page|route|layout)\.\w+$/,
  hasSpecs: true,
  testsGo: 'in test/, tests/ or *.test.*',
  testCommands: [
    { run: 'pnpm test', beside: 'pnpm-lock.yaml', saying },
    { run: 'yarn test', beside: 'yarn.lock', saying },
    { run: 'bun run test', beside: 'bun.lock', saying },
    { run: 'bun run test', beside: 'bun.lockb', saying },
    { run: 'npm test', saying },
    { run: 'deno test', beside: 'deno.json' },
    { run: 'deno test', beside: 'deno.jsonc' },
  ],
  hasWorkspaces: true,
  caches: ['node_modules', '.nyc_output', '.turbo', '.eslintcache', '.parcel-cache', '.next', '.svelte-kit'],
  fetchedOrBuilt: ['dist', 'out'],
  lockFiles: [
    'package-lock.json',
    'npm-shrinkwrap.json',
    'pnpm-lock.yaml',
    'yarn.lock',
    'bun.lock',
    'bun.lockb',
    'deno.lock',
  ],
  formatters: ['prettier --write .', 'eslint --fix .', 'biome format --write .', 'biome check --write .', 'deno fmt'],
};
