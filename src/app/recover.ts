import { appendFileSync } from 'node:fs';
import { hasMarker, unmark } from '../io/markers.ts';
import { writeOnce } from '../io/view-files.ts';
import { block, page } from '../views/markdown.ts';
import { briefing, checkpointOf } from './briefing.ts';
import { resumeMission } from './enter.ts';
import { driverOf } from './enter-command.ts';
import type { HookCall } from './hook-call.ts';
import { peek, readMission } from './open.ts';
import type { Reply } from './reply.ts';
import { seatOf } from './seat.ts';
import { rejoin, siteOf } from './session.ts';

export async function onSessionStart(call: HookCall, source: string): Promise<Reply | undefined> {
  const site = siteOf(call);
  const { MISSION_RUN: run, CLAUDE_ENV_FILE: shellSetup } = call.env;
  // The runner hands the hooks the key through the environment, which the agents' shells would inherit too.
  if (run && shellSetup) appendFileSync(shellSetup, 'unset JEV_API_KEY TYPESAFE_API_KEY\n');
  const { mission: found } = await peek(site);
  // `/clear` gives a new session id with no link to the old, but the same process.
  const sameHost = found?.hostPid !== undefined && found.hostPid === call.env.CLAUDE_PID;
  const cleared = source === 'clear' && sameHost && found.active && hasMarker(call.env, found.owner);
  if (cleared)
    return {
      context: await briefing(site, await resumeMission(site, driverOf(call), { renew: false, agentsLive: true })),
    };
  await rejoin(call);
  const seat = await seatOf(call);
  if (!seat) return undefined;
  const { caller, watch } = seat;
  if (caller.kind === 'stranger' && source !== 'compact') unmark(call.env, call.session);
  if (caller.kind === 'holder' && source === 'compact') return { context: caller.holder.reminder };
  if (caller.kind !== 'orchestrator' || !found) return undefined;
  if (watch.damage) return { context: `[MISSION] ${watch.damage}`, banner: `[MISSION] ${watch.damage}` };
  if (source === 'compact') return { context: await briefing(site, found) };
  // `mission run` follows with /enter-mission, which resumes and briefs.
  if (run) return undefined;
  return {
    context: await briefing(site, await resumeMission(site, driverOf(call), { renew: false, agentsLive: false })),
  };
}

export async function onCompact(call: HookCall): Promise<undefined> {
  const seat = await seatOf(call);
  if (seat?.caller.kind !== 'orchestrator' || seat.watch.damage) return;
  writeOnce(
    seat.site,
    'checkpoint.md',
    page('Checkpoint', block(await checkpointOf(seat.site, await readMission(seat.site)))),
  );
}
