import { planChecks } from '../../engine/checks/plan.ts';
import { recheck } from '../../engine/checks/recheck.ts';
import { decideRoute } from '../../engine/gate/route.ts';
import { routeQuestions } from '../../engine/jev/questions.ts';
import { nextStep } from '../../engine/mission/schedule/next-step.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import { featureOf, featuresOf, isWaiting, needs, ownChecks } from '../../engine/mission/state/feature.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { wideChecks } from '../../engine/mission/state/mission.ts';
import { union } from '../../engine/union.ts';
import { digestOf } from '../../views/jev-digest.ts';
import { takeBaseline } from '../checks/baseline.ts';
import { projectNow, runChecks, withCheckLock } from '../checks/run-checks.ts';
import { consult } from '../jev/consult.ts';
import type { Ports } from '../ports.ts';
import { update } from './transact.ts';

/** Carries out the steps that need no model, so that no turn is spent on them. */
export async function advance(ports: Ports, from: Mission): Promise<Mission> {
  for (let m = await takeBaseline(ports, from); ; ) {
    const step = nextStep(m, ports.now());
    if (step.kind === 'recheck') m = await judgeDeferred(ports, step.features);
    else if (step.kind === 'decide') m = await decide(ports, m, step.feature);
    else return m;
  }
}

function judgeDeferred(ports: Ports, features: string[]): Promise<Mission> {
  return withCheckLock(ports, async () => {
    const m = await ports.journal.read();
    const { results } = await runChecks(
      ports,
      m,
      planChecks(m, { kind: 'recheck', features }),
      await projectNow(ports),
    );
    return update(ports, (now) => recheck(now, results));
  });
}

async function decide(ports: Ports, m: Mission, id: string): Promise<Mission> {
  const decision = featureOf(m, id);
  if (!decision) return m;
  const before = featuresOf(m, decision.spec.dependencies);
  const results = union(before.flatMap(ownChecks), wideChecks(m)).flatMap(
    (command) => latestCheck(m, command)?.result ?? [],
  );
  const message = before.map(({ spec, handoffs }) => `${spec.id}: ${handoffs.at(-1)?.summary ?? ''}`).join('\n');
  const consultation = await consult(ports, m, routeQuestions(decision.spec), () =>
    digestOf(m, { features: [decision], results, changes: [], actions: [], message }, ports.secrets.all()),
  );
  return update(ports, (now) => {
    const still = featureOf(now, id);
    return still && isWaiting(still) && !needs(still, 'route') ? decideRoute(now, still, consultation) : [];
  });
}
