import type { Driver } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { clip, lines, oneLine } from '../engine/wording.ts';
import type { Site } from '../io/site.ts';
import { pauseText } from '../views/next-line.ts';
import { advance } from './advance.ts';
import { briefing, protocol } from './briefing.ts';
import { jevOff } from './consult.ts';
import { prepare, resumeMission, startMission } from './enter.ts';
import type { HookCall } from './hook-call.ts';
import { missionIn, peek } from './open.ts';
import type { Reply } from './reply.ts';
import { projectOf } from './session.ts';
import { tell } from './tell.ts';

const USAGE = 'Say what the mission is: /enter-mission <task>, or /enter-mission --plan <file>.';

/** Only a leading `--plan` is the option: a task may well mention one. */
const PLAN_OPTION = /^--plan(?:[= ]\s*(?:"([^"]+)"|'([^']+)'|@?(\S+))|$)/;

export const driverOf = ({ session, env }: HookCall): Driver => ({
  owner: session,
  hostPid: env.CLAUDE_PID,
  mode: env.MISSION_RUN ? 'supervised' : 'interactive',
});

export async function onEnter(call: HookCall, words: string): Promise<Reply> {
  const site = projectOf(call);
  const text = words.trim();
  if (!call.session) return { block: 'Claude Code gave no session id, so no session could own the mission.' };
  if (call.planMode)
    return {
      block: lines(
        'A mission writes files, which plan mode forbids. Leave it with shift+tab, then type this again.',
        text && `/enter-mission ${text}`,
      ),
    };
  if (!text) return resume(site, call);
  const option = PLAN_OPTION.exec(text);
  const planFile = option ? (option[1] ?? option[2] ?? option[3]) : undefined;
  if (option && !planFile) return { block: USAGE };
  const prepared = await prepare(site, { task: text.slice(option?.[0].length).trim(), planFile, cwd: site.root });
  if (!prepared.ok) return { block: lines(prepared.problems) };
  const started = await startMission(site, prepared.value, driverOf(call));
  const m = await advance(site, started.m);
  const banner = lines(openingText(site, m, 'Started'), started.notes);
  if (m.plan) return { context: await briefing(site, m), banner };
  const offer =
    started.inherited &&
    `An earlier tool left this plan, now in .mission/archive/. Use what serves the task:\n${clip(JSON.stringify(started.inherited), 6000)}`;
  return { context: lines(protocol(), offer, tell(site, m)), banner };
}

async function resume(site: Site, call: HookCall): Promise<Reply> {
  const opened = await peek(site);
  if (!opened.damage && (!opened.mission || opened.mission.completedAt)) return { block: USAGE };
  const before = missionIn(opened);
  const agentsLive = before.owner === call.session && before.hostPid === call.env.CLAUDE_PID;
  // `mission run` restarts a session this way, which must not renew the budgets that it enforces.
  const resumed = await resumeMission(site, driverOf(call), { renew: !call.env.MISSION_RUN, agentsLive });
  if (!resumed.active) return { block: 'The mission was stopped.' };
  const m = await advance(site, resumed);
  if (m.questions.length) return { context: await briefing(site, m), banner: pauseText(m) };
  return { context: await briefing(site, m), banner: openingText(site, m, 'Resumed') };
}

function openingText(site: Site, m: Mission, verb: string): string {
  const { models, persistence, jev } = m.settings;
  const off = jevOff(site, m);
  return lines(
    `[MISSION] ${verb}: ${oneLine(m.task, 100)}`,
    `Workers: ${models.worker} · validators: ${models.validator} · ${persistence} · Jev: ${off ? `off (${off}), so checks alone decide` : jev.mode} · /exit-mission stops it`,
  );
}
