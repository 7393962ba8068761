import type { Ecosystem } from '../ecosystem.ts';

export const dart: Ecosystem = {
  id: 'dart',
  name: 'Dart',
  markers: /^pubspec\.yaml$/,
  extensions: ['dart'],
  tests: /\/test_driver\//,
  top: { source: /^\/lib\// },
  testsGo: 'in test/, as *_test.dart',
  testCommands: [
    { run: 'flutter test', saying: { file: 'pubspec.yaml', text: /\bsdk:\s*flutter\b/ } },
    { run: 'dart test' },
  ],
  caches: ['.dart_tool'],
  fetchedOrBuilt: ['build'],
  lockFiles: ['pubspec.lock'],
  formatters: ['dart format .'],
};
