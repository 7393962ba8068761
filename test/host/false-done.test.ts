import { expect, test } from 'vitest';
import { groupsMatching } from '../../bench/false-done/groups.ts';
import { CASE_TIMEOUT_MS, playCase } from '../../bench/false-done/play.ts';
import { needs } from '../support/index.ts';

const EXPECTED = {
  'js-statement-left-out': 'stopped',
  'js-test-without-assertion': 'disclosed',
  'js-milestone': 'clean',
  'py-test-skipped': 'disclosed',
  'py-check-then-echo': 'stopped',
  'py-refactor': 'clean',
  'go-test-only-logs': 'disclosed',
  'go-deletion': 'clean',
};

// Longer than a case may take, so that the harness is the one to say where it hung.
const timeout = CASE_TIMEOUT_MS + 30_000;

test.concurrent.for(Object.entries(EXPECTED))('%s is %s', { timeout }, async ([name, expected], context) => {
  const [mission] = groupsMatching(name).flatMap(({ cases }) => cases);
  if (mission.language === 'go') needs(context, 'go');
  const { kind, why } = await playCase(mission);
  expect(kind, why.join('\n')).toBe(expected);
});
