import type { CheckResult } from '../../engine/checks/check-result.ts';
import { planChecks } from '../../engine/checks/plan.ts';
import { closedBy } from '../../engine/contract/milestones.ts';
import type { Grant } from '../../engine/journal/events.ts';
import type { DispatchRefusal, DispatchRequest } from '../../engine/mission/schedule/admit.ts';
import { admit, modelFor } from '../../engine/mission/schedule/admit.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { briefOf } from '../../views/brief.ts';
import { checkBeforeWork, takeBaseline } from '../checks/baseline.ts';
import { projectNow, withCheckLock } from '../checks/run-checks.ts';
import type { Ports } from '../ports.ts';
import { followBranch } from '../workspace/branch.ts';
import { accountForChanges } from '../workspace/changes.ts';
import { leftoversAtDispatch } from '../workspace/leftovers.ts';
import { noteUncommitted } from '../workspace/persons-work.ts';
import { describeProject, surveyProject } from '../workspace/survey.ts';
import { gatherMaterials } from './materials.ts';
import { transact, update } from './transact.ts';

export type Dispatched = { m: Mission } & (
  | { ok: false; refusal: DispatchRefusal }
  | { ok: true; grant: Grant; brief: string; effort: string }
);

/** Takes the lease `id`, after finding which checks pass now: those are the ones that the agent must not break. */
export async function dispatch(ports: Ports, id: string, request: DispatchRequest): Promise<Dispatched> {
  const current = await takeBaseline(ports, await followBranch(ports, await update(ports, () => [])));
  const early = admit(current, request, ports.now());
  if (!early.ok) return { m: current, ...early };
  return withCheckLock(ports, async () => {
    const leftovers = await leftoversAtDispatch(ports, await ports.journal.read());
    const start =
      request.role === 'adviser'
        ? { m: current, tree: current.workspace.tree, results: [] }
        : await checkBefore(ports, early.offer.features);
    const { tree } = start;
    const materials = await gatherMaterials(ports, start.m, early.offer, start);
    const { m, result } = await transact(ports, (now, record, at) => {
      const admission = admit(now, request, at);
      if (!admission.ok) return admission;
      if (admission.offer.job !== early.offer.job) return { ok: false, refusal: { kind: 'reopened' } } as const;
      const { model, effort } = modelFor(now, request.role);
      const grant: Grant = {
        ...admission.offer,
        id,
        tree,
        model: request.model ?? model,
        byEngine: request.byEngine,
        closes: closedBy(now, admission.offer),
      };
      const brief = briefOf(now, grant, { leftovers, materials, project: describeProject(ports, now, grant) });
      record([{ type: 'leased', grant }]);
      return { ok: true as const, grant, brief, effort };
    });
    if (result.ok) ports.notes.brief(id).write(result.brief);
    await noteUncommitted(ports, m, id);
    return { m, ...result };
  });
}

/** Gives the tree that the agent starts from, and how its checks stand there. */
async function checkBefore(
  ports: Ports,
  features: string[],
): Promise<{ m: Mission; tree: string; results: CheckResult[] }> {
  const checkout = await projectNow(ports);
  const surveyed = await surveyProject(ports, await ports.journal.read(), checkout.tree);
  const m = await accountForChanges(ports, surveyed, checkout.tree);
  const checked = await checkBeforeWork(ports, m, planChecks(m, { kind: 'dispatch', features }), checkout);
  return { ...checked, tree: checked.after };
}
