import { isDeepStrictEqual } from 'node:util';
import type { Event } from '../../engine/journal/events.ts';
import { reviewPlan } from '../../engine/mission/schedule/plan-review.ts';
import { isComplete } from '../../engine/mission/state/lifecycle.ts';
import { hasPlan, type Mission, planOf } from '../../engine/mission/state/mission.ts';
import { keep } from '../../io/journal/own-folder.ts';
import { editedViews, exists } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { PLAN_VIEW, type View } from '../../views/files.ts';

const same = (a: unknown, b: unknown): boolean =>
  b !== undefined && isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));

function setAside(project: Project, name: string, why: string): Event[] {
  const kept = exists(project, name) ? ` The changed file is kept as ${keep(project, name)}.` : '';
  return [
    {
      type: 'flagged',
      text: `.mission/${name} was changed from outside and rebuilt. ${why}${kept}`.replace('.  ', '. '),
    },
  ];
}

/** Notices views that were rewritten. An edit of the plan is a proposal; any other is kept aside and undone. */
export async function outsideEdits(project: Project, m: Mission, views: View[], byPerson: boolean): Promise<Event[]> {
  const names = editedViews(project, m.id, views);
  const events = names.filter((name) => name !== PLAN_VIEW).flatMap((name) => setAside(project, name, ''));
  const planEdited = names.includes(PLAN_VIEW) || (!hasPlan(m) && exists(project, PLAN_VIEW));
  const ofPlan = planEdited ? await editOfPlan(project, m, byPerson) : [];
  return [
    ...events,
    ...ofPlan.map((event): Event => (event.type === 'flagged' ? { ...event, type: 'alerted' } : event)),
  ];
}

/** Unless a person has just acted, the editor may be a model's script: it gets no more rights than the orchestrator. */
async function editOfPlan(project: Project, m: Mission, byPerson: boolean): Promise<Event[]> {
  const { planFromText, planViewText } = await import('./read-plan.ts');
  const read = planFromText(project, planViewText(project));
  if (!read.ok) return setAside(project, PLAN_VIEW, `It is not a plan: ${read.problems[0]}`);
  const { plan } = read.value;
  // Only the write's own PostToolUse shows that the person agreed, since a script could put the same text here.
  if (m.planning.proposal && same(plan, m.planning.proposal.plan))
    return m.planning.proposal.commands.length || m.planning.proposal.concerns.length
      ? []
      : [{ type: 'planned', plan }];
  if (same(plan, planOf(m))) return setAside(project, PLAN_VIEW, 'Only the engine sets a status.');
  if (m.agents.leases.length || isComplete(m))
    return setAside(project, PLAN_VIEW, 'An edit counts only while the mission is open and no agent runs.');
  const { refusals, needsApproval } = reviewPlan(m, plan);
  const [obstacle] = [...refusals, ...(byPerson ? [] : needsApproval)];
  return obstacle
    ? setAside(project, PLAN_VIEW, `It was not taken as the plan: ${obstacle}`)
    : [{ type: 'planned', plan }];
}
