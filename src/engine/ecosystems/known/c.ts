import type { Ecosystem } from '../ecosystem.ts';

export const c: Ecosystem = {
  id: 'c',
  name: 'C and C++',
  markers: /^(?:CMakeLists\.txt|meson\.build|configure\.ac)$/,
  extensions: ['c', 'h', 'cc', 'hh', 'cpp', 'hpp', 'cxx'],
  tests:
    /\/(?:Test|testing|fuzz(?:ing|ers?)?|unit_?tests?)\/|(?:[_-](?:unit)?tests?|[a-z\d]Tests?|\/test_\w+|\/tests|[/_]test_?(?:util|helper|harness)s?)\.(?:cc?|cpp|cxx|hh?|hpp)$/,
  testsGo: 'in tests/ or *_test.*',
  testCommands: [
    { run: 'cmake -B build && cmake --build build && ctest --test-dir build', beside: 'CMakeLists.txt' },
    { run: 'meson test -C build', beside: 'meson.build' },
    { run: 'make check' },
  ],
  hasWorkspaces: true,
  caches: ['CMakeFiles'],
  fetchedOrBuilt: ['build', '_deps'],
  lockFiles: ['conan.lock'],
  // clang-format takes only a list of files.
  formatters: [],
};
