import {
  DECLARES_TEST,
  holdsTests,
  MANIFEST,
  RUNNER_CONFIG,
  RUNNER_SECTION,
  RUNNER_SETTING,
  SHARED_CONFIG,
  SKIPS_TEST,
  TEST_SCRIPT,
} from '../ecosystems/test-syntax.ts';
import type { Change } from '../workspace/change.ts';
import { editsIn, type FileEdit } from '../workspace/patch.ts';

type IsTest = (path: string) => boolean;

/** The files whose patch `weakenings` needs. */
export function pathsToInspect(changes: readonly Change[], isTest: IsTest): string[] {
  return changes.map(({ path }) => path).filter((path) => SHARED_CONFIG.test(path) || holdsTests(path, isTest));
}

const count = (lines: string[], pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length;
const tests = (n: number): string => (n === 1 ? '1 test' : `${n} tests`);

function scriptsIn(lines: string[]): Map<string | undefined, string | undefined> {
  return new Map(lines.flatMap((line) => [...line.matchAll(TEST_SCRIPT)]).map(([, name, body]) => [name, body]));
}

function changedSettings({ path, kind }: Change, edit: FileEdit | undefined): string[] {
  if (RUNNER_CONFIG.test(path)) return [`The test runner's config ${path} was ${kind}.`];
  if (!edit || kind === 'added' || !SHARED_CONFIG.test(path)) return [];
  const before = scriptsIn(MANIFEST.test(path) ? edit.removed : []);
  const after = scriptsIn(MANIFEST.test(path) ? edit.added : []);
  const scripts = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
  if (scripts.length > 0) return scripts.map((name) => `The "${name}" script in ${path} was changed.`);
  const touched = count([...edit.added, ...edit.removed], RUNNER_SETTING) + count(edit.context, RUNNER_SECTION);
  return touched > 0 ? [`The test settings in ${path} were changed.`] : [];
}

function lostTests({ path, kind }: Change, edit: FileEdit | undefined, isTest: IsTest): string[] {
  if (kind === 'deleted' && isTest(path)) return [`The test file ${path} was deleted.`];
  if (!edit || !holdsTests(path, isTest)) return [];
  const removed = count(edit.removed, DECLARES_TEST) - count(edit.added, DECLARES_TEST);
  const skipped = count(edit.added, SKIPS_TEST) - count(edit.removed, SKIPS_TEST);
  return [
    ...(removed > 0 ? [`${path} lost ${tests(removed)}.`] : []),
    ...(skipped > 0 ? [`${path} newly skips or singles out ${tests(skipped)}.`] : []),
  ];
}

/** One sentence for each change that could make checks pass more easily. They are flags for a reader, not verdicts. */
export function weakenings(changes: readonly Change[], patch: string, isTest: IsTest): string[] {
  const edits = editsIn(patch);
  const body = (lines: string[] = []): string => lines.join('\n');
  const arrived = changes.filter(({ path, kind }) => kind === 'added' && isTest(path));
  const newTests = new Set(arrived.map(({ path }) => body(edits.get(path)?.added)).filter(Boolean));
  return changes.flatMap((change) => {
    const edit = edits.get(change.path);
    const settings = changedSettings(change, edit);
    const moved = change.kind === 'deleted' && newTests.has(body(edit?.removed));
    return settings.length > 0 || moved ? settings : lostTests(change, edit, isTest);
  });
}

/** Flags a changed file that a check runs as its program, such as `check.sh` in `sh check.sh`. */
export function changedCheckScripts(changes: readonly Change[], commands: string[], isTest: IsTest): string[] {
  const program = /(?<=^|[;&|(] ?|\b(?:(?:ba|z)?sh|node|python3?|ruby|perl|tsx|php) )["']?(?:\.\/)?([^\s;&|()"']+)/g;
  const scripts = new Set(commands.flatMap((command) => [...command.matchAll(program)].map(([, path]) => path)));
  return changes
    .filter(({ path, kind }) => kind !== 'added' && scripts.has(path) && !isTest(path))
    .map(({ path, kind }) => `${path}, which a check runs, was ${kind}.`);
}
