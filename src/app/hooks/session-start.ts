import { appendFileSync } from 'node:fs';
import { isActive, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { hasMarker, unmark } from '../../io/host/markers.ts';
import { writeOnce } from '../../io/journal/view-files.ts';
import { block, page } from '../../views/markdown.ts';
import { driverOf } from '../commands/enter.ts';
import { resumeMission } from '../commands/start.ts';
import type { Reply } from '../reply.ts';
import { briefing, checkpointOf } from '../session/briefing.ts';
import { projectOf } from '../session/find-project.ts';
import { identify } from '../session/identity.ts';
import { notesOf } from '../store/notes.ts';
import { peek, readMission } from '../store/open.ts';
import type { HookCall } from './hook-call.ts';

export async function onSessionStart(call: HookCall, source: string): Promise<Reply | undefined> {
  const project = projectOf(call);
  const { MISSION_RUN: run, CLAUDE_ENV_FILE: shellSetup } = call.env;
  // The runner hands the hooks the key through the environment, which the agents' shells would inherit too.
  if (run && shellSetup) appendFileSync(shellSetup, 'unset JEV_API_KEY TYPESAFE_API_KEY\n');
  const { mission: found } = await peek(project);
  // `/clear` gives a new session id with no link to the old, but the same process.
  const hostPid = found?.lifecycle.driver.hostPid;
  const sameHost = found && hostPid !== undefined && hostPid === call.env.CLAUDE_PID;
  const cleared = source === 'clear' && sameHost && isActive(found) && hasMarker(call.env, ownerOf(found));
  if (cleared)
    return {
      context: await briefing(
        project,
        await resumeMission(project, driverOf(call), { renew: false, agentsLive: true }),
      ),
    };
  const identity = await identify(call);
  if (!identity) return undefined;
  const { caller, guardState } = identity;
  if (caller.kind === 'stranger' && source !== 'compact') unmark(call.env, call.session);
  if (caller.kind === 'holder' && source === 'compact')
    return { context: notesOf(identity.project).brief(caller.holder.id).read() ?? caller.holder.reminder };
  if (caller.kind !== 'orchestrator' || !found) return undefined;
  if (guardState.damage) return { context: `[MISSION] ${guardState.damage}`, banner: `[MISSION] ${guardState.damage}` };
  if (source === 'compact') return { context: await briefing(project, found) };
  // `mission run` follows with /enter-mission, which resumes and briefs.
  if (run) return undefined;
  return {
    context: await briefing(project, await resumeMission(project, driverOf(call), { renew: false, agentsLive: false })),
  };
}

export async function onCompact(call: HookCall): Promise<undefined> {
  const identity = await identify(call);
  if (identity?.caller.kind !== 'orchestrator' || identity.guardState.damage) return;
  writeOnce(
    identity.project,
    'checkpoint.md',
    page('Checkpoint', block(await checkpointOf(identity.project, await readMission(identity.project)))),
  );
}
