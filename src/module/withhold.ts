import { QUIET_TOOLS, withheld } from '../engine/secrets/withheld.ts';
import type { Keeper } from './keeper.ts';
import type { ToolOutcome } from './mods-api.ts';

/** Returns what takes the project's secrets out of a call's outcome. Unlike PostToolUse, it can change a failed one's. */
export function withholdingOn(
  keeper: Pick<Keeper, 'held'>,
): (tool: string, outcome: ToolOutcome) => Promise<ToolOutcome> {
  let texts: string[] = [];
  return async (tool, outcome) => {
    const link = keeper.held()?.link;
    if (!link || QUIET_TOOLS.includes(tool)) return outcome;
    // The call itself may have written a dotenv file. While the child is down, what it last said stands.
    texts = (await link.ask('secrets', null)) ?? texts;
    const { isError, text, result, context } = outcome;
    return withheld(isError ? { deny: text } : { result, context }, texts) ?? outcome;
  };
}
