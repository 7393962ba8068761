import { isTest } from '../../engine/ecosystems/layout.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import { isWritten } from '../../engine/proof/signs/find.ts';
import type { SourceText } from '../../engine/proof/signs/source-text.ts';
import type { Ports } from '../ports.ts';
import { sourcesIn } from './agents-work.ts';

/** A word that more files have is too common to judge. */
const FILES_READ = 100;

export const isSourceOf =
  (m: Mission) =>
  (path: string): boolean =>
    isWritten(path) && !isTest(path, layoutOf(m));

/** The source files that have a word. Undefined if they cannot all be read. */
export async function sourcesWith(
  ports: Ports,
  m: Mission,
  tree: string,
  word: string,
): Promise<SourceText[] | undefined> {
  const paths = (await ports.workspace.pathsWith(tree, word))?.filter(isSourceOf(m));
  return paths && paths.length <= FILES_READ ? sourcesIn(ports, tree, paths) : undefined;
}
