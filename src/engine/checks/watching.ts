import { stripVTControlCharacters } from 'node:util';
import { PastLimit } from '../shell/limits.ts';
import { forEachChild, parseScript, type SyntaxNode } from '../shell/syntax.ts';

/** A process of a running check. */
export type CheckProcess = { pid: number; parent: number; words: string[] };

const WATCH = /^--watch(?:=true)?$/;
const W_OR_WATCH = /^(?:-w|--watch(?:=true)?)$/;

/** Programs, and what makes each one watch: an option, a subcommand, or with neither, nothing more than its name. */
const WATCHERS: { programs: string; option?: RegExp; subcommand?: RegExp }[] = [
  { programs: 'jest react-scripts craco', option: /^--watch(?:All|-all)?(?:=true)?$/ },
  { programs: 'vitest', option: W_OR_WATCH, subcommand: /^(?:watch|dev)$/ },
  { programs: 'tsc vue-tsc tsgo mocha _mocha ava webpack webpack-cli rollup vite babel swc sass', option: W_OR_WATCH },
  { programs: 'ng esbuild tsup tailwindcss svelte-check', option: WATCH },
  { programs: 'node bun deno', option: /^--watch(?:-path)?(?:=(?!false$).*)?$/ },
  { programs: 'tsx', option: WATCH, subcommand: /^watch$/ },
  { programs: 'karma', option: /^--(?:no-single-run|single-run=false)$/ },
  { programs: 'cargo dotnet parcel', subcommand: /^watch$/ },
  { programs: 'mix', subcommand: /^test\.watch$/ },
  { programs: 'gradle gradlew', option: /^(?:-t|--continuous)$/ },
  { programs: 'pytest', option: /^--looponfail$/ },
  { programs: 'gotestsum', option: WATCH },
  { programs: 'nodemon cargo-watch ptw pytest-watch pytest_watch pytest-watcher watchexec phpunit-watcher' },
];

/** With one of these a watcher ends by itself. */
const RUNS_ONCE =
  /^(?:--(?:watch(?:All|-all)?|continuous)[= ]false|--no-(?:watch(?:All|-all)?|continuous)|--(?:run|single-run|exitcrash|once|dump|help|version|listTests|showConfig|init)|-h)$/;

/** Runners that a configuration file can make watch, or whose process hides its arguments. */
const MAY_WATCH = /^(?:jest|vitest|_?mocha|karma|ng|react-scripts|craco|ava|tsc|webpack|rollup|gradlew?|guard|sbt)$/;
const WAITING =
  /(?:waiting|watching) for (?:file |source )?changes|^Watch Usage|Guard is now watching|Monitoring source files|: Executed (\d+) of \1\b|^TOTAL: \d+ (?:SUCCESS|FAILED)/i;
const LAST_LINES = 3;

const INTERPRETER = /^(?:node|python[\d.]*|ruby|php|(?:ba|da|z)?sh)$/;
/** Runs the program that follows it. */
const LAUNCHER =
  /^(?:npx|bunx|pnpx|env|cross-env|exec|command(?! -[vV])|time|nice|(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv|pdm) run|pnpm|yarn) /;
/** Ends only when what it started does. */
const WAITS_FOR_CHILD = /^(?:(?:ba|da|z)?sh|npm|npx|pnpm|yarn|bun|corepack|cross-env|g?make|just|uv|poetry|time)$/;
/** Ends only when its input does. */
const PASSES_ON = /^(?:cat|tee|tail)$/;
/** Ends early, and so may end a watcher that feeds it. */
const CUTS_SHORT = /^(?:head|[ef]?grep|rg|sed|awk|read|timeout)$/;

const nameOf = (path = ''): string =>
  path.replace(/^.*[\\/]/, '').replace(/(?:-cli)?\.(?:[cm]?js|exe|cmd|bat)$|(?<=.)@.*/, '');

const isOption = (word: string): boolean => word.startsWith('-');

/** The program that does the work, and its arguments: for `npx jest -i` or `node .bin/jest -i`, `jest -i`. */
function unwrapped([first, ...args]: string[]): string[] {
  const name = nameOf(first);
  const launcher = LAUNCHER.exec([name, ...args].join(' '))?.[0];
  if (launcher) {
    const rest = args.slice(launcher.trim().split(' ').length - 1);
    const start = rest.findIndex((word) => !isOption(word) && !/^\w+=/.test(word));
    return start < 0 ? [name] : unwrapped(rest.slice(start).filter((word, at) => at !== 1 || word !== '--'));
  }
  // Gradle's script becomes this.
  const gradle = args.findIndex((word) => /^org\.gradle\.\w+\.Gradle\w*Main$|gradle-[\w.-]+\.jar$/.test(word));
  if (name === 'java' && gradle >= 0) return ['gradle', ...args.slice(gradle + 1)];
  const script = args.findIndex((word) => !isOption(word));
  if (!INTERPRETER.test(name) || script < 0) return [name, ...args];
  const own = args.slice(0, script);
  if (own.some((word) => /^(?:--watch|--test$|-\w*[cep]$)/.test(word))) return [name, ...own];
  // Vitest names its process `node (vitest)`.
  return [nameOf(args[script]?.replace(/^\((.*)\)$/, '$1')), ...args.slice(script + 1)];
}

