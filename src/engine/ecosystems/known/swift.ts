import type { Ecosystem } from '../ecosystem.ts';

export const swift: Ecosystem = {
  id: 'swift',
  name: 'Swift',
  markers: /^(?:Package\.swift|Podfile|.+\.xcodeproj)$/,
  extensions: ['swift'],
  tests: /\/[^/]*Test(?:s|Helpers?|Support|Util(?:s|ities))\/|Tests\.swift$|\.xctestplan$/,
  top: { source: /^\/Sources\// },
  hasSpecs: true,
  testsGo: 'in Tests/ or a target named *Tests',
  testCommands: [{ run: 'swift test', beside: 'Package.swift' }],
  caches: ['DerivedData', 'xcuserdata'],
  fetchedOrBuilt: ['.build', 'Pods', 'Carthage'],
  lockFiles: ['Package.resolved', 'Podfile.lock'],
  formatters: ['swift format --in-place --recursive .', 'swiftformat .'],
};
