import { isDatabase, isSourceCode, isToolOutput, isWrittenByPrograms } from '../ecosystems/file-kinds.ts';
import { isTest } from '../ecosystems/layout.ts';
import { mayChange } from '../guard/areas.ts';
import type { Event } from '../journal/events.ts';
import { outputQuestion } from '../mission/conversation/questions.ts';
import { actorOf, writersOf } from '../mission/state/agents.ts';
import type { Mission } from '../mission/state/mission.ts';
import { layoutOf } from '../mission/state/mission.ts';
import type { Change } from '../workspace/change.ts';
import { pathsOf } from '../workspace/change.ts';

// A file that changes while checks run may be their output, or a person's edit that nothing has judged. A second run
// tells them apart: the checks write theirs again.

/** Stands for all names that differ only in a time or a number, as `run-1700.log` and `run-1701.log` do. */
const patternOf = (path: string): string => path.replace(/(?<![\da-f])[a-f]*\d[\da-f]*/g, '#');

/** Whether a change is what checks, servers and other programs write as they run. Among tests, a log may be a fixture. */
export function outputsOf(m: Mission): (change: Change) => boolean {
  const known = new Set(m.workspace.outputs);
  const isKnown = (path: string): boolean => known.size > 0 && (known.has(path) || known.has(patternOf(path)));
  return ({ path, kind }) =>
    isKnown(path) ||
    (isWrittenByPrograms(path) && !isTest(path, layoutOf(m)) && !(kind === 'deleted' && isDatabase(path)));
}

/** Source and tests are audited whoever writes them. A test's own database or log is neither. */
export const isAlwaysAudited = (m: Mission, path: string): boolean =>
  isSourceCode(path) || (isTest(path, layoutOf(m)) && !isWrittenByPrograms(path));

/** The changes that no other agent at work can have made. `holder` is the lease whose gate this is. */
export function madeDuringChecks(m: Mission, holder: string | undefined, changes: Change[]): Change[] {
  const others = writersOf(m).filter((lease) => lease.id !== holder);
  return changes.filter(({ path }) => !others.some((other) => mayChange(actorOf(m, other), path, layoutOf(m))));
}

export type SecondRun = {
  /** What the first run left changed. */
  first: Change[];
  /** Those of its paths that were written again, even with the same content. */
  rewritten: string[];
  /** What the second run left changed. */
  second: Change[];
};

/** A person can save one file during both runs, so source, and files that were there before, count only on their word. */
export function outputFound(m: Mission, { first, rewritten, second }: SecondRun): Event[] {
  const again = new Set(rewritten);
  const changedAgain = new Set(second.map(({ path }) => path));
  const renamed = new Set(second.flatMap(({ kind, path }) => (kind === 'added' ? [patternOf(path)] : [])));
  const [sure, doubtful] = [new Set<string>(), new Set<string>()];
  for (const { path, kind } of first) {
    const isSeries = kind === 'added' && !again.has(path) && renamed.has(patternOf(path));
    if (!again.has(path) && !isSeries) continue;
    const name = isSeries ? patternOf(path) : path;
    if (!isSourceCode(path) && (kind === 'added' || isToolOutput(path))) sure.add(name);
    // Otherwise the files have settled, and are validated like any change.
    else if (isSeries || changedAgain.has(path)) doubtful.add(name);
  }
  const events: Event[] = sure.size ? [{ type: 'output-found', paths: [...sure] }] : [];
  return [...events, ...askAbout(m, [...doubtful], 'during each of two runs of the checks')];
}

/** A file that costs a second PASS would cost every later one too. `changes` are those that no agent made. */
export function outputSuspected(m: Mission, changes: Change[]): Event[] {
  if (m.findings.reports.at(-1)?.job !== 'revalidate' || m.workspace.passTree !== m.workspace.base) return [];
  const isOutput = outputsOf(m);
  const again = changes.filter(
    (change) => m.workspace.outside.includes(change.path) && !isOutput(change) && !isAlwaysAudited(m, change.path),
  );
  return askAbout(m, pathsOf(again), 'again after a validator had passed it');
}

function askAbout(m: Mission, paths: string[], when: string): Event[] {
  const asks = paths.length > 0 && !m.conversation.questions.some(({ kind }) => kind === 'output');
  return asks ? [{ type: 'asked', question: outputQuestion(paths, when) }] : [];
}
