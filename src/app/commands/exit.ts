import { exit } from '../../engine/mission/schedule/endings.ts';
import { isActive, isComplete, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { switchedOn, switchOff, switchOffAnew } from '../../io/journal/off-switch.ts';
import { writeOnce } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { stateOf } from '../../views/state-files.ts';
import { transact } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import { type Opened, open } from '../store/open.ts';

const STOPPED = 'Mission stopped. Its agents end at their next tool call, and everything is kept.';

/** Once the switch is off the journal can catch up later, so nobody need wait for a stuck lock. */
const PATIENCE_MS = 2000;

/** The emergency stop. The switch comes first, so it holds even if nothing else can be read or written. */
export async function exitMission(project: Project): Promise<string> {
  let isOff = switchOff(project);
  let opened: Opened | undefined;
  try {
    opened = open(project);
    const { mission, damage } = opened;
    if (mission && isActive(mission)) isOff = switchOffAnew(project, { id: mission.id, owner: ownerOf(mission) });
    if (damage) {
      if (switchedOn(project))
        throw new Error(`${project.store} cannot be written. Mend its permissions, then exit again.`);
      if (!damage.newer) showEnded(project, opened);
      return `${STOPPED} ${damage.problem}`;
    }
    if (!mission) {
      if (!isOff) return 'There is no mission here.';
      showEnded(project, opened);
      return STOPPED;
    }
    if (isComplete(mission)) return 'The mission is already complete.';
    await transact(portsOf(project), (m, record) => record(exit(m)), {
      byPerson: true,
      patienceMs: isOff ? PATIENCE_MS : undefined,
    });
    return `${STOPPED} /enter-mission resumes it.`;
  } catch (error) {
    if (!isOff && (!opened?.mission || isActive(opened.mission))) throw error;
    if (opened) showEnded(project, opened);
    return `${STOPPED} The journal could not record it yet: ${(error as Error).message}`;
  }
}

/** When the journal cannot take the ending, only state.json can show it. */
function showEnded(project: Project, { mission }: Opened): void {
  try {
    const now = Date.now();
    const known = mission
      ? stateOf(
          {
            ...mission,
            lifecycle: { ...mission.lifecycle, end: mission.lifecycle.end ?? { kind: 'exited', at: now } },
          },
          now,
        )
      : { active: false, endedAt: new Date(now).toISOString() };
    writeOnce(project, 'state.json', `${JSON.stringify(known, null, 2)}\n`);
  } catch {
    // The switch is off, which is what stops the mission.
  }
}
