import type { Ecosystem } from '../ecosystem.ts';

export const rust: Ecosystem = {
  id: 'rust',
  name: 'Rust',
  markers: /^Cargo\.toml$/,
  extensions: ['rs'],
  tests: /\/(?:tests|\w+_tests|test_?(?:util|helper)s?)\.rs$|\/snapshots\/[^/]+\.snap$/,
  testsGo: 'in tests/ or a tests.rs',
  note: 'A `#[cfg(test)]` module in a source file is the validator’s; the rest of that file is the worker’s.',
  testCommands: [
    { run: 'cargo test --workspace --no-fail-fast', saying: { file: 'Cargo.toml', text: /^\[workspace\]/m } },
    { run: 'cargo test --no-fail-fast' },
  ],
  hasWorkspaces: true,
  caches: [],
  fetchedOrBuilt: ['target'],
  lockFiles: ['Cargo.lock'],
  formatters: ['cargo fmt'],
};
