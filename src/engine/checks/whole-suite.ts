import { posix } from 'node:path';

// Read from the text alone. To miss a whole suite costs a second run of it, so doubt counts as a filter.

export type Scripts = Record<string, string>;

/** A package's usual test command, which is run in `folder`, and the scripts of its package.json. */
export type Suite = { folder: string; ecosystem: string; run: string; scripts: Scripts };

const LAUNCHER =
  /^(?:\w+=\S*|env|time|timeout \S+|cross-env|npx|bunx|c8|nyc|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pdm|pipenv|coverage) run(?: -m)?|python[\d.]*(?: -[A-Za-ln-z])* -m)(?: --?(?:y|yes|no-install))? /;
const SCRIPT = /^(?:npm|pnpm|yarn|bun)(?: (?:run|run-script|-s|--silent))* ([\w:.-]+)(.*)$/;
const WITH_A_HARMLESS_VALUE = / (?:--(?:test-)?reporter|--tb|--cov|--import|--config|-n|-timeout|-p(?= no:)) \S+/g;
const FILTER =
  /^(?:-[kmtg]\w*(?<!-timeout|-tags)|--?(?:run=|skip|short|grep|filter|ignore|deselect|exclude|only|shard|changed|lf|last-failed|lib|doc|bin|package|project|workspace=|test-?(?:name|path|skip|only)|Dtest|collect-only|version|help).*)$/i;
const NARROWS_NOTHING = /^(?:run|discover|\d+|\d?>.*|\.\/?)$/;
const TEST_FOLDER = /^(?:\.\/)?(?:tests?|spec)\/?$/;
const TASKS = ['make test', 'make check', 'just test', 'task test'];
const OTHER_RUNNERS: Record<string, string[]> = {
  python: ['pytest', 'unittest', 'tox', 'nox', 'python manage.py test'],
  rust: ['cargo nextest'],
  jvm: ['mvn verify', 'gradle check', 'gradle build'],
};
const MAX_SCRIPT_DEPTH = 3;

function unlaunched(step: string): string {
  const bare = step
    .replace(/^[^\s=]*\//, '')
    .replace(/^(gradle|mvn)w\b/, '$1')
    .replace(/^python[\d.]+/, 'python');
  return LAUNCHER.test(bare) ? unlaunched(bare.replace(LAUNCHER, '')) : bare;
}

/** The programs that a command runs, with package scripts replaced by theirs. */
function stepsOf(command: string, scripts: Scripts, depth = MAX_SCRIPT_DEPTH): string[] {
  return command.split(/&&|\|\|?|[;\n()]/).flatMap((text) => {
    const step = unlaunched(text.replace(/['"]/g, '').trim().replace(/\s+/g, ' '));
    const [, name = '', rest = ''] = SCRIPT.exec(step) ?? [];
    const body = depth > 0 && Object.hasOwn(scripts, name) ? scripts[name] : undefined;
    if (typeof body === 'string') return stepsOf(body + rest, scripts, depth - 1);
    return step ? step.replace(/^(?:pnpm|yarn) (?!test\b)/, '') : [];
  });
}

/** The program, and the words that choose what it runs. */
function essenceOf(step: string): string {
  const words = step.replace(WITH_A_HARMLESS_VALUE, '').split(' ');
  const chooses = (word: string): boolean =>
    word.startsWith('-') ? word === '--test' || FILTER.test(word) : !NARROWS_NOTHING.test(word);
  return words.filter(chooses).join(' ');
}

/** Whether the check runs the usual command, its script's runner, or the same runner with no file or name filter. */
export function runsWholeSuite(check: string, { folder, ecosystem, run, scripts }: Suite): boolean {
  const usual = stepsOf(run, scripts).map(essenceOf);
  const runner = usual.findLast((step) => /test|jest|mocha|spec|\bava\b|\btap\b/.test(step)) ?? usual.at(-1) ?? '';
  const whole = new Set([runner, ...TASKS, ...(OTHER_RUNNERS[ecosystem] ?? [])]);
  // A script's own list of files is no wider than what its runner finds unaided.
  const bareRunner = /^(?:(?:node|tsx) --test|vitest|jest|mocha|ava|tap)\b/.exec(runner)?.[0];
  if (bareRunner) whole.add(bareRunner);
  let at = './';
  return check.split(/&&|[;\n]/).some((part) => {
    const target = /^[\s(]*cd\s+["']?([^\s"']+)/.exec(part)?.[1];
    if (target) at = posix.join(at, target, '/');
    const named = /(?:--prefix|--dir|--cwd|-C)[ =](\S+)/.exec(part);
    if (posix.join(at, named?.[1] ?? '', '/') !== (folder || './')) return false;
    return stepsOf(part.replace(named?.[0] ?? '', ''), scripts)
      .map(essenceOf)
      .some((step) => whole.has(step) || whole.has(withoutTestFolder(step)));
  });
}

function withoutTestFolder(step: string): string {
  const words = step.split(' ');
  return TEST_FOLDER.test(words.at(-1) ?? '') ? words.slice(0, -1).join(' ') : step;
}
