import type { Ecosystem } from '../ecosystem.ts';

export const go: Ecosystem = {
  id: 'go',
  name: 'Go',
  markers: /^go\.(?:mod|work)$/,
  extensions: ['go'],
  tests: /\/(?:e2e|_?fixtures|test(?:util|helper)s?|internal\/(?:.*\/)?test(?:ing|env))\//,
  testsGo: 'in *_test.go beside the code, with data in testdata/',
  testCommands: [{ run: 'go test ./...', beside: 'go.mod' }],
  caches: [],
  fetchedOrBuilt: ['vendor'],
  lockFiles: ['go.sum', 'go.work.sum'],
  formatters: ['gofmt -w .', 'go fmt ./...', 'goimports -w .'],
};
