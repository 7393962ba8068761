import { mayHoldInlineTests } from '../ecosystems/inline-tests.ts';
import type { AreaRule } from './areas.ts';
import type { Actor, Role } from './context.ts';
import { ask, deny, type Verdict } from './verdict.ts';

export type PathRule = AreaRule | 'outside-project' | 'plugin' | 'mission-settings' | 'whole-project';

const MAX_SHOWN = 200;

/** A path or name as quoted text of bounded length, with no control character left raw. */
export const shown = (text: string): string =>
  JSON.stringify(text.length > MAX_SHOWN ? `…${text.slice(-MAX_SHOWN)}` : text);

export const ROLE_ADVICE: Record<Role, string> = {
  orchestrator: 'The orchestrator changes no project file: dispatch a worker for code or a validator for tests.',
  worker:
    'Workers leave tests to the validator: name the test change under testsNeeded in your handoff. The project’s layout makes this a test; if it is none, hand off "blocked", and the person can override that with testGlobs.',
  validator:
    'Validators change only tests: list the fault under issues in your report. Put a new test where the project keeps its others; if this is one, say so in your report, and the person can set testGlobs.',
  other: 'This agent holds no feature, so it only reads: report what should change.',
};

const STATE_ADVICE: Record<Role, string> = {
  orchestrator: 'To change the plan, use the Write or Edit tool on .mission/features.json.',
  worker: 'Put notes in .mission/worker-logs/ and results in your handoff.',
  validator: 'Put attachments in .mission/reports/ (not as round-N.md) and the verdict in your report.',
  other: 'Put your findings in your reply.',
};

const INLINE_TESTS_ADVICE = 'A #[cfg(test)] module in it is yours: add or change that with Edit, and nothing else.';

const ADVICE: Record<PathRule, (actor: Actor, path: string, temp?: string) => string> = {
  role: ({ role }, path, temp) =>
    `is outside this role's area. ${role === 'validator' && mayHoldInlineTests(path) ? INLINE_TESTS_ADVICE : ROLE_ADVICE[role]} Scratch files, such as a throwaway test, go in the temp folder${temp ? `, ${shown(temp)}` : ''}.`,
  'feature-files': ({ files = [] }) =>
    `is outside this feature's files (${shown(files.join(', '))}) while other workers run. Leave it, and say in your handoff what it needs.`,
  'mission-state': ({ role }) => `is kept by the mission's engine. ${STATE_ADVICE[role]}`,
  'mission-settings': () => "holds the person's mission settings. Ask them to use /mission-config.",
  credentials: () =>
    'may hold credentials. Read an example file such as .env.example, or `source` a dotenv file without printing it. Otherwise ask the person, who can list it in allowedPaths.',
  'git-folder': () => "is git's own data. Use ordinary git commands, with `git -c key=value` for a setting.",
  'host-settings': () => "is part of Claude Code's configuration. Ask the person to change it.",
  'whole-project': () => 'holds the whole project. Name the files that you mean.',
  plugin: () => 'is part of the Mission plugin. Leave it as it is, and tell the person if it is at fault.',
  'outside-project': () =>
    'is outside the project. Use the project or the temp folder, or ask the person to list it in allowedPaths.',
};

const IF_REFUSED: Record<Role, string> = {
  orchestrator: 'end your turn with NEEDS HUMAN and the exact command',
  worker: 'hand off "blocked" with the exact command',
  validator: 'put the exact command in your report',
  other: 'put the exact command in your reply',
};

/** The person reads this at the prompt. Where nobody can answer one, the call fails and the model reads it. */
export const needsApproval = (rule: string, { role }: Actor, what: string): Verdict =>
  ask(
    rule,
    `${what}, which needs the person's approval. If it is refused, as it always is under \`mission run\`, try no other way: ${IF_REFUSED[role]}, for the person to run.`,
  );

export function refusal(rule: PathRule, actor: Actor, path: string, temp?: string): Verdict {
  return deny(
    rule === 'role' ? `${actor.role}-writes` : rule,
    `${shown(path || '.')} ${ADVICE[rule](actor, path, temp)}`,
  );
}
