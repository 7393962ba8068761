import { approvedFor } from '../../engine/checks/approved.ts';
import { inOrders } from '../../engine/journal/redact-event.ts';
import { actorOf } from '../../engine/mission/state/agents.ts';
import { isActive, modeOf, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { DEFAULT_SETTINGS } from '../../engine/settings/settings.ts';
import { writeScratch } from '../../io/files/scratch-file.ts';
import { fileSafe, followUp } from '../../io/host/markers.ts';
import { backUpFiles } from '../../io/journal/backup.ts';
import { hideFromTools } from '../../io/journal/hide-from-tools.ts';
import { switchedOff, switchedOn } from '../../io/journal/off-switch.ts';
import { cache, type Stored } from '../../io/journal/replay.ts';
import { workerNotes, writeViews } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { reminderOf } from '../../views/brief.ts';
import { LOG_SUFFIX, PLAN_VIEW, type View, viewsOf } from '../../views/files.ts';
import { nextLine } from '../../views/next-line.ts';
import { type GuardState, guardStatePath, guardStateStamp } from './guard-state.ts';
import { damageText, peek } from './open.ts';
import { settingsOf } from './settings.ts';

export function viewsAt(project: Project, m: Mission): View[] {
  const secrets = inOrders(secretsOf(project));
  const notes = () => workerNotes(project, (name) => !name.endsWith(LOG_SUFFIX));
  return [...viewsOf(m, Date.now(), notes, (text) => redact(text, secrets)), ...spareMarker(m)];
}

/** Lets the shell in hooks.json find the owner's session even when `~/.mission` has been deleted. */
const spareMarker = (m: Mission): View[] =>
  isActive(m) ? [{ name: `sessions/${fileSafe(ownerOf(m)).slice(0, 200)}`, version: 1, render: () => '' }] : [];

const holdersOf = (m: Mission): GuardState['holders'] =>
  m.agents.leases.map((lease) => ({
    id: lease.id,
    role: lease.role,
    agent: lease.agent,
    actor: actorOf(m, lease),
    reminder: reminderOf(m, lease),
    approved: approvedFor(m, lease.features),
  }));

function writeGuardState(project: Project, { mission: m, damage, end }: Stored): GuardState {
  // The stamp is taken first: a switch thrown after it then makes this state stale, and never the reverse.
  const stamp = guardStateStamp(project, end.stamp);
  const settings = m ? settingsOf(project, m) : DEFAULT_SETTINGS;
  const live = damage && switchedOn(project);
  const sound = damage ? undefined : m;
  const guardState: GuardState = {
    stamp,
    active: sound ? isActive(sound) && switchedOff(project)?.id !== sound.id : !!live,
    owner: live ? live.owner : (m?.lifecycle.driver.owner ?? ''),
    damage: damage && damageText(damage),
    holders: sound ? holdersOf(sound) : [],
    resumedAt: m?.lifecycle.resumedAt ?? 0,
    layout: m ? layoutOf(m) : { testGlobs: settings.testGlobs },
    allowedPaths: settings.allowedPaths,
    preTool: settings.gates.preTool,
    mods: !!m?.dispatching.mods,
    model:
      m?.lifecycle.driver.mode === 'interactive' && !m.dispatching.mods && settings.models.orchestrator !== 'inherit'
        ? settings.models.orchestrator
        : undefined,
    next: sound ? nextLine(sound, Date.now()) : '',
  };
  writeScratch(guardStatePath(project), guardState);
  if (sound && isActive(sound)) {
    followUp(project.env, ownerOf(sound), settings.gates.injection || sound.planning.proposal !== undefined);
    if (modeOf(sound) === 'direct')
      for (const { agent } of sound.agents.leases) if (agent) followUp(project.env, agent, settings.gates.injection);
  }
  return guardState;
}

export const refreshGuardState = async (project: Project): Promise<GuardState> =>
  writeGuardState(project, await peek(project));

/** Writes all that derives from the journal. The events are safe by now, so a view that fails must not fail the hook. */
export function publish(
  project: Project,
  stored: Stored & { mission: Mission },
  changed: boolean,
  planStamp: string,
): void {
  if (changed) cache(project, stored);
  try {
    writeGuardState(project, stored);
    writeViews(project, stored.mission.id, viewsAt(project, stored.mission), { name: PLAN_VIEW, stamp: planStamp });
    if (!changed) return;
    hideFromTools(project, { spareAgents: stored.mission.agents.leases.length > 0 });
    backUpFiles(project);
  } catch (error) {
    process.stderr.write(`Mission could not update .mission/: ${(error as Error).message}\n`);
  }
}
