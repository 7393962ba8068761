import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';

/** The module says so with the host's process id, since a nested `claude` inherits the variable. */
export const hasModule = ({ env }: Project): boolean => !!env.CLAUDE_PID && env.MISSION_MODULE === env.CLAUDE_PID;

/** Records whether the module can start agents in the session that this hook serves. */
export async function followMods(project: Project, m: Mission): Promise<Mission> {
  const on = hasModule(project);
  return m.dispatching.mods === on ? m : update(portsOf(project), () => [{ type: 'mods-found', on }]);
}
