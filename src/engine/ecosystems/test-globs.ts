export const DEFAULT_TEST_GLOBS: string[] = [
  '**/*.test.*',
  '**/*.spec.*',
  '**/*_test.*',
  '**/*_spec.*',
  '**/test_*.py',
  '**/conftest.py',
  '**/test/**',
  '**/tests/**',
  '**/__tests__/**',
  '**/spec/**',
];
