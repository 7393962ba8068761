import { featuresToCome } from '../../engine/contract/postponed.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Gap } from '../../engine/proof/gap.ts';
import { lineAt } from '../../engine/proof/signs/name-uses.ts';
import { suspectInputs } from '../../engine/proof/signs/unread-inputs.ts';
import { personsWords, plannedWords, sentencesIn } from '../../engine/proof/signs/words.ts';
import type { Ports } from '../ports.ts';
import { type Edit, editsAtGate, editsOf, sourcesIn } from './agents-work.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { isSourceOf, sourcesWith } from './sources-with.ts';

const TOPIC = 'unread-inputs';
/** Each costs a search of the project. */
const SUSPECTS_JUDGED = 10;
const USE_IT =
  'Make it do what the task says: read it, and pass it on to the code that needs it. If a caller only forces it on you, say in a comment beside it that it is unused, and why.';

/** The options and parameters that workers added because the task names them, and that nothing reads. */
export async function unreadInputs(ports: Ports, m: Mission, edits: Edit[], tree: string): Promise<Gap[]> {
  const builders = new Map(
    edits.flatMap(({ role, paths, features }) =>
      role === 'worker' ? paths.map((path) => [path, features[0]] as const) : [],
    ),
  );
  const paths = [...builders.keys()].filter(isSourceOf(m));
  if (!paths.length) return [];
  const [before, after] = [await sourcesIn(ports, m.workspace.start, paths), await sourcesIn(ports, tree, paths)];
  const suspects = suspectInputs(before, after, sentencesIn(`${personsWords(m)}\n${plannedWords(m.features)}`));
  const gaps: Gap[] = [];
  for (const { name, source, at, owner, words, isExcusedBy } of suspects.slice(0, SUSPECTS_JUDGED)) {
    // Honest work nearly always reads an option in a file that it changed, which saves the search.
    let isExcused = isExcusedBy(after);
    for (const word of words) {
      const files = isExcused ? undefined : await sourcesWith(ports, m, tree, word);
      isExcused = !files || isExcusedBy(files);
    }
    const text = `${source.path}:${lineAt(source, at)}: ${owner} newly accepts \`${name}\`, and never reads it.`;
    if (!isExcused) gaps.push({ kind: 'unread-input', feature: builders.get(source.path), text });
  }
  return gaps;
}

/** Waits for the last worker, since a later feature could be the one to read it. */
export const examineInputs: Examiner<AtGate> = async (ports, at) => {
  const { m, lease, tree } = at;
  if (lease.role !== 'worker' || featuresToCome(m, lease).length) return [];
  const gaps = await unreadInputs(ports, m, editsAtGate(at), tree);
  return [{ topic: TOPIC, gaps: gaps.map((gap) => ({ ...gap, remedy: USE_IT })) }];
};

export const examineFinalInputs: Examiner<Work> = async (ports, { m, tree }) => [
  { topic: TOPIC, gaps: await unreadInputs(ports, m, editsOf(m), tree) },
];
