import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isTest } from '../../src/engine/ecosystems/layout.ts';
import { layoutOf } from './layout-of.ts';

const words = (text: string) => text.split(/\s+/).filter(Boolean);

/** Model-labelled. Each has its marker files, then its tests, then its source. */
const PROJECTS = {
  JavaScript: [
    'package.json cypress.config.js',
    `src/cart.test.ts src/Cart.spec.tsx test/data/a.json src/__tests__/cart.js src/net/__mocks__/http.ts
     cypress/support/e2e.js e2e/login.ts index.test-d.ts test.js src/setupTests.ts src/parse/fixtures/a.css
     src/mocks/handlers.ts src/__snapshots__/a.snap tests-e2e/login.ts app/cart/page.test.tsx test/app/page.tsx`,
    `src/latest.ts src/contest/vote.ts src/commands/test.ts vitest.config.ts tsconfig.test.json src/ab-test.ts
     app/test/page.tsx src/routes/test/+page.svelte app/league/fixtures/Table.tsx docker-compose.test.yml
     .github/workflows/unit_test.yml`,
  ],
  Django: [
    'manage.py',
    `shop/tests.py shop/tests/factories.py shop/test_views.py conftest.py shop/fixtures/test_orders.json
     shop/tests/fixtures/orders.json shop/tests/templates/base.html features/steps/pay.py features/pay.feature`,
    'shop/models.py shop/fixtures/countries.json shop/templates/mail/test/body.html shop/api_spec.py shop/testing/client.py',
  ],
  Python: [
    'pyproject.toml',
    'testing/plugin.py test.py src/acme/io_test.py',
    'src/acme/test.py src/acme/spec/model.py',
  ],
  Go: [
    'go.mod',
    `tax/tax_test.go tax/testdata/rates.txtar tax/taxtest/server.go internal/testenv/env.go store/mocks/Store.go
     store/mock_store.go store/storefakes/fake.go tax/fixtures/hook.json e2e/setup.go`,
    'tax/tax.go latest/version.go backtest/run.go internal/testimonials/list.go spec/schema.go cmd/test.go',
  ],
  Rust: [
    'Cargo.toml crates/lex/Cargo.toml',
    'crates/lex/src/token/tests.rs crates/lex/tests/all.rs crates/lex/src/snapshots/a.snap .github/fixtures/a/in.toml',
    'crates/lex/src/type_spec.rs crates/lex/src/spec/mod.rs src/cmd/test.rs benches/lex.rs',
  ],
  Java: [
    'settings.gradle',
    'api/src/test/java/ATest.java api/src/testFixtures/java/Orders.java api/src/it/java/A.java src/test/resources/p/src/main/A.java',
    'api/src/main/java/org/shop/test/Rule.java api/src/main/resources/fixtures/a.json api/build.gradle',
  ],
  Android: [
    'settings.gradle.kts app/build.gradle.kts',
    'app/src/testPaid/kotlin/Screens.kt app/src/androidTest/kotlin/Robot.kt app/src/androidTestDebug/AndroidManifest.xml',
    'app/src/paid/kotlin/Screens.kt app/src/latest/kotlin/Flags.kt',
  ],
  'Kotlin Multiplatform': [
    'settings.gradle.kts',
    'io/src/commonTest/kotlin/Files.kt io/src/iosTest/kotlin/Files.kt',
    'doubles/src/commonMain/kotlin/shop/test/FakeClock.kt',
  ],
  '.NET': [
    'Shop.sln src/Shop.Web/Shop.Web.csproj src/Shop.Web.Tests/Shop.Web.Tests.csproj',
    'src/Shop.Web.Tests/Routes.cs src/Shop.Web.Tests/Shop.Web.Tests.csproj src/Shop.Tests.Unit/data.json src/Shop.Specs/A.cs',
    'src/Shop.Web/Routes.cs src/Shop.Contests/Vote.cs src/Shop.Testing/Host.cs',
  ],
  Swift: [
    'Package.swift',
    'Tests/ShopTests/Support/server.key Tests/LinuxMain.swift',
    'Sources/Shop/Cart.swift Sources/Shop/test/Probe.swift',
  ],
  Xcode: ['Shop.xcodeproj/project.pbxproj', 'ShopUITests/Info.plist Shop.xctestplan', 'Shop/Info.plist'],
  Ruby: [
    'Gemfile',
    'spec/cart_spec.rb spec/cassettes/pay.yml test/fixtures/users.yml features/support/env.rb app/javascript/a.test.js',
    'lib/shop/test/helpers.rb app/models/product_spec.rb config/environments/test.rb',
  ],
  PHP: ['composer.json', 'tests/CartTest.php src/Cart/Tests/A.php Cart/Test/Unit/A.php', 'src/Test/Client.php'],
  Elixir: [
    'mix.exs',
    'test/support/case.ex lib/shop/cart_test.exs',
    'lib/shop/test/proxy.ex config/test.exs priv/templates/a_test.exs',
  ],
  CMake: [
    'CMakeLists.txt tests/CMakeLists.txt',
    'tests/CMakeLists.txt tests/data/tls/ca.pem unittest/main.cpp src/io_unittest.cc src/test_lock.c',
    'src/latest.c src/io_spec.h CMakeLists.txt',
  ],
  Dart: [
    'pubspec.yaml',
    'test/a_test.dart integration_test/app.dart test_driver/a.dart',
    'lib/src/test/kit.dart dart_test.yaml',
  ],
  OpenAPI: ['.spectral.yaml', 'spec/fixtures/order.json', 'spec/v2/orders.yaml spec/v2/orders.json orders.spec.yaml'],
  'no marker': ['', 'test/run.sh cli.bats a_test.go test_a.py a.spec.js', 'test run.sh attest/sign.sh'],
  'a mixed monorepo': [
    'package.json api/mix.exs api/assets/package.json site/manage.py svc/go.mod gem/a.gemspec droid/build.gradle',
    `lib/test/a.js api/test/a.exs api/assets/lib/test/a.json svc/paytest/a.json gem/spec/a.yml site/blog/tests.py
     web/fixtures/a.json src/main/test/a.xml svc/ui/cart.spec.ts`,
    `api/lib/test/a.ex api/lib/test/a.json paytest/a.json spec/a.yml site/blog/fixtures/a.json
     droid/src/main/test/a.xml svc/cart_spec.go`,
  ],
};

