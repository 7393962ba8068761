import type { Run } from '../../engine/mission/state/agents.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Versions } from '../../engine/proof/signs/find.ts';
import { type SourceText, sourceText } from '../../engine/proof/signs/source-text.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import type { AtGate } from './examiner.ts';

/** What one agent changed, between two trees. */
export type Edit = Pick<Run, 'role' | 'features'> & { from: string; to: string; paths: string[] };

export const editsOf = (m: Mission): Edit[] =>
  m.agents.runs.flatMap(({ role, features, work }) => (work ? { role, features, ...work } : []));

/** The same, and last what the agent at this gate changed. */
export const editsAtGate = ({ m, lease, own, tree }: AtGate): Edit[] => [
  ...editsOf(m),
  { role: lease.role, features: lease.features, from: lease.tree, to: tree, paths: pathsOf(own) },
];

/** The texts of each span's files, in one read. */
export async function versionsOf(ports: Ports, spans: Pick<Edit, 'from' | 'to' | 'paths'>[]): Promise<Versions[][]> {
  const wanted = spans.flatMap(({ from, to, paths }) =>
    paths.flatMap((path) => [from, to].map((tree) => ({ tree, path }))),
  );
  const texts = await ports.workspace.textsAt(wanted);
  let at = 0;
  return spans.map(({ paths }) => paths.map((path) => ({ path, before: texts[at++], after: texts[at++] })));
}

export async function sourcesIn(ports: Ports, tree: string, paths: string[]): Promise<SourceText[]> {
  const texts = await ports.workspace.textsAt(paths.map((path) => ({ tree, path })));
  return paths.flatMap((path, at) => (texts[at] === undefined ? [] : sourceText(path, texts[at])));
}
