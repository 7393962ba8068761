import type { Ecosystem } from '../ecosystem.ts';

export const elixir: Ecosystem = {
  id: 'elixir',
  name: 'Elixir',
  markers: /^mix\.exs$/,
  extensions: ['ex', 'exs', 'heex'],
  tests: /_test\.exs$(?<!\/templates\/.*)/,
  top: { source: /^\/(?:lib|priv|templates)\// },
  testsGo: 'in test/, as *_test.exs',
  testCommands: [{ run: 'mix test' }],
  hasWorkspaces: true,
  caches: ['.elixir_ls'],
  fetchedOrBuilt: ['_build', 'deps'],
  lockFiles: ['mix.lock'],
  formatters: ['mix format'],
};
