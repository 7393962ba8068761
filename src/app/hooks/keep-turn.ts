import { setTimeout as sleep } from 'node:timers/promises';
import { givesUpOnAgents } from '../../engine/host/timers.ts';
import { queuedSince } from '../../engine/host/transcript.ts';
import { argumentsOf, isRunning } from '../../io/host/process.ts';
import { tailOf } from '../../io/host/transcript.ts';
import { identify } from '../session/identity.ts';
import type { HookCall } from './hook-call.ts';

const POLL_MS = 250;
const QUEUE_TAIL_BYTES = 256 * 1024;

/**
 * Where the host would exit while agents work, this keeps the orchestrator's turn from ending until one of them is back.
 * A host that reads its prompts as a stream stays for as long as its input does, and its caller waits for the turn's end.
 */
export async function keepTurnOpen(call: HookCall, running: string[]): Promise<void> {
  if (!running.length || !givesUpOnAgents(call.env)) return;
  const host = Number(call.env.CLAUDE_PID);
  if (/--input-format[= ]stream-json/.test(await argumentsOf(host))) return;
  const working = async (): Promise<string> => {
    const { holders = [], resumedAt = 0 } = (await identify(call))?.guardState ?? {};
    // An agent that ends at no gate, as at its turn limit, shows only by its notification.
    const notified = queuedSince(tailOf(call.transcript, QUEUE_TAIL_BYTES).lines, resumedAt).length > 0;
    return notified ? '' : holders.map(({ id }) => id).join();
  };
  const first = await working();
  while (first && isRunning(host) && (await working()) === first) await sleep(POLL_MS);
}
