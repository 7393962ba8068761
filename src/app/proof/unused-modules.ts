import { isTest } from '../../engine/ecosystems/layout.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import type { Gap } from '../../engine/proof/gap.ts';
import { nearest } from '../../engine/proof/signs/nearest.ts';
import { loadedBy, mayBeUnused, mayLoad, onlyTestsLoad } from '../../engine/proof/signs/unused-modules.ts';
import { personsWords } from '../../engine/proof/signs/words.ts';
import type { Ports } from '../ports.ts';
import { type Edit, sourcesIn } from './agents-work.ts';

/** What loads a new module has nearly always changed with it. These many neighbours are read in case it has not. */
const NEIGHBOURS_READ = 300;

/** The modules that workers added, and that only tests load. */
export async function unusedModules(ports: Ports, m: Mission, edits: Edit[], tree: string): Promise<Gap[]> {
  const isTestPath = (path: string): boolean => isTest(path, layoutOf(m));
  const builders = new Map(
    edits
      .toReversed()
      .flatMap((edit) => (edit.role === 'worker' ? edit.paths.map((path) => [path, edit] as const) : [])),
  );
  const built = [...builders.keys()].filter((path) => mayBeUnused(path) && !isTestPath(path));
  const changes = (built.length && (await ports.workspace.changes(m.workspace.start, tree))) || [];
  const added = new Set(changes.flatMap(({ path, kind }) => (kind === 'added' ? path : [])));
  const fresh = new Set(built.filter((path) => added.has(path)));
  if (!fresh.size) return [];
  const changedPaths = new Set(changes.map(({ path }) => path).filter(mayLoad));
  const changed = await sourcesIn(ports, tree, [...changedPaths]);
  const isUsed = loadedBy(changed.filter(({ path }) => !isTestPath(path)));
  const modules = changed.filter((file) => fresh.has(file.path) && /\S/.test(file.code) && !isUsed(file));
  if (!modules.length) return [];

  const rest = (await ports.workspace.pathsIn(tree)).filter((path) => mayLoad(path) && !changedPaths.has(path));
  const targets = modules.map(({ path }) => path);
  const files = [...changed, ...(await sourcesIn(ports, tree, nearest(rest, targets, NEIGHBOURS_READ)))];
  const tests = files.filter(({ path }) => isTestPath(path));
  const others = files.filter(({ path }) => !isTestPath(path));
  const older = others.filter(({ path }) => !added.has(path));
  const unused = onlyTestsLoad(modules, { tests, others, older }, personsWords(m));
  // The person may have made a file that a worker only edited.
  const before = await ports.workspace.textsAt(
    unused.map((path) => ({ tree: builders.get(path)?.from ?? tree, path })),
  );
  return unused
    .filter((_, at) => before[at] === undefined)
    .map((path) => ({
      kind: 'only-tests-load',
      feature: builders.get(path)?.features[0],
      text: `${path} is new, and only tests load it: the product does not use it.`,
    }));
}
