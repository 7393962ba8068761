import { type Notice, noticesIn, saysLimitIsOver, wasScheduled } from '../../engine/host/notifications.ts';
import { limitLifted, limitMet } from '../../engine/mission/schedule/usage-limit.ts';
import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { lines } from '../../engine/wording.ts';
import { tailOf } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import { newsOf } from '../../views/outcomes.ts';
import { limitText } from '../../views/usage-limit.ts';
import { advance } from '../mission/advance.ts';
import { recordNotices } from '../mission/agent-news.ts';
import { takeBanners } from '../mission/banners.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { identifyMember } from '../session/identity.ts';
import { followMods } from '../session/mods.ts';
import { tellWithAccount } from '../session/tell.ts';
import { readMission } from '../store/open.ts';
import type { HookCall } from './hook-call.ts';
import { awaitGates } from './slow-gate.ts';
import { limitBehind } from './usage-limit.ts';

const SCHEDULE_TAIL_BYTES = 32 * 1024 * 1024;

/** Undefined for a person's words. The host seldom says who wrote a prompt, and its own are no answer and ask for no pause. */
export function noticesOf({ transcript }: HookCall, prompt: string, source = 'user'): Notice[] | undefined {
  const notices = noticesIn(prompt);
  if (notices || (source !== 'user' && source !== 'sdk')) return notices ?? [];
  const mentions = tailOf(transcript, SCHEDULE_TAIL_BYTES, 0, `"prompt":${JSON.stringify(prompt)}`).lines;
  return wasScheduled(mentions, prompt) ? [] : undefined;
}

export async function onNotices(project: Project, notices: Notice[], call: HookCall, prompt: string): Promise<Reply> {
  await followMods(project, await readMission(project));
  const agents = notices.map(({ agent }) => agent);
  const verdicts = await awaitGates(project, (id) =>
    notices.some(({ agent, status }) => agent === id && status === 'failed'),
  );
  const limits = await Promise.all(
    notices.map(({ agent, status }) => (status === 'failed' ? limitBehind(call.transcript, agent) : undefined)),
  );
  const ports = portsOf(project);
  const m = saysLimitIsOver(prompt)
    ? await update(ports, limitLifted)
    : await recordNotices(
        ports,
        notices.map((notice, index) => ({ ...notice, limit: limits[index] })),
      );
  const leases = m.agents.runs.filter((run) => run.agent && agents.includes(run.agent)).map(({ id }) => id);
  return {
    context: await tellWithAccount(project, await advance(ports, m), newsOf(m, leases, Date.now())),
    banner: lines(
      verdicts,
      takeBanners(ports.notes, [...agents, ownerOf(m)]),
      limits.some(Boolean) && m.spending.limit && `[MISSION] ${limitText(m.spending.limit)}`,
    ),
  };
}

/**
 * Records a usage limit. The agent's lease is left for its notification or its tool result to end: until then the
 * Stop gate must know that the orchestrator has yet to hear of the failure.
 */
export async function onApiFailure(call: HookCall, error: string): Promise<undefined> {
  const identity = error === 'rate_limit' ? await identifyMember(call) : undefined;
  if (!identity) return;
  const limit = await limitBehind(call.transcript, call.agent);
  if (!limit) return;
  await update(portsOf(identity.project), (m) => {
    if (!call.agent) return limitMet(m, limit);
    const run = m.agents.runs.findLast(({ agent }) => agent === call.agent);
    return run ? limitMet(m, limit, run.id) : [];
  });
}
