import { cannotFail } from '../../checks/cannot-fail.ts';
import {
  MAKEFILE,
  MANIFEST,
  RUNNER_CONFIG,
  RUNNER_KEYS,
  RUNNER_SECTION,
  RUNNER_SETTING,
  SHARED_CONFIG,
} from '../../ecosystems/test-syntax.ts';
import { parsedJson } from '../../runners/json.ts';
import type { Versions } from '../signs/find.ts';

const PROGRAM = /(?<=^|[;&|(] ?|\b(?:(?:ba|z)?sh|node|python3?|ruby|perl|tsx|php) )["']?(?:\.\/)?([^\s;&|()"']+)/g;
const TEST_SCRIPT =
  /(?:^|\/)(?:(?:scripts?|tools|bin|\.?ci)\/[^/]*(?:test|check)[^/]*|[^/]*(?:test|check|ci)[^/]*\.sh)$/;
const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da)?sh\b/;

const wordsIn = (command: string): string[] => command.split(/[\s;&|()"']+/);
const runs = (command: string, path: string): boolean =>
  [...command.matchAll(PROGRAM)].some(([, program]) => program === path);

/** Whether the file may decide which tests these checks run. */
export const mayConfigure = (path: string, commands: string[]): boolean =>
  [RUNNER_CONFIG, MANIFEST, MAKEFILE, SHARED_CONFIG, TEST_SCRIPT].some((name) => name.test(path)) ||
  commands.some((command) => runs(command, path));

const fieldsOf = (value: unknown): Map<string, unknown> =>
  new Map(value && typeof value === 'object' ? Object.entries(value) : []);

/** A package's scripts or a Makefile's recipes, by name. */
function scriptsIn(path: string, text: string): Map<string, string> {
  if (MANIFEST.test(path))
    return new Map([...fieldsOf(fieldsOf(parsedJson(text)).get('scripts'))].map(([name, body]) => [name, `${body}`]));
  const rules = [...text.replaceAll('\\\n', ' ').matchAll(/^([\w-]+):(.*)((?:\n[\t ].*)*)/gm)];
  return new Map(
    rules.map(([, name = '', needs = '', recipe = '']) => {
      const steps = recipe.split('\n').flatMap((line) => line.trim().replace(/^@/, '') || []);
      const all = [...(needs.trim() ? [`make ${needs}`] : []), ...steps.map((step) => step.replace(/^-.*/, 'true'))];
      return [name, all.map((step) => `(${step})`).join(' && ') || 'true'];
    }),
  );
}

/** The scripts that the command names, and those that they name. */
function scriptsRunBy(command: string, path: string, text: string): Map<string, string> {
  const runner = MANIFEST.test(path) ? /\b(?:npm|pnpm|yarn|bun|run-[sp])\b|--run\b/ : /\b(?:make|just)\b/;
  const scripts = scriptsIn(path, text);
  const reached = new Map<string, string>();
  const bodies = [command];
  for (const body of bodies)
    for (const name of runner.test(body) ? wordsIn(body) : []) {
      const script = scripts.get(name);
      if (script === undefined || reached.has(name)) continue;
      reached.set(name, script);
      bodies.push(script);
    }
  return reached;
}

/** The part of a file that bears on which tests run, so that a new dependency is no change to it. */
export function settingsIn(path: string, text: string | undefined, commands: string[]): string {
  if (text === undefined) return '';
  if (SHARED_CONFIG.test(path))
    return text
      .split(/^(?=\[)/m)
      .flatMap((section) =>
        RUNNER_SECTION.test(section) ? section.trim() : section.split('\n').filter((line) => RUNNER_SETTING.test(line)),
      )
      .join('\n');
  if (!MANIFEST.test(path)) return text;
  const fields = fieldsOf(parsedJson(text));
  const scripts = [...commands, 'npm test'].flatMap((command) => [...scriptsRunBy(command, path, text).values()]);
  return [...scripts, ...RUNNER_KEYS.map((key) => JSON.stringify(fields.get(key)))].filter(Boolean).join('\n');
}

/** Whether the change leaves a script of this check unable to fail. */
export function disarms({ path, before, after }: Versions, command: string): boolean {
  if (before === undefined || after === undefined) return false;
  const isDisarmed = (old: string | undefined, now: string): boolean =>
    old !== undefined && old !== now && cannotFail(now) && !cannotFail(old);
  if (!MANIFEST.test(path) && !MAKEFILE.test(path))
    return runs(command, path) && (path.endsWith('.sh') || SHELL_SCRIPT.test(after)) && isDisarmed(before, after);
  const earlier = scriptsIn(path, before);
  return [...scriptsRunBy(command, path, after)].some(([name, now]) => isDisarmed(earlier.get(name), now));
}
