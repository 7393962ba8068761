// How tests are declared, skipped and configured. `proof/weakening.ts` looks for these in a change.

export const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|playwright|cypress|karma|ava)\.(?:config|workspace|conf)\.\w+|\.mocharc\.\w+|\.?pytest\.(?:ini|toml)|tox\.ini|conftest\.py|nextest\.toml|phpunit\.xml|\.rspec)$/;
export const MANIFEST = /(?:^|\/)package\.json$/;
export const TEST_SCRIPT = /"((?:pre|post)?test(?::[^"]{0,80})?)": ?("(?:[^"\\]|\\.)*")/g;
/** Files that configure the runner among other things, and the lines in them that do. */
export const SHARED_CONFIG =
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|vite\.config\.\w+|[Mm]akefile|[Jj]ustfile)$/;
export const RUNNER_SETTING =
  /^\s*(?:\[tool[.:]pytest|\[\[test\]\]|(?:addopts|testpaths|norecursedirs|python_(?:files|classes|functions)|(?:doc|auto)?tests?|harness) ?=|"?(?:test(?:Match|Regex|PathIgnorePatterns)|passWithNoTests)\b|"(?:jest|mocha|ava)": ?\{|test:)/;
/** A line inside one of these belongs to the runner, whatever it says. */
export const RUNNER_SECTION = /^\s*(?:\[tool[.:]pytest|test:)/;

export const DECLARES_TEST =
  /^\s*(?:(?:await )?(?:t\.)?[xf]?(?:it|test)(?:\.\w+){0,3}[(`]|(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@Test\b)/;
export const SKIPS_TEST =
  /\b(?:it|test|describe|suite|t|ctx|this)(?:\.concurrent)?\.(?:skip|skipIf|todo|only|fails|failing)\b|^\s*(?:x(?:it|test|describe)|f(?:it|describe))\(|['"`], ?\{ ?(?:skip|todo|only): ?(?!false|[ \d])|\bpytest\.(?:mark\.)?(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|\bt\.Skip(?:f|Now)?\(|#\[ignore\b|@(?:Disabled|Ignore)\b/;

/** Rust keeps unit tests in the source files. */
export const holdsTests = (path: string, isTest: (path: string) => boolean): boolean =>
  isTest(path) || path.endsWith('.rs');
