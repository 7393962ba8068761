import type { Ecosystem } from '../ecosystem.ts';

export const go: Ecosystem = {
  id: 'go',
  name: 'Go',
  markers: /^go\.(?:mod|work)$/,
  extensions: ['go'],
  // Support for the tests of `http` is called `httptest`. The exceptions are words, and products that test something.
  tests:
    /\/(?:_?fixtures|mock|[a-z\d]*fakes|internal\/(?:.*\/)?(?:test(?!imon|net)[a-z\d]+|golden)|(?!(?:la|con|at|pro|fas|shor|grea|speed|back|load|pen|ab|self)test\/)[a-z\d]+test)\/|(?:_fuzz|_mocks?|\/mock_\w+|[/_]test_?(?:util|helper)s?)\.go$/,
  testsGo: 'in *_test.go beside the code, with data in testdata/',
  testCommands: [{ run: 'go test ./...', beside: 'go.mod' }],
  caches: [],
  fetchedOrBuilt: ['vendor'],
  lockFiles: ['go.sum', 'go.work.sum'],
  formatters: ['gofmt -w .', 'go fmt ./...', 'goimports -w .'],
};
