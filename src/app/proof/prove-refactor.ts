import { isSourceCode } from '../../engine/ecosystems/file-kinds.ts';
import { splitTests } from '../../engine/ecosystems/inline-tests.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import { onlyImportsDiffer } from '../../engine/proof/change/nature.ts';
import { newFailures, type Trial } from '../../engine/proof/trial/reading.ts';
import { VERDICTS, type Verdict } from '../../engine/proof/trial/verdicts.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import { textsOf } from '../workspace/sides.ts';
import { type Proving, whyUnloaded } from './unloaded.ts';

/** Shows that the tests from before a refactor still pass, and that some check loads what it changed. */
export async function proveRefactor(proving: Proving): Promise<Verdict> {
  const fault = await whyOldTestsFail(proving);
  if (fault || !proving.written.length) return fault ?? VERDICTS.onlyRemoves;
  return (await whyUnloaded(proving)) ?? VERDICTS.keepsBehaviour;
}

async function whyOldTestsFail(proving: Proving): Promise<Verdict | undefined> {
  const { ports, work, files, start, tests, commands, trials } = proving;
  const old = tests.filter(({ kind }) => kind !== 'added');
  const texts = await textsOf(ports, start, work.tree, old);
  const repointed = texts.filter(
    ({ change: { path, kind }, before, after }) =>
      kind === 'modified' && isSourceCode(path) && onlyImportsDiffer(path, before, after),
  );
  const paths = pathsOf(old).filter((path) => !repointed.some(({ change }) => change.path === path));
  if (!paths.length) return undefined;

  const inline = texts.filter(({ change }) => change.side);
  // New tests may need what the refactor added. One that a check names stays, or that check could not run.
  const added = tests.filter(({ path, kind, side }) => kind === 'added' && !side && !`${commands}`.includes(path));
  const layers = [{ tree: start, paths: [...paths, ...pathsOf(added)] }];
  const runWith = (command: string, sources: Record<string, string | null>): Promise<Trial> => {
    const mixed = inline.map(({ change: { path }, before, after }) => [
      path,
      splitTests(path, sources[path] ?? after).source + splitTests(path, before).tests,
    ]);
    return trials.run([command], { layers, texts: { ...sources, ...Object.fromEntries(mixed) } });
  };
  for (const command of commands) {
    const { result } = await runWith(command, {});
    if (!result) continue;
    // Another feature may have changed the behaviour, and its tests, on purpose.
    const without = await runWith(command, Object.fromEntries(files.map((file) => [file.path, file.without])));
    if (!(await trials.canPass([command]))) return VERDICTS.failsInCopy([command]);
    const usual = latestCheck(work.m, command)?.result;
    const anyway = without.result ? newFailures(usual, without.result) : [];
    const failing = newFailures(usual, result).filter((name) => !anyway.includes(name));
    if (!without.result || failing.length) return VERDICTS.changesBehaviour(command, paths, failing);
  }
  return undefined;
}
