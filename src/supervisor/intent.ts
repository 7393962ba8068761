import { randomUUID } from 'node:crypto';
import { type Order, type Prepared, prepare, resumeMission, startMission } from '../app/commands/start.ts';
import { reconfigure } from '../app/mission/resume.ts';
import { transact } from '../app/mission/transact.ts';
import { portsOf } from '../app/real-ports.ts';
import { damageText, peek } from '../app/store/open.ts';
import { planFromFile } from '../app/store/read-plan.ts';
import { currentSettings } from '../app/store/settings.ts';
import { type Parsed, refused } from '../engine/document/parsed.ts';
import { inOrders } from '../engine/journal/redact-event.ts';
import { isActive, modeOf, ownerOf } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { modelIn } from '../engine/run/arguments.ts';
import { redact } from '../engine/secrets/redact.ts';
import { mergeLayers } from '../engine/settings/assign.ts';
import { flatten, nest } from '../engine/settings/dotted.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import { isUserOnly, type SettingsLayer } from '../engine/settings/settings.ts';
import { oneLine } from '../engine/wording.ts';
import { unmark } from '../io/host/markers.ts';
import type { Project } from '../io/project.ts';
import { secretsOf } from '../io/secrets/secrets.ts';

const NOTHING = 'There is no mission to resume. Start one: mission run "<task>", or mission run --plan <file>.';

export type RunOrder = Order & { direct: boolean; layer: SettingsLayer };

export type Intent = { mode: 'supervised' | 'direct'; resolved: Resolved } & (
  | { kind: 'start'; prepared: Prepared }
  | { kind: 'resume'; m: Mission }
);

/** The hooks, and the runner's own calls, find the command line's settings here, and the model that its flags choose. */
export const withRunSettings = (project: Project, layer: SettingsLayer, flags: string[] = []): Project => ({
  ...project,
  env: {
    ...project.env,
    MISSION_RUN: JSON.stringify(layer),
    ANTHROPIC_MODEL: modelIn(flags) ?? project.env.ANTHROPIC_MODEL,
  },
});

/** Whether the order is the one that started this mission, so that typing a command again goes on with it. */
function isRepeat(project: Project, m: Mission, { task, planFile, cwd }: RunOrder): boolean {
  const read = planFile === undefined ? undefined : planFromFile(project, cwd, planFile);
  const plan = read?.ok ? read.value : undefined;
  const whole = [plan?.plan.goal, task].filter(Boolean).join('\n\n');
  // More may be known to be secret now than when the task was stored.
  const secrets = inOrders(secretsOf(project));
  return (!read || plan?.file === m.planning.file) && redact(whole, secrets) === redact(m.task, secrets);
}

/** What the order means here and now. Changes nothing. */
export async function intentOf(project: Project, order: RunOrder): Promise<Parsed<Intent>> {
  const { mission: m, damage } = await peek(project);
  const bare = !order.task && order.planFile === undefined;
  if (bare && damage) return refused([damageText(damage)]);
  if (m && !damage && (bare || isActive(m))) {
    if (!bare && !isRepeat(project, m, order))
      return refused([
        `Another mission is active here: "${oneLine(m.task, 100)}". A bare \`mission run\` resumes it; \`mission exit\` ends it.`,
      ]);
    const resolved = currentSettings(project, m.ownSettings);
    const mode = order.direct || modeOf(m) === 'direct' ? 'direct' : 'supervised';
    return resolved.ok ? { ok: true, value: { kind: 'resume', m, mode, resolved: resolved.value } } : resolved;
  }
  if (bare) return refused([NOTHING]);
  const prepared = await prepare(project, order);
  if (!prepared.ok) return prepared;
  const { value } = prepared;
  const mode = order.direct ? 'direct' : 'supervised';
  return { ok: true, value: { kind: 'start', prepared: value, mode, resolved: value.resolved } };
}

/** The session to go on in. An interactive one may still be open in its terminal, so it is never borrowed. */
export const sessionToResume = (intent: Intent): string | undefined =>
  intent.kind === 'resume' &&
  intent.mode === 'supervised' &&
  modeOf(intent.m) === 'supervised' &&
  /^[\da-f-]{36}$/.test(ownerOf(intent.m))
    ? ownerOf(intent.m)
    : undefined;

/** Starts or resumes the mission as this run's. */
export async function claimMission(
  project: Project,
  intent: Intent,
  layer: SettingsLayer,
): Promise<{ m: Mission; notes: string[] }> {
  const driver = { owner: sessionToResume(intent) ?? randomUUID(), mode: intent.mode };
  let notes = intent.resolved.ignored;
  if (intent.kind === 'start') notes = (await startMission(project, intent.prepared, driver)).notes;
  else {
    await resumeMission(project, driver, { renew: true, agentsLive: false });
    // A runner that was killed left these behind.
    if (modeOf(intent.m) === 'direct')
      for (const { agent } of [{ agent: ownerOf(intent.m) }, ...intent.m.agents.leases])
        if (agent) unmark(project.env, agent);
  }
  // A later bare run must not lose a limit. User-only settings are never taken from a journal.
  const kept = nest(flatten(layer).filter(([key]) => !isUserOnly(key)));
  const { m } = await transact(
    portsOf(project),
    (now, record) => record(reconfigure(portsOf(project), now, mergeLayers(now.ownSettings, kept))),
    {
      byPerson: true,
    },
  );
  return { m, notes };
}
