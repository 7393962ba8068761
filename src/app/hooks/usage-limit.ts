import { setTimeout as sleep } from 'node:timers/promises';
import { lastErrorIn, limitLifted, limitOn, type UsageLimit } from '../../engine/mission/schedule/usage-limit.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { agentFile, tailOf } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';

const TAIL_BYTES = 256 * 1024;
const LOOKS = 40;
const LOOK_EVERY_MS = 50;

/**
 * The usage limit that has just stopped this agent or, with none, the main thread. No hook is told when a limit resets;
 * the transcript says, but is written a moment after the hooks start.
 */
export async function limitBehind(transcript: string | undefined, agent?: string): Promise<UsageLimit | undefined> {
  if (!transcript) return undefined;
  const path = agent ? agentFile(transcript, agent, 'jsonl') : transcript;
  for (let look = 0; look < LOOKS; look++) {
    const error = lastErrorIn(tailOf(path, TAIL_BYTES).lines);
    if (error) return limitOn(error, Date.now());
    await sleep(LOOK_EVERY_MS);
  }
  return undefined;
}

/** A person who says to go on may have bought more usage or changed accounts, so the limit is tried again. */
export const liftIfToldToGoOn = async (project: Project, m: Mission): Promise<Mission> =>
  m.limit && !m.spoke && !m.questions.length ? update(project, limitLifted) : m;
