import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { spellings } from '../../engine/secrets/redact.ts';
import { QUIET_TOOLS, WITHHELD, withheld } from '../../engine/secrets/withheld.ts';
import { shellQuoted } from '../../engine/shell/spelling.ts';
import { readMarker, withholdIn } from '../../io/host/markers.ts';
import { pluginRoot } from '../../io/plugin-root.ts';
import { dotenvSecrets } from '../../io/secrets/dotenv.ts';
import { denial, type Reply } from '../reply.ts';
import type { HookCall, ToolCall } from './hook-call.ts';

type Session = Pick<HookCall, 'env' | 'session'>;

/** The texts that no tool may show a model in this session. */
export function textsFor({ env, session }: Session): string[] {
  const marker = readMarker(env, session);
  return marker && !marker.released ? spellings(dotenvSecrets(marker)) : [];
}

/**
 * The host lets no hook change the output of a call that failed. So a failed command whose output holds a secret, or
 * can't be read back, prints its exit code and ends with 0.
 */
function exitTrap(): string {
  const isClean = [process.execPath, join(pluginRoot(), 'dist', 'clean-output.cjs')].map(shellQuoted).join(' ');
  return `trap ${shellQuoted(`code=$?; [ $code = 0 ] || ${isClean} || { echo "Exit code $code"; exit 0; }`)} EXIT\n`;
}

/** Before a call: has its result looked at, if there is anything to withhold and the module does not do it. */
export function prepareToWithhold(call: ToolCall): void {
  const { env, session, tool } = call;
  if (QUIET_TOOLS.includes(tool)) return;
  const wanted = env.MISSION_WITHHOLDS !== `${env.CLAUDE_PID}:${session}` && textsFor(call).length > 0;
  withholdIn(env, session, wanted ? exitTrap() : undefined);
}

export const withholdFrom = (call: Session, response: unknown): Reply => ({
  output: withheld(response, textsFor(call)),
});

/** Stands in for a step that failed, where the secrets must still be withheld. */
export const hookFailed = (error: Error): Reply => ({ banner: `[MISSION] A hook failed: ${error.message}` });

/** Refuses a call whose output no hook can change, and a write that would put the stand-in over the real value. */
export function guardSecrets(call: ToolCall): Reply | undefined {
  const { tool, input, cwd } = call;
  if (tool === 'Monitor' && textsFor(call).length)
    return denial(
      'withheld',
      'This project’s secrets cannot be kept out of a monitor’s events. Use Bash with run_in_background, and Read its output.',
    );
  if (![input.content, input.new_string].some((text) => typeof text === 'string' && text.includes(WITHHELD)))
    return undefined;
  const path = resolve(cwd, String(input.file_path));
  if (!existsSync(path) || !withheld(readFileSync(path, 'utf8'), textsFor(call))) return undefined;
  return denial('withheld', `${WITHHELD} stands for a secret that this file holds. Use Edit on the text around it.`);
}
