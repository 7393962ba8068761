import { expect, test } from 'vitest';
import { onlyWatches, watchesFiles } from '../../src/engine/checks/watching.ts';

const each = (text: string) => text.trim().split(/\n\s*/);

test.for(
  each(`
  jest --watch
  npx -y jest@29 --watchAll
  CI=1 ./node_modules/.bin/jest src --watchAll=true
  node --experimental-vm-modules node_modules/jest/bin/jest.js --watch
  npm exec -- vitest watch
  pnpm vitest --watch
  node --test --watch
  node --import tsx --watch src/main.ts
  cd web && npx tsc -w | tee log
  npm run build; yarn mocha -w 2>&1
  (cross-env A=1 nodemon --exec "npm test")
  cargo watch -x test
  uv run ptw
  python -m pytest_watch
  ng test --watch
  karma start --no-single-run
  ./gradlew test -t
  dotnet watch test
  npm test -- --watch
  bash -c 'tsc --watch'`),
)('`%s` watches', (command) => expect(watchesFiles(command)).toBe(true));

test.for(
  each(`
  jest --watch=false
  jest --watchAll=false
  jest --watchAll false
  jest --watchAll --no-watchAll
  jest --watch $FLAGS
  jest -w 2
  jest --watchman
  jest -t "--watch mode"
  vitest run watch
  vitest --no-watch
  vitest
  ng test --watch=false
  npm test -- --watchAll=false
  npm test -w packages/a
  pnpm -w test
  grep -w watch log
  echo tsc -w
  node cli.js --watch
  node --test test/watch.test.js
  cargo test watch
  nodemon --version
  command -v nodemon
  yarn add nodemon
  tsc -w & sleep 5; test -f out.js
  (tsc -w; true) & npm test
  timeout 5 tsc -w
  tsc -w | grep -m1 Found
  npm test || jest --watch
  if false; then tsc -w; fi
  f() { tsc -w; }; true`),
)('`%s` is not known to watch', (command) => expect(watchesFiles(command)).toBe(false));

/** Each process is `parent command`. They are numbered from 2, under the check's shell. */
const waits = (rows: string[], output = '') =>
  onlyWatches(
    1,
    ['0 bash -c check', ...rows].map((row, at) => {
      const [parent, ...words] = row.split(' ');
      return { pid: at + 1, parent: Number(parent), words };
    }),
    output,
  );

test('a watcher is seen behind shells, package scripts and pipes, whatever it has started', () => {
  expect(waits(['1 cat', '1 npm test', '3 sh -c x', '4 node /p/.bin/jest --watch', '5 node worker.js'])).toBe(true);
  expect(waits(['1 java -cp x org.gradle.wrapper.GradleWrapperMain test -t', '1 tee log'])).toBe(true);
  expect(waits(['1 /bin/cargo-watch watch -x test'])).toBe(true);
});

test('a runner that hides its arguments, or is configured to watch, is known by its last words', () => {
  expect(waits(['1 node (vitest)'], '\x1b[42m PASS \x1b[49m Waiting for file changes...\n press h\n')).toBe(true);
  expect(waits(['1 ng test'], 'Chrome 120 (Linux): Executed 3 of 3 SUCCESS (0.1 secs)\n')).toBe(true);
  expect(waits(['1 ng test'], 'Chrome 120 (Linux): Executed 3 of 30 SUCCESS (0.1 secs)\n')).toBe(false);
  expect(waits(['1 ng test --watch=false'], 'TOTAL: 3 SUCCESS\n')).toBe(false);
});

test('a check that has anything else alive may yet end', () => {
  const said = 'Watching for file changes.\n';
  expect(waits(['1 node /p/.bin/tsc -w', '1 sleep 20'], said)).toBe(false);
  expect(waits(['1 timeout 20 tsc -w', '2 node /p/.bin/tsc -w'], said)).toBe(false);
  expect(waits(['1 node --test', '2 node /p/.bin/tsc -w'], said)).toBe(false);
  expect(waits(['1 node (vitest)'], said)).toBe(false);
  expect(waits(['1 node /p/.bin/jest'], said)).toBe(false);
  expect(waits(['1 cat'], said)).toBe(false);
});
