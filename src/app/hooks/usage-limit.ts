import { setTimeout as sleep } from 'node:timers/promises';
import { lastErrorIn } from '../../engine/host/api-error.ts';
import { limitLifted, limitOn } from '../../engine/mission/schedule/usage-limit.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { UsageLimit } from '../../engine/mission/state/spending.ts';
import { agentFile, tailOf } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';

const TAIL_BYTES = 256 * 1024;
const MAX_POLLS = 40;
const POLL_MS = 50;

/**
 * The usage limit that has just stopped this agent or, with none, the main thread. No hook is told when a limit resets;
 * the transcript says, but is written a moment after the hooks start.
 */
export async function limitBehind(transcript: string | undefined, agent?: string): Promise<UsageLimit | undefined> {
  if (!transcript) return undefined;
  const path = agent ? agentFile(transcript, agent, 'jsonl') : transcript;
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const error = lastErrorIn(tailOf(path, TAIL_BYTES).lines);
    if (error) return limitOn(error, Date.now());
    await sleep(POLL_MS);
  }
  return undefined;
}

/** A person who says to go on may have bought more usage or changed accounts, so the limit is tried again. */
export const liftIfToldToGoOn = async (project: Project, m: Mission): Promise<Mission> =>
  m.spending.limit && !m.conversation.spoke && !hasQuestion(m) ? update(portsOf(project), limitLifted) : m;
