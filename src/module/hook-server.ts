import { createInterface } from 'node:readline';
import { onRoutineCall } from '../app/hooks/tool-call.ts';
import { textsFor } from '../app/hooks/withhold.ts';
import { projectOf } from '../app/session/find-project.ts';
import { QUIET_TOOLS } from '../engine/secrets/withheld.ts';
import { parsePayload, toolCallOf } from '../hooks/payload.ts';
import { plain } from '../views/plain.ts';
import type { GuardReply, Request, Response } from './protocol.ts';

// The long-lived Node process that answers the module's requests with the executables' own code.

const { env } = process;
const session = env.CLAUDE_CODE_SESSION_ID ?? '';
// Found now, because the marker that names it is gone by the time of the last view.
const project = projectOf({ env, session, cwd: process.cwd(), bypass: false });
let viewer: (() => Promise<unknown>) | undefined;

async function judge(payload: unknown): Promise<GuardReply | undefined> {
  const call = toolCallOf(await parsePayload(payload), env);
  const reply = await onRoutineCall(call);
  // In a large project the search for dotenv files is slow, so it starts while the tool runs.
  if (!QUIET_TOOLS.includes(call.tool)) setImmediate(textsFor, call);
  if (reply === 'declined') return undefined;
  const { permission, context } = reply ?? {};
  return { ...(permission && { [permission.decision]: plain(permission.reason) }), context: context && plain(context) };
}

async function serve({ topic, body }: Request): Promise<unknown> {
  switch (topic) {
    case 'judge':
      return judge(body);
    case 'view':
      viewer ??= (await import('../app/commands/live.ts')).follow(project, session);
      return viewer();
    case 'secrets':
      return textsFor({ env, session });
    case 'answer':
      return (await import('../app/commands/live.ts')).choose(project, body.question, body.choice);
    case 'used':
      return (await import('../app/mission/meter.ts')).recordUse(
        (await import('../app/real-ports.ts')).portsOf(project),
        body,
      );
    case 'model':
      return (await import('../app/hooks/session-model.ts')).orchestratorModel(project, session, body);
    case 'stop':
      return (await import('../app/commands/exit.ts')).exitMission(project);
  }
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const request: Request = JSON.parse(line);
  // An executable meets the same failure, and knows how to report it.
  const response: Response = { id: request.id, body: await serve(request).catch(() => undefined) };
  process.stdout.write(`${JSON.stringify(response)}\n`);
});
