import { randomUUID } from 'node:crypto';
import { type Order, type Prepared, prepare, resumeMission, startMission } from '../app/enter.ts';
import { damageText, peek } from '../app/open.ts';
import { planFromFile } from '../app/read-plan.ts';
import { currentSettings, reconfigure } from '../app/settings.ts';
import { transact } from '../app/transact.ts';
import { type Parsed, refused } from '../engine/document/parsed.ts';
import { redact } from '../engine/evidence/redact.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { inOrders } from '../engine/mission/redact-event.ts';
import { modelIn } from '../engine/run/arguments.ts';
import { mergeLayers } from '../engine/settings/assign.ts';
import { flatten, nest } from '../engine/settings/dotted.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import { isStarred, type SettingsLayer } from '../engine/settings/settings.ts';
import { oneLine } from '../engine/wording.ts';
import { unmark } from '../io/markers.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';

const NOTHING = 'There is no mission to resume. Start one: mission run "<task>", or mission run --plan <file>.';

export type RunOrder = Order & { direct: boolean; layer: SettingsLayer };

export type Intent = { mode: 'supervised' | 'direct'; resolved: Resolved } & (
  | { kind: 'start'; prepared: Prepared }
  | { kind: 'resume'; m: Mission }
);

/** The hooks, and the runner's own calls, find the command line's settings here, and the model that its flags choose. */
export const siteFor = (site: Site, layer: SettingsLayer, flags: string[] = []): Site => ({
  ...site,
  env: { ...site.env, MISSION_RUN: JSON.stringify(layer), ANTHROPIC_MODEL: modelIn(flags) ?? site.env.ANTHROPIC_MODEL },
});

/** Whether the order is the one that started this mission, so that typing a command again goes on with it. */
function isRepeat(site: Site, m: Mission, { task, planFile, cwd }: RunOrder): boolean {
  const read = planFile === undefined ? undefined : planFromFile(site, cwd, planFile);
  const plan = read?.ok ? read.value : undefined;
  const whole = [plan?.plan.goal, task].filter(Boolean).join('\n\n');
  // More may be known to be secret now than when the task was stored.
  const secrets = inOrders(secretsOf(site));
  return (!read || plan?.file === m.planFile) && redact(whole, secrets) === redact(m.task, secrets);
}

/** What the order means here and now. Changes nothing. */
export async function intentOf(site: Site, order: RunOrder): Promise<Parsed<Intent>> {
  const { mission: m, damage } = await peek(site);
  const bare = !order.task && order.planFile === undefined;
  if (bare && damage) return refused([damageText(damage)]);
  if (m && !damage && (bare || m.active)) {
    if (!bare && !isRepeat(site, m, order))
      return refused([
        `Another mission is active here: "${oneLine(m.task, 100)}". A bare \`mission run\` resumes it; \`mission exit\` ends it.`,
      ]);
    const resolved = currentSettings(site, m.own);
    const mode = order.direct || m.mode === 'direct' ? 'direct' : 'supervised';
    return resolved.ok ? { ok: true, value: { kind: 'resume', m, mode, resolved: resolved.value } } : resolved;
  }
  if (bare) return refused([NOTHING]);
  const prepared = await prepare(site, order);
  if (!prepared.ok) return prepared;
  const { value } = prepared;
  const mode = order.direct ? 'direct' : 'supervised';
  return { ok: true, value: { kind: 'start', prepared: value, mode, resolved: value.resolved } };
}

/** The session to go on in. An interactive one may still be open in its terminal, so it is never borrowed. */
export const sessionToResume = (intent: Intent): string | undefined =>
  intent.kind === 'resume' &&
  intent.mode === 'supervised' &&
  intent.m.mode === 'supervised' &&
  /^[\da-f-]{36}$/.test(intent.m.owner)
    ? intent.m.owner
    : undefined;

/** Starts or resumes the mission as this run's. */
export async function claimMission(
  site: Site,
  intent: Intent,
  layer: SettingsLayer,
): Promise<{ m: Mission; notes: string[] }> {
  const driver = { owner: sessionToResume(intent) ?? randomUUID(), mode: intent.mode };
  let notes = intent.resolved.ignored;
  if (intent.kind === 'start') notes = (await startMission(site, intent.prepared, driver)).notes;
  else {
    await resumeMission(site, driver, { renew: true, agentsLive: false });
    // A runner that was killed left these behind.
    if (intent.m.mode === 'direct')
      for (const { agent } of [{ agent: intent.m.owner }, ...intent.m.leases]) if (agent) unmark(site.env, agent);
  }
  // A later bare run must not lose a limit. Starred settings are never taken from a journal.
  const kept = nest(flatten(layer).filter(([key]) => !isStarred(key)));
  const { m } = await transact(site, (now, record) => record(reconfigure(site, now, mergeLayers(now.own, kept))), {
    byPerson: true,
  });
  return { m, notes };
}