const runsOnce = (args: string[]): boolean =>
  args.some((word, at) => RUNS_ONCE.test(word) || RUNS_ONCE.test(`${word} ${args[at + 1]}`));

function isWatcher(words: string[]): boolean {
  const [name = '', ...all] = unwrapped(words);
  const args = all.includes('--') ? all.slice(0, all.indexOf('--')) : all;
  const row = WATCHERS.find(({ programs }) => programs.split(' ').includes(name));
  if (!row || runsOnce(args) || (name === 'vitest' && args[0] === 'run')) return false;
  const { option, subcommand } = row;
  if (!option && !subcommand) return !args.some((word) => /^-[vV]$/.test(word));
  return !!subcommand?.test(args[0] ?? '') || args.some((word) => option?.test(word));
}

/** `npm test -- --watch`. Another script's `--watch` may mean anything. */
function asksTestsToWatch([first, ...args]: string[]): boolean {
  const given = /^(?:npm (?:run )?test --|(?:pnpm|yarn) (?:run )?test) /.test([nameOf(first), ...args].join(' '));
  return given && !runsOnce(args) && args.some((word) => /^--watch(?:All)?(?:=true)?$/.test(word));
}

function wordsOf(node: SyntaxNode): string[] {
  if (node.type !== 'Command' || !node.name) return [];
  return [node.name, ...node.args].flatMap((word) => (word.type === 'Word' ? [word.value] : []));
}

/** Only what is sure to run counts, so branches, loops, functions and all after `||` do not. */
function holdsWatcher(node: SyntaxNode): boolean {
  if (node.type === 'Command') {
    const words = wordsOf(node);
    const script = /^(?:ba|da|z)?sh$/.test(nameOf(words[0])) && /^-[a-z]*c$/.test(words[1] ?? '') && words[2];
    if (script) return watchesFiles(script);
    // A variable may hold the `false` that turns watching off.
    return !words.slice(1).some((word) => /[$`]/.test(word)) && (isWatcher(words) || asksTestsToWatch(words));
  }
  if (node.type === 'Statement' && node.background) return false;
  if (node.type === 'Pipeline' && node.commands.some((stage) => CUTS_SHORT.test(wordsOf(stage)[0] ?? ''))) return false;
  if (node.type === 'AndOr') {
    const or = node.operators.indexOf('||');
    return node.commands.slice(0, or < 0 ? undefined : or + 1).some(holdsWatcher);
  }
  if (!/^(?:Script|Statement|Pipeline|Subshell|BraceGroup|CompoundList|Redirected)$/.test(node.type)) return false;
  let found = false;
  forEachChild(node, (child) => {
    found ||= holdsWatcher(child);
  });
  return found;
}

/** Whether a command's text alone shows that it waits, in the foreground, for files to change. */
export function watchesFiles(command: string): boolean {
  try {
    return holdsWatcher(parseScript(command));
  } catch (error) {
    if (error instanceof PastLimit) return false;
    throw error;
  }
}

function saysItWaits(words: string[], output: string): boolean {
  const [name = '', ...args] = unwrapped(words);
  if (!MAY_WATCH.test(name) || runsOnce(args)) return false;
  const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
  return lines
    .filter((line) => line.trim())
    .slice(-LAST_LINES)
    .some((line) => WAITING.test(line) && isOwnWords(name, line));
}

/** A test can print a watcher's words too, so these runners must show their own whole line. */
function isOwnWords(name: string, line: string): boolean {
  if (name === 'vitest')
    return /^ *(?:PASS|FAIL) +(?:Tests failed\. Watching|Waiting) for file changes\.\.\./.test(line);
  if (name.endsWith('mocha')) return line.includes('[mocha] waiting for changes');
  return !/^(?:jest|react-scripts|craco|ava)$/.test(name) || line.startsWith('Watch Usage');
}

/**
 * Whether a check that has gone quiet and idle waits for nothing but a watcher. Words in its output are not enough.
 * Anything else that lives, such as a test that started the watcher or a `sleep` beside it, may yet end the check.
 */
export function onlyWatches(shell: number, processes: CheckProcess[], output: string): boolean {
  const kindsUnder = ({ pid, words }: CheckProcess): string[] => {
    if (isWatcher(words) || saysItWaits(words, output)) return ['watcher'];
    const children = processes.filter(({ parent }) => parent === pid);
    const names = [nameOf(words[0]), ...(nameOf(words[0]) === 'node' ? [nameOf(words[1])] : [])];
    if (children.length && names.some((name) => WAITS_FOR_CHILD.test(name))) return children.flatMap(kindsUnder);
    return PASSES_ON.test(nameOf(words[0])) ? [] : ['other'];
  };
  const kinds = processes.filter(({ pid }) => pid === shell).flatMap(kindsUnder);
  return kinds.length > 0 && !kinds.includes('other');
}
