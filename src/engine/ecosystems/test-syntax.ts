// How tests are declared, skipped and configured, for `proof/yardstick`.

export const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:vitest|vite|jest|playwright|cypress|karma|ava)\.(?:config|workspace|conf)\.\w+|\.mocharc\.\w+|\.?pytest\.(?:ini|toml)|tox\.ini|conftest\.py|nextest\.toml|phpunit\.xml(?:\.dist)?|\.rspec|Rakefile|pom\.xml|build\.gradle(?:\.kts)?|CMakeLists\.txt|go\.work)$/;
export const MANIFEST = /(?:^|\/)package\.json$/;
export const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'workspaces'];
export const MAKEFILE = /(?:^|\/)(?:[Mm]akefile|[Jj]ustfile)$/;
/** Files in sections, of which only some are the runner's. */
export const SHARED_CONFIG = /(?:^|\/)(?:pyproject\.toml|setup\.cfg|Cargo\.toml)$/;
export const RUNNER_SECTION = /^\[(?:tool[.:]pytest|\[test\]|workspace\])/;
export const RUNNER_SETTING = /^\s*(?:(?:doc|auto)?tests?|harness) ?=/;

/** What tests compare with whole, so that an addition changes it too. */
export const SNAPSHOT = /\.(?:snap|snapshot|ambr|golden)$/;
export const EXPECTED = /snap|golden|expect|want|approved|baseline|\.(?:out|stdout|stderr)$|output/i;

// The rest match a statement's words and signs, joined by single spaces, with `"` before each string and no parentheses.

export const IMPORTS =
  /^(?:import |from .* import |(?:pub )?use |using [\w .]+$|package |# include|require(?:_relative)? "|(?:const|let|var) [^=]* = (?:require|await import) "|sys \. path \. )/;
/** Tests and suites that are calls, with a title as their first argument. */
export const CALLS_TEST =
  /^(?:await |return )?(?:(?:t|Deno) \. )?(?:[xf]?it|x?test|specify|scenario|testWidgets|\w+ \. Run)(?: \. (?!describe|step|extend|use|before|after)\w+)*$/;
export const CALLS_SUITE = /^(?:await )?(?:test \. |RSpec \. )?(?:[xf]?describe|x?context|suite|group)(?: \. \w+)*$/;
export const DEFINES_TEST = /(?:^|\s)(?:def|func|function|void) ((?:[tT]est|Example|Fuzz)(?!Main\b)\w*)(?: |$)/;
export const DEFINES_SUITE = /(?:^|\s)(?:class|mod|module|namespace|defmodule) (\w+)/;
export const MARKS_TEST = /^(?:@ \w*Test\b|# \[ (?:\w+ : : )?(?:rs)?test\b|\[ (?:Fact|Theory|Test\w*)\b)/;
export const SWITCHES_OFF =
  /^x(?:it|test|describe|context)\b|\b(?:skip|skip[iI]f|skipUnless|runIf|todo|fixme|fails|failing|xfail|expectedFailure|ignore|should_panic|Disabled|Ignore|Skip)\b(?! : false)/;
export const IS_CONDITIONAL = /\b(?:skip[iI]f|skipUnless|runIf)\b|\bskip : (?!true\b|")/;
export const SINGLES_OUT = /^f(?:it|describe)\b|\bonly\b(?! : false)/;
/** What follows one of these in its function may never run. */
export const LEAVES =
  /^(?:if .* )?(?:return|continue|break|skip|pytestmark =|(?:t|ctx|this|test|self|pytest) \. (?:[sS]kip\w*|todo|xfail|importorskip)|(?:process|sys|os) \. [eE]xit)(?: |$)/;
