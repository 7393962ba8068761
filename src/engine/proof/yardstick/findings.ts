import { quoted } from '../../document/parsed.ts';
import { union } from '../../union.ts';
import { lines, listed } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { Gap } from '../gap.ts';
import type { TestChange } from './compare.ts';
import { blankReasons, type ChangedTest, type Reason } from './reasons.ts';

/** One way in which the earlier tests changed. Without a `reason` it is unproven. `file` is what a reason must name. */
export type Difference = { file: string; feature?: string; reason?: Reason } & (
  | { test: TestChange }
  | { text: string }
);

const FILES_ASKED_FOR = 40;
const HOW = { gone: 'Gone', off: 'No longer run', changed: 'Changed' };

function testsText(file: string, tests: TestChange[]): string {
  const parts = Object.entries(HOW).flatMap(([how, word]) => {
    const titles = tests.flatMap((test) => (test.how === how && test.title !== undefined ? quoted(test.title) : []));
    return titles.length ? `${word}: ${listed(union(titles), 5)}.` : [];
  });
  if (parts.length) return `Earlier tests in ${file} changed, with no reason given. ${parts.join(' ')}`;
  const what = tests.some(({ how }) => how === 'gone') ? 'was deleted' : 'changed';
  return `${file}, which holds what earlier tests use or expect, ${what} with no reason given.`;
}

const remedyFor = (files: string[]): string =>
  lines(
    'Tests from before the mission are its yardstick. If the task calls for such a change, add this to your REPORT, with the statement that calls for it in place of each …:',
    blankReasons(files.slice(0, FILES_ASKED_FOR)),
    files.length > FILES_ASKED_FOR && `There are ${files.length} such files. A folder stands for all that are in it.`,
    'Otherwise put the tests back as they were. Report FAIL if they then fail, or if a worker must put back a script or setting.',
  );

/** One for each file. A validator is not sent back for a gap that an earlier one has left on record. */
export function findingsOf(differences: Difference[], known: Gap[]): Finding[] {
  const byFile = new Map<string, Difference[]>();
  for (const each of differences) if (!each.reason && !byFile.get(each.file)?.push(each)) byFile.set(each.file, [each]);
  const texts = new Set(known.map(({ text }) => text));
  const gaps = [...byFile].map(([file, all]) => {
    const tests = all.flatMap((each) => ('test' in each ? each.test : []));
    const others = all.flatMap((each) => ('text' in each ? each.text : []));
    const text = [...(tests.length ? [testsText(file, tests)] : []), ...others].join(' ');
    return { file, gap: { kind: 'changed-test', feature: all.at(-1)?.feature, text } };
  });
  const remedy = remedyFor(gaps.map(({ file }) => file));
  return gaps.map(({ gap }) => (texts.has(gap.text) ? gap : { ...gap, remedy }));
}

export function explainedIn(differences: Difference[]): ChangedTest[] {
  const all = differences.flatMap(({ file, feature, reason }) =>
    reason ? { file, feature: feature ?? reason.feature, why: reason.why } : [],
  );
  return [...new Map(all.map((each) => [each.file, each])).values()];
}
