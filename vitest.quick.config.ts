import { defineConfig, mergeConfig } from 'vitest/config';
import all from './vitest.config.ts';

/** These start Claude Code, or play its part towards the built hooks. */
const WITH_HOST = [
  'test/{hello,docs}.test.ts',
  'test/{cli,graphs,host,install}/**',
  'test/durability/{cloned,crashes,damage,spellings}.test.ts',
  'test/jev/{gates,host,receipts}.test.ts',
  'test/module/{buttons,live,paths,slow-gate,withhold}.test.ts',
  'test/run/!(limit-clock|stream).test.ts',
  'test/scripted/!(bundle).test.ts',
];

/** These start real test runners and compilers. */
const WITH_RUNNERS = [
  'test/runners/live*.test.ts',
  'test/proof/prove-tests.test.ts',
  'test/io/{copy,watch-mode}.test.ts',
];

export default mergeConfig(
  all,
  defineConfig({
    test: {
      exclude: [...WITH_HOST, ...WITH_RUNNERS],
      env: { CASES_SHARE: '0.05' },
      isolate: false,
      maxWorkers: 3,
      setupFiles: ['test/support/quick-setup.ts'],
    },
  }),
);
