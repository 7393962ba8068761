import { lines } from '../engine/wording.ts';
import { mark } from '../io/markers.ts';
import { answerText } from '../views/next-line.ts';
import { advance } from './advance.ts';
import { hearPerson } from './answer.ts';
import { takeHeld } from './banners.ts';
import { catchUp } from './conversation.ts';
import type { HookCall } from './hook-call.ts';
import { peek } from './open.ts';
import type { Reply } from './reply.ts';
import { noticesOf, onNotices } from './returns.ts';
import { seatOf } from './seat.ts';
import { rejoin } from './session.ts';
import { tell } from './tell.ts';
import { update } from './transact.ts';
import { liftIfToldToGoOn } from './usage-limit.ts';

const OUR_COMMAND = /^\s*\/(?:mission:)?(?:enter-mission|mission-status|mission-config|exit-mission)(?:\s|$)/;
const ENDED = '[MISSION] The person stopped the mission. Do not go on with its work unless they ask.';

export async function onPrompt(call: HookCall, prompt: string, source = 'user'): Promise<Reply | undefined> {
  if (OUR_COMMAND.test(prompt)) return undefined;
  await rejoin(call);
  const seat = await seatOf(call);
  if (!seat) return undefined;
  const { site, caller, watch, released } = seat;
  const notices = noticesOf(call, prompt, source);
  if (caller.kind === 'stranger') {
    if (!notices) mark(site, call.session, true);
    const runs = notices ? ((await peek(site)).mission?.runs ?? []) : [];
    const concernsMission = notices ? runs.some((run) => notices.some(({ agent }) => agent === run.agent)) : !released;
    return concernsMission ? { context: ENDED } : undefined;
  }
  if (caller.kind !== 'orchestrator') return undefined;
  if (watch.damage) return { context: `[MISSION] ${watch.damage}` };
  if (notices) return onNotices(site, notices, call, prompt);
  await catchUp(site, call);
  // Another slash command is the person's doing, but no answer to anything.
  if (/^\s*\/[\w:-]+(?:\s|$)/.test(prompt))
    return { context: tell(site, await update(site, () => [{ type: 'spoke' }])) };

  const { mission: before } = await peek(site);
  const { m, answered } = await hearPerson(site, prompt, 'conversation');
  const news = answered
    ? `The person’s answer is recorded.${answered.kind === 'model' ? ' If it settles nothing, or they want a pause, end with NEEDS HUMAN again.' : ''}`
    : m.questions.length
      ? 'The person’s message approves nothing, so the question stays open. Reply to it first.'
      : m.spoke
        ? 'The person’s message comes first; if they want a pause, just end your turn.'
        : undefined;
  const fromTerminal = before?.unheard ? before.answers.filter(({ open }) => open).slice(-1) : [];
  return {
    context: lines(
      fromTerminal.map((answer) => `[MISSION] ${answerText(answer, 4000)}`),
      tell(site, await advance(site, await liftIfToldToGoOn(site, m)), news),
    ),
    banner: takeHeld(site, [m.owner]),
  };
}
