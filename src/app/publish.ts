import { redact } from '../engine/evidence/redact.ts';
import { actorOf, type Mission } from '../engine/mission/mission.ts';
import { inOrders } from '../engine/mission/redact-event.ts';
import { DEFAULT_SETTINGS } from '../engine/settings/settings.ts';
import { backUpFiles } from '../io/backup.ts';
import { fileSafe, followUp } from '../io/markers.ts';
import { writeScratch } from '../io/scratch-file.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { cache, type Stored } from '../io/store.ts';
import { switchedOff, switchedOn } from '../io/switch.ts';
import { workerNotes, writeViews } from '../io/view-files.ts';
import { reminderOf } from '../views/brief.ts';
import { LOG_SUFFIX, PLAN_VIEW, type View, viewsOf } from '../views/files.ts';
import { nextLine } from '../views/next-line.ts';
import { damageText, peek } from './open.ts';
import { settingsOf } from './settings.ts';
import { type Watch, watchPath, watchStamp } from './watch.ts';

export function viewsAt(site: Site, m: Mission): View[] {
  const secrets = inOrders(secretsOf(site));
  const notes = () => workerNotes(site, (name) => !name.endsWith(LOG_SUFFIX));
  return [...viewsOf(m, Date.now(), notes, (text) => redact(text, secrets)), ...spareMarker(m)];
}

/** Lets the shell in hooks.json find the owner's session even when `~/.mission` has been deleted. */
const spareMarker = (m: Mission): View[] =>
  m.active ? [{ name: `sessions/${fileSafe(m.owner).slice(0, 200)}`, version: 1, render: () => '' }] : [];

const holdersOf = (m: Mission): Watch['holders'] =>
  m.leases.map((lease) => ({
    id: lease.id,
    role: lease.role,
    agent: lease.agent,
    actor: actorOf(m, lease),
    reminder: reminderOf(m, lease),
  }));

function writeWatch(site: Site, { mission: m, damage, end }: Stored): Watch {
  // The stamp is taken first: a switch thrown after it then makes this watch stale, and never the reverse.
  const stamp = watchStamp(site, end.stamp);
  const settings = m ? settingsOf(site, m) : DEFAULT_SETTINGS;
  const live = damage && switchedOn(site);
  const sound = damage ? undefined : m;
  const watch: Watch = {
    stamp,
    active: sound ? sound.active && switchedOff(site)?.id !== sound.id : !!live,
    owner: live ? live.owner : (m?.owner ?? ''),
    damage: damage && damageText(damage),
    holders: sound ? holdersOf(sound) : [],
    resumedAt: m?.resumedAt ?? 0,
    testGlobs: settings.testGlobs,
    allowedPaths: settings.allowedPaths,
    preTool: settings.gates.preTool,
    model:
      m?.mode === 'interactive' && settings.models.orchestrator !== 'inherit'
        ? settings.models.orchestrator
        : undefined,
    next: sound ? nextLine(sound, Date.now()) : '',
  };
  writeScratch(watchPath(site), watch);
  if (sound?.active) {
    followUp(site.env, sound.owner, settings.gates.injection || sound.proposal !== undefined);
    if (sound.mode === 'direct')
      for (const { agent } of sound.leases) if (agent) followUp(site.env, agent, settings.gates.injection);
  }
  return watch;
}

export const refreshWatch = async (site: Site): Promise<Watch> => writeWatch(site, await peek(site));

/** Writes all that derives from the journal. The events are safe by now, so a view that fails must not fail the hook. */
export function publish(site: Site, stored: Stored & { mission: Mission }, changed: boolean, planStamp: string): void {
  if (changed) cache(site, stored);
  try {
    writeWatch(site, stored);
    writeViews(site, stored.mission.id, viewsAt(site, stored.mission), { name: PLAN_VIEW, stamp: planStamp });
    if (changed) backUpFiles(site);
  } catch (error) {
    process.stderr.write(`Mission could not update .mission/: ${(error as Error).message}\n`);
  }
}
