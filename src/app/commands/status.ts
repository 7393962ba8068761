import type { Project } from '../../io/project.ts';
import { statusText } from '../../views/status.ts';
import { jevOff } from '../jev/consult.ts';
import { portsOf } from '../real-ports.ts';
import { missionIn, NO_MISSION, peek } from '../store/open.ts';

export async function showStatus(project: Project): Promise<string> {
  const opened = await peek(project);
  if (!opened.mission && !opened.damage) return NO_MISSION;
  const m = missionIn(opened);
  return statusText(m, Date.now(), jevOff(portsOf(project), m));
}
