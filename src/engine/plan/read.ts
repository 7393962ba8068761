import { type Parsed, quoted, refused } from '../document/parsed.ts';
import type { SettingsLayer } from '../settings/settings.ts';
import { faultsOf } from './faults.ts';
import { type Link, orderOf } from './order.ts';
import { type FeatureSpec, type Plan, routeTargetsOf } from './plan.ts';
import { readPlanFile } from './plan-file.ts';
import { type Load, type Placed, unfold } from './unfold.ts';

export type ReadPlan = { plan: Plan; settings: SettingsLayer; notes: string[] };

/**
 * Reads and checks a plan in Mission's format or Jevflow's. `file` is the project-relative path of `text`, from which
 * its includes are found; without it they are found from the project's root.
 */
export function readPlan(text: string, load: Load, file = ''): Parsed<ReadPlan> {
  const top = readPlanFile(text);
  if (!top.ok) return top;
  const unfolded = unfold(top.value, file, load);
  if (!unfolded.ok) return unfolded;
  const placed = unfolded.value.features;
  const faults = refused(faultsOf(placed));
  if (faults.problems.length > 0) return faults;

  const features = behindTheirDecisions(placed.map(({ spec }) => spec));
  const { cycle } = orderOf(features);
  if (cycle) return refused([cycleProblem(cycle, placed)]);

  const { goal, version, checks, general, setup, start, settings } = top.value;
  const { knownFailures, forBriefs } = unfolded.value;
  const plan: Plan = {
    ...(goal && { goal }),
    ...(version !== undefined && version !== null && { version: String(version) }),
    checks: [...new Set(checks)],
    ...(knownFailures.length > 0 && { knownFailures }),
    ...(general?.length && { general }),
    ...(forBriefs.length > 0 && { notes: forBriefs }),
    ...(setup && { setup }),
    ...(start && { start }),
    features,
  };
  return { ok: true, value: { plan, settings, notes: unfolded.value.notes } };
}

function behindTheirDecisions(features: FeatureSpec[]): FeatureSpec[] {
  const waits = new Map(features.map(({ id, dependencies }) => [id, new Set(dependencies)]));
  for (const decision of features) {
    for (const target of routeTargetsOf(decision)) waits.get(target)?.add(decision.id);
  }
  return features.map((feature) => ({ ...feature, dependencies: [...(waits.get(feature.id) ?? [])] }));
}

const LINKS: Record<Link['why'], { key: string; verb: string }> = {
  dependency: { key: 'dependencies', verb: 'depends on' },
  handler: { key: 'onFail', verb: 'on failure calls' },
  parent: { key: 'parent', verb: 'is part of' },
  child: { key: 'id', verb: 'waits for its part' },
};

function cycleProblem(cycle: Link[], placed: Placed[]): string {
  const written = (id: string) => placed.find(({ spec }) => spec.id === id) as Placed;
  const step = ({ from, to, why }: Link): string => {
    const routed = why === 'dependency' && !written(from).spec.dependencies.includes(to);
    return `${quoted(from)} ${routed ? 'is on a route of' : LINKS[why].verb} ${quoted(to)}`;
  };
  const steps =
    cycle.length > 8
      ? [...cycle.slice(0, 6).map(step), `${cycle.length - 7} more`, ...cycle.slice(-1).map(step)]
      : cycle.map(step);
  const first = cycle[0] as Link;
  const place = written(first.from).place([LINKS[first.why].key]);
  return `${place}: a cycle, which could never finish: ${steps.join(', ')}. Remove one of these links; to repeat work, use "loop".`;
}
