import type { Ecosystem } from '../ecosystem.ts';

export const jvm: Ecosystem = {
  id: 'jvm',
  name: 'JVM',
  markers: /^(?:pom\.xml|(?:settings|build)\.gradle(?:\.kts)?|build\.sbt)$/,
  extensions: ['java', 'kt', 'kts', 'scala', 'groovy'],
  // Source sets: test, testFixtures, testDemo, androidTest, androidTestDebug, commonTest, integration-test, it.
  // All the source of a module called *-tests is for tests.
  tests: /\/src\/(?:test(?:[A-Z\d-][\w-]*)?|[a-z]\w*Test(?:[A-Z]\w*)?|[a-z]+-test|it)\/|-tests\/(?:[^/]+\/)?src\//,
  source: /\/src\/(?:main|[a-z]\w*Main)\//,
  hasSpecs: true,
  testsGo: 'in src/test/ or another test source set',
  testCommands: [
    { run: './gradlew test', beside: 'gradlew' },
    { run: './mvnw test', beside: 'mvnw' },
    { run: 'mvn test', beside: 'pom.xml' },
    { run: 'sbt test', beside: 'build.sbt' },
    { run: 'gradle test' },
  ],
  hasWorkspaces: true,
  caches: ['.gradle', '.kotlin', '.cxx', '.bloop'],
  fetchedOrBuilt: ['build', 'target', 'out'],
  lockFiles: ['gradle.lockfile'],
  formatters: ['./gradlew spotlessApply', 'mvn spotless:apply', 'ktlint --format', 'scalafmt'],
};
