import type { Ecosystem } from '../ecosystem.ts';

export const ruby: Ecosystem = {
  id: 'ruby',
  name: 'Ruby',
  markers: /^(?:Gemfile|.+\.gemspec)$/,
  extensions: ['rb', 'rake', 'erb'],
  tests: /\/features\/(?:step_definitions|support)\b.*\.rb$/,
  top: { tests: /^\/spec\//, source: /^\/(?:lib|app)\// },
  hasSpecs: true,
  testsGo: 'in spec/ or test/',
  testCommands: [
    { run: 'bundle exec rspec', beside: '.rspec' },
    { run: 'bundle exec rspec', saying: { file: 'Gemfile', text: /^\s*gem ['"]rspec/m } },
    { run: 'bin/rails test', saying: { file: 'Gemfile', text: /^\s*gem ['"]rails['"]/m } },
    { run: 'bundle exec rake test', beside: 'Rakefile' },
  ],
  caches: ['.yardoc'],
  fetchedOrBuilt: ['vendor'],
  lockFiles: ['Gemfile.lock'],
  formatters: ['rubocop -a', 'standardrb --fix'],
};
