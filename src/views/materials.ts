import { type CheckResult, passes } from '../engine/checks/check-result.ts';
import type { Awaiting } from '../engine/checks/missing-tests.ts';
import { failureText, resultText } from '../engine/checks/wording.ts';
import type { AgentRole } from '../engine/mission/jobs.ts';
import type { WorkToShow } from '../engine/mission/work-to-show.ts';
import { lines, listed } from '../engine/wording.ts';
import { block } from './markdown.ts';

const WHOLE_EXAMPLE_CHARS = 3000;
const EXAMPLE_CHARS = 1500;

export type Diff = WorkToShow & ({ text: string } | { file: string });

/** What a brief shows of the project. `results` are those of the checks on the agent's own starting tree. */
export type Materials = {
  results: CheckResult[];
  awaiting: Awaiting[];
  diffs: Diff[];
  example?: { path: string; text: string };
};

/** A result from an earlier tree is left out, as is output that the brief has `already`. */
export function checkText({ results, awaiting }: Materials, role: AgentRole, command: string, already = ''): string {
  const result = results.find((each) => each.command === command);
  const files = awaiting.find((each) => each.command === command)?.files;
  if (files) {
    const missing = `\`${command}\` waits for ${files.length ? listed(files) : 'tests'}, which`;
    return role === 'worker'
      ? `${missing} the validator will write. Don’t run it; "done" is accepted while it waits.`
      : `${missing} ${role === 'validator' ? 'you' : 'a validator'} must write.`;
  }
  if (!result) return `\`${command}\``;
  return passes(result) || already.includes(result.output)
    ? resultText(result)
    : failureText([{ ...result, unlisted: [] }]);
}

const TITLES: Record<Diff['kind'], (subject: string) => string> = {
  feature: (subject) => `The diff of ${subject}`,
  fix: (subject) => `The diff of the fix to ${subject}`,
  dependency: (subject) => `What ${subject} built`,
  'since-pass': () => 'What has changed since the last PASS',
};

export function diffText(diff: Diff): string {
  const title = TITLES[diff.kind](diff.features.join(', '));
  return 'file' in diff ? `${title} is in ${diff.file}.` : `${title}:\n${block(diff.text)}`;
}

export function exampleText({ example }: Materials): string | undefined {
  if (!example) return undefined;
  const { path, text } = example;
  if (text.length <= WHOLE_EXAMPLE_CHARS) return `A test to follow, ${path}:\n${block(text.trimEnd())}`;
  // A blank line is the likeliest end of a test.
  const gap = text.lastIndexOf('\n\n', EXAMPLE_CHARS);
  const start = text.slice(0, Math.max(0, gap > EXAMPLE_CHARS / 2 ? gap : text.lastIndexOf('\n', EXAMPLE_CHARS)));
  return lines(`A test to follow is ${path}${start ? ', which starts:' : '.'}`, start && block(start));
}