test.each(Object.entries(PROJECTS))('%s: each file goes to its role', async (_, lists) => {
  const [markers, tests, source] = lists.map(words);
  const layout = await layoutOf([...markers, ...tests, ...source]);
  expect(tests.filter((path) => !isTest(path, layout))).toEqual([]);
  expect(source.filter((path) => isTest(path, layout))).toEqual([]);
});

test('a marker among tests or dependencies makes no package', async () => {
  const layout = await layoutOf(words('test/app/mix.exs node_modules/a/package.json vendor/a/go.mod'));
  expect(layout.survey.packages).toEqual([]);
  expect(isTest('test/app/lib/a.ex', layout)).toBe(true);
});

test('testGlobs replace all that was found', async () => {
  const layout = { ...(await layoutOf(['mix.exs'])), testGlobs: ['lib/qa/**', '*.check.exs'] };
  const paths = words('lib/qa/a.ex lib/a.check.exs test/a_test.exs lib/a.ex');
  expect(paths.filter((path) => isTest(path, layout))).toEqual(['lib/qa/a.ex', 'lib/a.check.exs']);
  expect(paths.filter((path) => isTest(path, { ...layout, testGlobs: [] }))).toEqual([]);
});

describe('in any project', () => {
  const SEEDED = { seed: 13, numRuns: 300 };
  const oneOf = (text: string) => fc.constantFrom(...words(text));
  const pathTo = (folders: string, names: string) =>
    fc.tuple(fc.array(oneOf(folders), { maxLength: 3 }), oneOf(names)).map((parts) => parts.flat().join('/'));
  const FOLDERS = 'a b lib app src main Sources test spec fixtures templates A.Tests';
  const FILES = 'a.js a.py a.go a.rs A.java A.cs A.swift a.rb a.php a.ex a.c a.dart a.json';
  const MARKERS = `package.json manage.py go.mod Cargo.toml pom.xml A.csproj Package.swift Gemfile composer.json mix.exs
    CMakeLists.txt pubspec.yaml`;
  const file = pathTo(FOLDERS, FILES);
  const markers = fc.array(pathTo(FOLDERS, MARKERS), { maxLength: 12 });
  const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), SEEDED);

  test('no marker takes the top test folder from the validators', () =>
    holds(markers, markers, file, async (outside, inside, path) => {
      const layout = await layoutOf([...outside, ...inside.map((marker) => `test/${marker}`)]);
      expect(isTest(`test/${path}`, layout)).toBe(true);
    }));

  test('no marker takes a plainly named file from the workers', () =>
    holds(markers, pathTo('a b lib app src main Sources', FILES), async (paths, path) => {
      expect(isTest(path, await layoutOf(paths))).toBe(false);
    }));

  test('the markers in one folder change nothing in another', () =>
    holds(markers, markers, file, async (own, others, path) => {
      const mine = own.map((marker) => `one/${marker}`);
      const all = [...mine, ...others.map((marker) => `another/${marker}`)];
      expect(isTest(`one/${path}`, await layoutOf(all))).toBe(isTest(`one/${path}`, await layoutOf(mine)));
    }));

  test('the order of the files does not matter', () =>
    holds(markers, async (paths) => {
      expect(await layoutOf(paths.toReversed())).toEqual(await layoutOf(paths));
    }));
});
