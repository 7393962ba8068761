import type { Ecosystem } from '../ecosystem.ts';

export const php: Ecosystem = {
  id: 'php',
  name: 'PHP',
  markers: /^composer\.json$/,
  extensions: ['php'],
  tests: /\/(?:Test\/(?:Unit|Integration|Functional)|features\/bootstrap)\/|\.phpt$/,
  hasSpecs: true,
  testsGo: 'in tests/',
  testCommands: [
    { run: 'php artisan test', beside: 'artisan' },
    { run: 'vendor/bin/pest', saying: { file: 'composer.json', text: /"pestphp\/pest"/ } },
    { run: 'vendor/bin/phpunit' },
  ],
  caches: ['.phpunit.cache', '.phpunit.result.cache', '.php-cs-fixer.cache'],
  fetchedOrBuilt: ['vendor'],
  lockFiles: ['composer.lock'],
  formatters: ['php-cs-fixer fix', 'vendor/bin/pint'],
};
