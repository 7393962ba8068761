// The names that tests have in any ecosystem, or in none. Each pattern sees a slash before every name.

const TEST_FOLDER =
  /\/(?:tests?|Tests|__(?:tests|snapshots)__|e2e|tests[_-]\w+|(?:unit|integration|functional|acceptance|e2e|smoke|system|regression|ui)[_-]tests?|test[_-](?:unit|integration|e2e))\//;
const SUPPORT_FOLDER =
  /\/test[_-]?(?:data|files|fixtures|resources|assets|utils?|helpers?|support|mocks|harness|suites?|apps?|projects?)\//;
// Among an application's pages and handlers, these words are its own subject, such as a league's fixtures.
const DOUBLES_FOLDER = /\/(?:fixtures|mocks)\/(?<!\/(?:app|pages|routes|components|views|controllers|public)\/.*)/;
const TEST_FILE = /[._]test\.[^/]*$|\/(?:test_[^/]*|conftest)\.py$|\.(?:feature|bats|golden)$/;
const TOOL_CONFIG = /\/(?:tsconfig|(?:docker-)?compose|dart_test)\.[^/]*(?:json|ya?ml)$|\/\.github\/workflows\//;
const SPEC = /\/spec\/|[._]spec\.[^/]*$/;
const DOCUMENT = /\.(?:ya?ml|json|md|mdx|rst|adoc|txt|html|xml|pdf|png|svg|proto)$/;
const SPEC_SUPPORT = /\/spec\/(?:.*\/)?(?:fixtures?|support|helpers|data)\//;

export const hasTestName = (path: string): boolean =>
  [TEST_FOLDER, SUPPORT_FOLDER, DOUBLES_FOLDER].some((folder) => folder.test(path)) ||
  (TEST_FILE.test(path) && !TOOL_CONFIG.test(path));

/** A document called a spec is a specification, such as an API's. */
export const hasSpecName = (path: string): boolean =>
  SPEC.test(path) && (!DOCUMENT.test(path) || SPEC_SUPPORT.test(path));
