import { bearsOnSurvey, filesToRead, findPackages, surveyOf } from '../../engine/ecosystems/find-packages.ts';
import type { Layout } from '../../engine/ecosystems/layout.ts';
import type { Survey } from '../../engine/ecosystems/survey.ts';
import type { EventOf, Grant } from '../../engine/journal/events.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import { union } from '../../engine/union.ts';
import { projectText } from '../../views/project.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';

export async function surveyFiles(paths: string[], textOf: (path: string) => Promise<string>): Promise<Survey> {
  const found = findPackages(paths);
  const texts = await Promise.all(filesToRead(found).map(async (path) => [path, await textOf(path)] as const));
  return surveyOf(found, new Map(texts));
}

export async function surveyTree({ workspace }: Ports, tree: string, paths: string[]): Promise<EventOf<'surveyed'>> {
  const survey = await surveyFiles(paths, (path) => workspace.textIn(tree, path));
  return { type: 'surveyed', tree, survey };
}

async function isSurveyed(ports: Ports, { workspace: { surveyed } }: Mission, tree: string): Promise<boolean> {
  if (!surveyed) return false;
  const changes = surveyed.tree === tree ? [] : await ports.workspace.changes(surveyed.tree, tree);
  return changes !== undefined && !changes.some(({ path }) => bearsOnSurvey(path));
}

/** Brings the survey up to date with `tree`. Called before each worker's and validator's dispatch. */
export async function surveyProject(ports: Ports, m: Mission, tree: string): Promise<Mission> {
  if (await isSurveyed(ports, m, tree)) return m;
  const surveyed = await surveyTree(ports, tree, await ports.workspace.pathsIn(tree));
  return update(ports, () => [surveyed]);
}

/** Adds those of the usual test commands that the person has approved in this project before. */
export function withApproved(
  allowed: string[],
  { survey }: Layout,
  isApproved: (command: string) => boolean,
): string[] {
  const usual = (survey?.packages ?? []).flatMap(({ commands }) => Object.values(commands ?? {}));
  return union(allowed, usual.filter(isApproved));
}

/** In a sandbox, a settings file allows no check. */
function allowedChecks({ host, settings }: Ports, m: Mission): string[] {
  if (host.bypass) return ['*'];
  if (!host.isSandboxed(ownerOf(m))) return settings.of(m).allowedChecks;
  const given = settings.commandLine();
  return (given.ok && given.value.allowedChecks) || [];
}

/** What an agent's brief says of the project or, with no grant, what the orchestrator is told. */
export function describeProject(ports: Ports, m: Mission, grant?: Grant): string {
  const features = featuresOf(m, grant?.features ?? []);
  const layout = layoutOf(m);
  const isApproved = ports.approvals.isApproved(ports.host.isSandboxed(ownerOf(m)));
  return projectText(layout, {
    files: features.flatMap(({ spec, files }) => [...(spec.files ?? []), ...files]),
    allowedChecks: withApproved(allowedChecks(ports, m), layout, isApproved),
    isPlanner: !grant || grant.job === 'plan',
  });
}
