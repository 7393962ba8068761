import { recheck } from '../engine/gate/recheck.ts';
import { decideRoute } from '../engine/gate/route.ts';
import { digestOf } from '../engine/judgment/digest.ts';
import { routeQuestions } from '../engine/judgment/questions.ts';
import { ownChecks } from '../engine/mission/checks.ts';
import { isWaiting } from '../engine/mission/graph.ts';
import { checkOf, featureOf, featuresOf, type Mission, union } from '../engine/mission/mission.ts';
import { nextStep } from '../engine/mission/next-step.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { consult } from './consult.ts';
import { inspecting, prove, treesAt } from './inspect.ts';
import { readMission } from './open.ts';
import { update } from './transact.ts';

/** Carries out the steps that need no model, so that no turn is spent on them. */
export async function advance(site: Site, from: Mission): Promise<Mission> {
  for (let m = from; ; ) {
    const step = nextStep(m, Date.now());
    if (step.kind === 'recheck') m = await judgeDeferred(site, step.features);
    else if (step.kind === 'decide') m = await decide(site, m, step.feature);
    else return m;
  }
}

function judgeDeferred(site: Site, ids: string[]): Promise<Mission> {
  return inspecting(site, async () => {
    const m = await readMission(site);
    const commands = union(...featuresOf(m, ids).map(({ deferred }) => deferred));
    const { results } = await prove(site, m, await treesAt(site).snapshot(), commands, 'passes');
    return update(site, (now) => recheck(now, results));
  });
}

async function decide(site: Site, m: Mission, id: string): Promise<Mission> {
  const decision = featureOf(m, id);
  if (!decision) return m;
  const before = featuresOf(m, decision.spec.dependencies);
  const results = union(before.flatMap(ownChecks), m.plan?.checks ?? []).flatMap(
    (command) => checkOf(m, command)?.result ?? [],
  );
  const message = before.map(({ spec, handoffs }) => `${spec.id}: ${handoffs.at(-1)?.summary ?? ''}`).join('\n');
  const counsel = await consult(site, m, routeQuestions(decision.spec), () =>
    digestOf(m, { features: [decision], results, changes: [], actions: [], message }, secretsOf(site)),
  );
  return update(site, (now) => {
    const still = featureOf(now, id);
    return still && isWaiting(still) && !still.hold ? decideRoute(now, still, counsel) : [];
  });
}
