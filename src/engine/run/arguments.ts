import { type Parsed, refused } from '../document/parsed.ts';
import { parseAssignments } from '../settings/assign.ts';
import { SETTING_TYPES } from '../settings/keys.ts';
import type { SettingsLayer } from '../settings/settings.ts';

export type Launch = {
  session: string;
  resume: boolean;
  plugin?: string;
  agent?: string;
  model: string;
  effort: string;
  budgetUsd?: number;
};

/** Hook events and partial replies are asked for as signs of life. */
const HEADLESS = [
  '-p',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--verbose',
  '--include-hook-events',
  '--include-partial-messages',
];

/** The prompt goes on stdin, where no flag that takes a list can swallow it. */
export function hostArguments(launch: Launch, flags: string[]): string[] {
  const { session, resume, plugin, agent, model, effort, budgetUsd } = launch;
  return [
    ...HEADLESS,
    ...[resume ? '--resume' : '--session-id', session],
    ...(plugin ? ['--plugin-dir', plugin] : []),
    ...(agent ? ['--agent', agent] : []),
    ...(model === 'inherit' ? [] : ['--model', model]),
    ...['--effort', effort],
    ...(budgetUsd === undefined ? [] : ['--max-budget-usd', String(budgetUsd)]),
    ...flags,
  ];
}

/** The model that these flags for `claude` choose, if any. */
export function modelIn(flags: string[]): string | undefined {
  const at = flags.findLastIndex((flag) => /^--model(?:=|$)/.test(flag));
  return at < 0 ? undefined : flags[at]?.slice('--model='.length) || flags[at + 1];
}

const RESERVED: [RegExp, string][] = [
  [/^(?:-[rc]|--(?:resume|continue|session-id|fork-session|agent))$/, 'The runner chooses the session and its agent.'],
  [/^--(?:output|input)-format$/, 'The runner reads Claude Code’s output itself; `--json` before the `--` gives JSON.'],
  [/^(?:-w|--worktree)$/, 'A mission works in the project’s own folder; run it inside a worktree instead.'],
  [/^--bare$/, 'It turns off the hooks that run a mission.'],
  [/^--max-budget-usd$/, 'maxCostUsd=<dollars> holds across restarts.'],
];

export const flagProblems = (flags: string[]): string[] =>
  flags
    .map((flag) => flag.replace(/=.*/s, ''))
    .flatMap((flag) => RESERVED.flatMap(([name, why]) => (name.test(flag) ? [`Leave out ${flag}. ${why}`] : [])));

/** A task may start with `x=1`, so a word with spaces is a setting only when its key is a setting's. */
function isAssignment(word: string): boolean {
  const key = /^([a-z][\w.]*)=/i.exec(word)?.[1];
  return key !== undefined && (SETTING_TYPES.has(key) || !/\s/.test(word));
}

export function readWords(words: string[], flags: string[]): Parsed<{ task: string; layer: SettingsLayer }> {
  const layer = parseAssignments(words.filter(isAssignment));
  const problems = [...(layer.ok ? [] : layer.problems), ...flagProblems(flags)];
  if (!layer.ok || problems.length) return refused(problems);
  const task = words.filter((word) => !isAssignment(word)).join(' ');
  return { ok: true, value: { task: task.trim(), layer: layer.value } };
}
