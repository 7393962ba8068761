import { engineDispatches } from '../../engine/mission/schedule/by-engine.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import type { Project } from '../../io/project.ts';
import { damagedView, type LiveView, liveView, questionId } from '../../views/live.ts';
import { hearPerson } from '../mission/hear-person.ts';
import { portsOf } from '../real-ports.ts';
import { guardStateOf } from '../session/read-guard-state.ts';
import { peek } from '../store/open.ts';

/** Gives the view of the mission that a session owns. The mission is read again only when it has changed. */
export function follow(project: Project, session: string): () => Promise<LiveView | undefined> {
  let known: { stamp: string; mission?: Mission } | undefined;
  return async () => {
    const { stamp, owner, damage, active } = await guardStateOf(project);
    if (owner !== session) return undefined;
    if (damage) return damagedView(damage, active);
    if (known?.stamp !== stamp) known = { stamp, mission: (await peek(project)).mission };
    return known.mission && liveView(known.mission, Date.now());
  };
}

/** Answers the question that a button was drawn for, and says who goes on from there. */
export async function choose(
  project: Project,
  question: string,
  choice: string,
): Promise<Settings['dispatch'] | 'closed'> {
  const { m, answered } = await hearPerson(portsOf(project), choice, 'command', (now) => questionId(now) === question);
  return answered ? (engineDispatches(m) ? 'engine' : 'orchestrator') : 'closed';
}
