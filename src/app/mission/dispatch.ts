import { ownChecks, standingChecks } from '../../engine/checks/results.ts';
import type { Grant } from '../../engine/journal/events.ts';
import { admit, castOf, type Refusal, type Request } from '../../engine/mission/schedule/admit.ts';
import { featuresOf, type Mission, union, writersOf } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { briefOf } from '../../views/brief.ts';
import { inspecting, observe, prove, reopenBroken, treesAt } from '../checks/run-checks.ts';
import { readMission } from '../store/open.ts';
import { followBranch } from '../workspace/branch.ts';
import { leftoversAtDispatch } from '../workspace/leftovers.ts';
import { noteUncommitted } from '../workspace/persons-work.ts';
import { transact, update } from './transact.ts';

export type Dispatched = { m: Mission } & (
  | ({ ok: false } & Refusal)
  | { ok: true; grant: Grant; brief: string; effort: string }
);

/** Takes the lease `id`, after finding which checks pass now: those are the ones that the agent must not break. */
export async function dispatch(project: Project, id: string, request: Request): Promise<Dispatched> {
  const current = await followBranch(project, await update(project, () => []));
  const early = admit(current, request, Date.now());
  if (!early.ok) return { m: current, ...early };
  return inspecting(project, async () => {
    const leftovers = await leftoversAtDispatch(project, await readMission(project));
    const tree = request.role === 'adviser' ? current.tree : await baseline(project, early.offer.features);
    const { m, result } = await transact(project, (now, record, at) => {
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
    await noteUncommitted(project, m, id);
    return { m, ...result };
  });
}

async function baseline(project: Project, ids: string[]): Promise<string> {
  const tree = await treesAt(project).snapshot();
  const m = await observe(project, await readMission(project), tree);
  // Beside running agents the tree is half written, so only the feature's own check is tried, to see it fail.
  const quiet = !writersOf(m).length;
  const commands = union(featuresOf(m, ids).flatMap(ownChecks), quiet ? standingChecks(m) : []);
  const proved = await prove(project, m, tree, commands, 'any');
  if (quiet) await reopenBroken(project, proved);
  return proved.after;
}
