import type { Ecosystem } from '../ecosystem.ts';

export const dotnet: Ecosystem = {
  id: 'dotnet',
  name: '.NET',
  markers: /^.+\.(?:slnx?|(?:cs|fs|vb)proj)$/,
  extensions: ['cs', 'fs', 'vb', 'razor', 'cshtml'],
  // A test project's folder: Acme.Tests, Acme.Test, Acme.UnitTests, Acme.Tests.Integration, Acme.Specs.
  tests: /\/(?:[^/]*Tests|[^/]+\.(?:(?:Unit|Integration)?Test|Specs|Test(?:Util(?:s|ities)|Helpers?)))(?:\.[^/]+)?\//,
  testsGo: 'in a project named *.Tests',
  testCommands: [{ run: 'dotnet test' }],
  hasWorkspaces: true,
  caches: ['.vs'],
  // Not `bin`: an ignored one may be a repository of the person's own scripts.
  fetchedOrBuilt: ['obj', 'TestResults'],
  lockFiles: ['packages.lock.json'],
  formatters: ['dotnet format'],
};
