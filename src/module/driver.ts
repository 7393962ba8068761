import { createInterface } from 'node:readline';
import { limitBehind } from '../app/hooks/usage-limit.ts';
import { driveSession, type Occasion, type Session, type Then } from '../app/mission/drive-session.ts';
import { MissionStopped } from '../app/mission/stopped.ts';
import { portsOf } from '../app/real-ports.ts';
import { identify } from '../app/session/identity.ts';
import { guardStateOf } from '../app/session/read-guard-state.ts';
import { agentType } from '../engine/host/agent-type.ts';
import { enginePrompt } from '../engine/host/features-named.ts';
import { holderText } from '../views/next-line.ts';
import { plain } from '../views/plain.ts';
import type { DriverRequest, DriverSays, Spawned } from './protocol.ts';

// Runs once for each occasion, apart from the hook server, since it may wait for checks. It asks the module for agents.

const { env } = process;
const { occasion, busy, transcript }: DriverRequest = JSON.parse(process.argv[2] ?? '');
const say = (line: DriverSays): void => void process.stdout.write(`${JSON.stringify(line)}\n`);
const spawning: ((refusal: string | undefined) => void)[] = [];
const input = createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, refusal }: Spawned = JSON.parse(line);
  spawning[id]?.(refusal);
});

async function withLimit(given: Occasion): Promise<Occasion> {
  if (given.kind !== 'agent-ended' || given.notice.status !== 'failed') return given;
  return { ...given, notice: { ...given.notice, limit: await limitBehind(transcript, given.notice.agent) } };
}

async function run(): Promise<Then> {
  const call = { env, session: env.CLAUDE_CODE_SESSION_ID ?? '', cwd: process.cwd(), transcript, bypass: false };
  const identity = await identify(call);
  if (identity?.caller.kind !== 'orchestrator') return {};
  const { project, guardState } = identity;
  // After a turn, the Stop gate has said so already.
  if (guardState.damage && occasion.kind !== 'agent-ended') return {};
  try {
    return await driveSession(portsOf(project), await withLimit(occasion), session);
  } catch (error) {
    const { damage } = await guardStateOf(project);
    if (!damage && !(error instanceof MissionStopped)) throw error;
    return { pause: damage && `[MISSION] ${damage}` };
  }
}

const session: Session = {
  busy,
  show: (text) => text && say({ show: plain(text) }),
  spawn: (offer) =>
    new Promise((resolve) => {
      const agent = { subagentType: agentType(offer.role), description: holderText(offer) };
      say({ id: spawning.push(resolve) - 1, spawn: { ...agent, prompt: enginePrompt(offer.features) } });
    }),
};

run()
  .then(
    (done) => say({ done }),
    (error: Error) => say({ failed: plain(error.message) }),
  )
  .finally(() => input.close());
