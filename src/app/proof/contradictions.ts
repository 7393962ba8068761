import { answersIn } from '../../engine/contract/answers.ts';
import { absentName, contradicted, isSpeltIn, nameLeft, untouchedFile } from '../../engine/contract/contradictions.ts';
import type { Demand } from '../../engine/contract/demands.ts';
import { mayKeepOldNames, usesLeft } from '../../engine/contract/old-names.ts';
import type { Requirement, Statement } from '../../engine/contract/schemas.ts';
import { isDocument } from '../../engine/contract/specs.ts';
import { standingDemands } from '../../engine/contract/standing-demands.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Finding } from '../../engine/proof/examination.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import { sourcesIn } from './agents-work.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { isSourceOf, sourcesWith } from './sources-with.ts';

const TOPIC = 'contradictions';
/** Names are not judged in a mission that changed more files. */
const CHANGES_READ = 500;

type Files = { m: Mission; tree: string; changed: string[]; paths: string[] };

/** A document that the mission did not change may be the very spec that asks for the name. */
async function absence(ports: Ports, { tree, changed }: Files, { name }: Demand): Promise<string | undefined> {
  const texts = await ports.workspace.textsAt(changed.map((path) => ({ tree, path })));
  if (isSpeltIn([...changed, ...texts.map((text) => text ?? '')], name)) return undefined;
  return (await ports.workspace.pathsWith(tree, name))?.every(isDocument) ? absentName(name) : undefined;
}

async function remains(ports: Ports, { m, tree, changed }: Files, demand: Demand): Promise<string | undefined> {
  const files = (await sourcesWith(ports, m, tree, demand.name))?.filter(({ path }) => !mayKeepOldNames(path));
  if (!files?.length) return undefined;
  const places = usesLeft(demand, files, await sourcesIn(ports, m.workspace.start, changed.filter(isSourceOf(m))));
  return places.length ? nameLeft(demand.name, places) : undefined;
}

async function factAgainst(ports: Ports, files: Files, demand: Demand): Promise<string | undefined> {
  if (demand.kind === 'change' || demand.kind === 'create') return untouchedFile(demand, files.paths, files.changed);
  if (files.changed.length > CHANGES_READ) return undefined;
  return (demand.kind === 'add' ? absence : remains)(ports, files, demand);
}

/** The statements that these answers call met, and that the files show to be undone. */
export async function contradictions(
  ports: Ports,
  m: Mission,
  answers: Requirement[],
  tree: string,
): Promise<Finding[]> {
  const met = new Set(answers.flatMap(({ id, result }) => (result === 'met' ? id : [])));
  const demands = standingDemands(m).filter(({ statement }) => met.has(statement.id));
  const changes = demands.length ? await ports.workspace.changes(m.workspace.start, tree) : undefined;
  if (!changes) return [];
  const files = { m, tree, changed: pathsOf(changes), paths: await ports.workspace.pathsIn(tree) };
  const facts = new Map<Statement, string[]>();
  for (const demand of demands) {
    const fact = await factAgainst(ports, files, demand);
    if (fact) facts.set(demand.statement, [...(facts.get(demand.statement) ?? []), fact]);
  }
  return [...facts].map(([statement, against]) => contradicted(statement, against));
}

export const examineContradictions: Examiner<AtGate> = async (ports, { m, lease, reply, tree }) =>
  'verdict' in reply && lease.closes?.mission
    ? [{ topic: TOPIC, gaps: await contradictions(ports, m, answersIn(reply, m.contract.statements), tree) }]
    : [];

export const examineFinalContradictions: Examiner<Work> = async (ports, { m, tree }) => [
  { topic: TOPIC, gaps: await contradictions(ports, m, m.contract.answers, tree) },
];
