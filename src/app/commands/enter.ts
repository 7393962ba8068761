import type { Driver } from '../../engine/journal/events.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isActive, isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { hasPlan } from '../../engine/mission/state/mission.ts';
import { clip, lines, oneLine } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { briefingText } from '../../views/checkpoint.ts';
import { pauseText } from '../../views/next-line.ts';
import type { HookCall } from '../hooks/hook-call.ts';
import { jevOff } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { briefing, protocol } from '../session/briefing.ts';
import { launchProjectOf } from '../session/find-project.ts';
import { followMods } from '../session/mods.ts';
import { tell } from '../session/tell.ts';
import { missionIn, peek } from '../store/open.ts';
import { describeProject } from '../workspace/survey.ts';
import { prepare, resumeMission, startMission } from './start.ts';

const USAGE = 'Say what the mission is: /enter-mission <task>, or /enter-mission --plan <file>.';

/** Only a leading `--plan` is the option: a task may well mention one. */
const PLAN_OPTION = /^--plan(?:[= ]\s*(?:"([^"]+)"|'([^']+)'|@?(\S+))|$)/;

export const driverOf = ({ session, env }: HookCall): Driver => ({
  owner: session,
  hostPid: env.CLAUDE_PID,
  mode: env.MISSION_RUN ? 'supervised' : 'interactive',
});

export async function onEnter(call: HookCall, words: string): Promise<Reply> {
  const project = launchProjectOf(call);
  const text = words.trim();
  if (!call.session) return { block: 'Claude Code gave no session id, so no session could own the mission.' };
  if (call.planMode)
    return {
      block: lines(
        'A mission writes files, which plan mode forbids. Leave it with shift+tab, then type this again.',
        text && `/enter-mission ${text}`,
      ),
    };
  if (!text) return onResume(project, call);
  const option = PLAN_OPTION.exec(text);
  const planFile = option ? (option[1] ?? option[2] ?? option[3]) : undefined;
  if (option && !planFile) return { block: USAGE };
  const prepared = await prepare(project, { task: text.slice(option?.[0].length).trim(), planFile, cwd: project.root });
  if (!prepared.ok) return { block: lines(prepared.problems) };
  const started = await startMission(project, prepared.value, driverOf(call));
  const m = await advance(portsOf(project), await followMods(project, started.m));
  const banner = lines(openingText(project, m, 'Started'), started.notes);
  if (hasPlan(m)) return { context: await briefing(project, m), banner };
  const offer =
    started.inherited &&
    `An earlier tool left this plan, now in .mission/archive/. Use what serves the task:\n${clip(JSON.stringify(started.inherited), 6000)}`;
  const next = lines(offer, tell(project, m));
  return { context: briefingText(m, protocol(), describeProject(portsOf(project), m), next), banner };
}

async function onResume(project: Project, call: HookCall): Promise<Reply> {
  const opened = await peek(project);
  if (!opened.damage && (!opened.mission || isComplete(opened.mission))) return { block: USAGE };
  const before = missionIn(opened).lifecycle.driver;
  const agentsLive = before.owner === call.session && before.hostPid === call.env.CLAUDE_PID;
  // `mission run` restarts a session this way, which must not renew the budgets that it enforces.
  const resumed = await resumeMission(project, driverOf(call), { renew: !call.env.MISSION_RUN, agentsLive });
  if (!isActive(resumed)) return { block: 'The mission was stopped.' };
  const m = await advance(portsOf(project), await followMods(project, resumed));
  if (hasQuestion(m)) return { context: await briefing(project, m), banner: pauseText(m) };
  return { context: await briefing(project, m), banner: openingText(project, m, 'Resumed') };
}

function openingText(project: Project, m: Mission, verb: string): string {
  const { models, persistence, jev } = m.settings;
  const off = jevOff(portsOf(project), m);
  return lines(
    `[MISSION] ${verb}: ${oneLine(m.task, 100)}`,
    `Workers: ${models.worker} · validators: ${models.validator} · ${persistence} · Jev: ${off ? `off (${off}), so checks alone decide` : jev.mode} · /exit-mission stops it`,
  );
}
