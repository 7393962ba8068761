import { posix } from 'node:path';
import { holdsBehaviour } from '../../engine/ecosystems/file-kinds.ts';
import { isTest } from '../../engine/ecosystems/layout.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import type { ChangedFile } from '../../engine/proof/change/take-out.ts';
import { importsByName, namesTheOriginal } from '../../engine/proof/trial/leads-outside.ts';
import { VERDICTS, type Verdict } from '../../engine/proof/trial/verdicts.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import type { Work } from './examiner.ts';
import type { FeatureChange } from './feature-change.ts';
import type { Alteration, Trials } from './trials.ts';

/** All that one feature's proof works with. `written` are those of its files in which it wrote code. */
export type Proving = FeatureChange & {
  written: ChangedFile[];
  ports: Ports;
  work: Work;
  commands: string[];
  trials: Trials;
};

/** No language reads this, and it is a stray tag to PHP and to a component's compiler. */
const UNPARSABLE = ')]} <?php )]} <script> )]} </script> "\'\n';
const MAX_TESTS_READ = 20;

const unparsable = (paths: string[]): Alteration => ({
  texts: Object.fromEntries(paths.map((path) => [path, UNPARSABLE])),
});

/** Undefined if the checks load the copy's changed files. Otherwise, whose fault it is that they don't. */
export async function whyUnloaded(proving: Proving): Promise<Verdict | undefined> {
  const { written, commands, trials } = proving;
  const paths = written.map(({ path }) => path);
  const { result } = await trials.run(commands, unparsable(paths));
  if (result) return (await trials.canPass([result.command])) ? undefined : VERDICTS.failsInCopy([result.command]);
  return (await leadsOutside(proving, paths))
    ? VERDICTS.testsOriginal(commands, paths)
    : VERDICTS.neverLoaded(commands, paths);
}

async function leadsOutside({ ports, work, tests, commands, trials }: Proving, paths: string[]): Promise<boolean> {
  const { workspace } = ports;
  const [all, layout, changed] = [await workspace.pathsIn(work.tree), layoutOf(work.m), new Set(pathsOf(tests))];
  const named = all.filter((path) => isTest(path, layout) && commands.some((command) => command.includes(path)));
  const likely = (named.length ? named : all.filter((path) => changed.has(path))).slice(0, MAX_TESTS_READ);
  const texts = await Promise.all(
    likely.map(async (path) => ({ path, text: await workspace.textIn(work.tree, path) })),
  );
  if (namesTheOriginal(workspace.folder, commands, texts)) return true;
  if (!importsByName(paths, texts)) return false;
  // If they load the copy's files beside these, it is the copy that they test.
  const folders = new Set(paths.map(posix.dirname));
  const beside = all.filter(
    (path) => folders.has(posix.dirname(path)) && holdsBehaviour(path) && !isTest(path, layout),
  );
  return beside.length === paths.length || (await trials.run(commands, unparsable(beside))).reading === 'passed';
}
