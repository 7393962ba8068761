import { ownChecks, standingChecks } from '../engine/mission/checks.ts';
import { admit, castOf, type Refusal, type Request } from '../engine/mission/dispatch.ts';
import type { Grant } from '../engine/mission/events.ts';
import { featuresOf, type Mission, union, writersOf } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { briefOf } from '../views/brief.ts';
import { followBranch } from './branch.ts';
import { inspecting, observe, prove, reopenBroken, treesAt } from './inspect.ts';
import { leftoversAtDispatch } from './leftovers.ts';
import { readMission } from './open.ts';
import { noteUncommitted } from './persons-work.ts';
import { transact, update } from './transact.ts';

export type Dispatched = { m: Mission } & (
  | ({ ok: false } & Refusal)
  | { ok: true; grant: Grant; brief: string; effort: string }
);

/** Takes the lease `id`, after finding which checks pass now: those are the ones that the agent must not break. */
export async function dispatch(site: Site, id: string, request: Request): Promise<Dispatched> {
  const current = await followBranch(site, await update(site, () => []));
  const early = admit(current, request, Date.now());
  if (!early.ok) return { m: current, ...early };
  return inspecting(site, async () => {
    const leftovers = await leftoversAtDispatch(site, await readMission(site));
    const tree = request.role === 'adviser' ? current.tree : await baseline(site, early.offer.features);
    const { m, result } = await transact(site, (now, record, at) => {
      const admission = admit(now, request, at);
      if (!admission.ok) return admission;
      if (admission.offer.job !== early.offer.job)
        return {
          ok: false as const,
          rule: 'reopened',
          reason: 'A finished feature’s check fails now, so it needs a worker first.',
        };
      const { model, effort } = castOf(now, request.role);
      const grant: Grant = { ...admission.offer, id, tree, model: request.model ?? model };
      const brief = briefOf(now, grant, leftovers);
      record([{ type: 'leased', grant }]);
      return { ok: true as const, grant, brief, effort };
    });
    await noteUncommitted(site, m, id);
    return { m, ...result };
  });
}

async function baseline(site: Site, ids: string[]): Promise<string> {
  const tree = await treesAt(site).snapshot();
  const m = await observe(site, await readMission(site), tree);
  // Beside running agents the tree is half written, so only the feature's own check is tried, to see it fail.
  const quiet = !writersOf(m).length;
  const commands = union(featuresOf(m, ids).flatMap(ownChecks), quiet ? standingChecks(m) : []);
  const proved = await prove(site, m, tree, commands, 'any');
  if (quiet) await reopenBroken(site, proved);
  return proved.after;
}
