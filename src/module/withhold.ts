import { QUIET_TOOLS, withheld } from '../engine/secrets/withheld.ts';
import type { ToolOutcome } from './mods-api.ts';
import type { Session } from './session.ts';

/** Returns what takes the project's secrets out of a call's outcome. Unlike PostToolUse, it can change a failed one's. */
export function withholdingOn(
  session: Pick<Session, 'server'>,
): (tool: string, outcome: ToolOutcome) => Promise<ToolOutcome> {
  let texts: string[] = [];
  return async (tool, outcome) => {
    const connection = session.server()?.connection;
    if (!connection || QUIET_TOOLS.includes(tool)) return outcome;
    // The call itself may have written a dotenv file. While the hook server is down, what it last said stands.
    texts = (await connection.ask('secrets', null)) ?? texts;
    const { isError, text, result, context } = outcome;
    return withheld(isError ? { deny: text } : { result, context }, texts) ?? outcome;
  };
}
