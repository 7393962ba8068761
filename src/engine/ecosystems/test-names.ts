// The names that tests have in any ecosystem, or in none. Each pattern sees a slash before every name.

// `dart_test.yaml` configures Dart's runner.
const TEST =
  /\/(?:tests?|__tests__|test[_-]?(?:data|files|fixtures|resources|utils?|helpers?|support|mocks)|(?:unit|integration|functional|acceptance|e2e|smoke)[_-]tests?)\/|[._]test\.(?<!\/dart_test\.(?=yaml$))[^/]*$|\/(?:test_[^/]*|conftest)\.py$|\.(?:feature|bats)$/;
const SPEC = /\/spec\/|[._]spec\.[^/]*$/;
const DOCUMENT = /\.(?:ya?ml|json|md|mdx|rst|adoc|txt|html|xml|pdf|png|svg|proto)$/;
const SPEC_SUPPORT = /\/spec\/(?:.*\/)?(?:fixtures?|support|helpers|data)\//;

export const hasTestName = (path: string): boolean => TEST.test(path);

/** A document called a spec is a specification, such as an API's. */
export const hasSpecName = (path: string): boolean =>
  SPEC.test(path) && (!DOCUMENT.test(path) || SPEC_SUPPORT.test(path));
