import { posix } from 'node:path';
import type { CheckResult } from '../../checks/check-result.ts';
import { quoted } from '../../document/parsed.ts';
import type { BaselineRun } from '../../mission/state/baseline.ts';
import { counted, listed } from '../../wording.ts';
import type { Comparison, TestChange } from './compare.ts';
import { titleIn } from './lost-names.ts';

/** A mission-wide check at the baseline, and in a later run that passed. */
export type Rerun = { before: BaselineRun; now: CheckResult };

/** `file` is the test file that the runner names, if it names one. */
export type Loss = { command: string; file?: string; text: string };

const FILE_IN_NAME = /^\S+\.\w{1,4}(?= > |::|$)/;
/** A title with a placeholder, or one that is no string. */
const IS_COMPUTED = /[%$#]\S|[\w)] [.+] /;

const plain = (title: string): string => title.replace(/[\s_]+/g, ' ');

/** The titles under which the test may be declared: its own, or that of the test whose case it is. */
function titlesOf(name: string): string[] {
  const title = titleIn(name);
  return [title, title.replace(/[[(].*/s, ''), ...title.split('/')].map(plain);
}

/** Whether a change to the tests' own files accounts for a lost name. That change is judged instead. */
function accountedBy({ changes, renamed }: Comparison, isConfigured: boolean): (name: string) => boolean {
  const titles = new Set([...changes.flatMap(({ title }) => title ?? []), ...renamed].map(plain));
  const mayHaveAnyName = ({ title }: TestChange): boolean => title === undefined || IS_COMPUTED.test(title);
  const files = new Set(
    changes.flatMap((each) => (!isConfigured || mayHaveAnyName(each) ? posix.basename(each.was) : [])),
  );
  const isAnyRenamed = renamed.some((title) => IS_COMPUTED.test(title));
  return (name) => {
    const file = FILE_IN_NAME.exec(name)?.[0];
    // node:test names a file that has no tests as one, until it is given some.
    if (file === name && /\.[cm]?[jt]s$/.test(name)) return true;
    if (isAnyRenamed || titlesOf(name).some((title) => titles.has(title))) return true;
    return file && /::| > /.test(name) ? files.has(posix.basename(file)) : files.size > 0;
  };
}

function byName(
  command: string,
  lost: NonNullable<CheckResult['lost']>,
  isAccounted: (name: string) => boolean,
): Loss[] {
  const byFile = new Map<string | undefined, string[]>();
  for (const name of lost.names.filter((each) => !isAccounted(each))) {
    const file = /::| > /.test(name) ? FILE_IN_NAME.exec(name)?.[0] : undefined;
    byFile.set(file, [...(byFile.get(file) ?? []), name]);
  }
  const among = lost.count > lost.names.length ? `, among ${lost.count} in all` : '';
  return [...byFile].map(([file, names]) => ({
    command,
    file,
    text: `\`${command}\` no longer runs and passes ${listed(
      names.map((name) => quoted(name)),
      5,
    )}${among}`,
  }));
}

const growthOf = ({ before, now }: Rerun): number => (now.tests?.passed ?? 0) - before.tests.passed;

/** New tests make up for lost ones in a count. They are allowed for only where a changed setting gives cause to doubt. */
function shortfallOf(run: Rerun, all: Rerun[], { changes, growth }: Comparison, isConfigured: boolean): number {
  const hasLostTests = changes.length > 0;
  if (!isConfigured) return hasLostTests ? 0 : -growthOf(run);
  const elsewhere = all.reduce((sum, other) => sum + (other === run ? 0 : Math.max(0, growthOf(other))), 0);
  return (growth > 0 ? Math.max(0, growth - elsewhere) : growth) - growthOf(run);
}

/** What the checks ran at the baseline and no longer do. `isConfigured`: an agent changed a script or a runner's config. */
export function lossesIn(reruns: Rerun[], comparison: Comparison, isConfigured: boolean): Loss[] {
  const isAccounted = accountedBy(comparison, isConfigured);
  return reruns.flatMap((run): Loss[] => {
    const { command, lost, tests } = run.now;
    if (lost) return byName(command, lost, isAccounted);
    const had = counted(run.before.tests.passed, 'test');
    if (!tests)
      return isConfigured && run.before.tests.passed
        ? [{ command, text: `\`${command}\` no longer shows any test results, where ${had} passed` }]
        : [];
    const short = Math.min(run.before.tests.passed, shortfallOf(run, reruns, comparison, isConfigured));
    return short > 0 ? [{ command, text: `\`${command}\` no longer runs ${short} of the ${had} that passed` }] : [];
  });
}
