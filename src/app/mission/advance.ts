import { recheck } from '../../engine/checks/recheck.ts';
import { ownChecks } from '../../engine/checks/results.ts';
import { decideRoute } from '../../engine/gate/route.ts';
import { routeQuestions } from '../../engine/jev/questions.ts';
import { isWaiting } from '../../engine/mission/schedule/graph.ts';
import { nextStep } from '../../engine/mission/schedule/next-step.ts';
import { checkOf, featureOf, featuresOf, type Mission, union } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { digestOf } from '../../views/jev-digest.ts';
import { inspecting, prove, treesAt } from '../checks/run-checks.ts';
import { consult } from '../jev/consult.ts';
import { readMission } from '../store/open.ts';
import { update } from './transact.ts';

/** Carries out the steps that need no model, so that no turn is spent on them. */
export async function advance(project: Project, from: Mission): Promise<Mission> {
  for (let m = from; ; ) {
    const step = nextStep(m, Date.now());
    if (step.kind === 'recheck') m = await judgeDeferred(project, step.features);
    else if (step.kind === 'decide') m = await decide(project, m, step.feature);
    else return m;
  }
}

function judgeDeferred(project: Project, ids: string[]): Promise<Mission> {
  return inspecting(project, async () => {
    const m = await readMission(project);
    const commands = union(...featuresOf(m, ids).map(({ deferred }) => deferred));
    const { results } = await prove(project, m, await treesAt(project).snapshot(), commands, 'passes');
    return update(project, (now) => recheck(now, results));
  });
}

async function decide(project: Project, m: Mission, id: string): Promise<Mission> {
  const decision = featureOf(m, id);
  if (!decision) return m;
  const before = featuresOf(m, decision.spec.dependencies);
  const results = union(before.flatMap(ownChecks), m.plan?.checks ?? []).flatMap(
    (command) => checkOf(m, command)?.result ?? [],
  );
  const message = before.map(({ spec, handoffs }) => `${spec.id}: ${handoffs.at(-1)?.summary ?? ''}`).join('\n');
  const consultation = await consult(project, m, routeQuestions(decision.spec), () =>
    digestOf(m, { features: [decision], results, changes: [], actions: [], message }, secretsOf(project)),
  );
  return update(project, (now) => {
    const still = featureOf(now, id);
    return still && isWaiting(still) && !still.hold ? decideRoute(now, still, consultation) : [];
  });
}
