import { fstatSync, readFileSync } from 'node:fs';
import { withholdFrom } from '../app/hooks/withhold.ts';

// Exits 0 if the command whose output it shares has printed no secret. See `exitTrap` in app/withhold.ts.

const { env } = process;
const call = { env, session: env.CLAUDE_CODE_SESSION_ID ?? '' };

function isClean(descriptor: number): boolean {
  try {
    // Claude Code sends the output to a file. Reading a pipe would wait for ever.
    return (
      fstatSync(descriptor).isFile() && !withholdFrom(call, readFileSync(`/proc/self/fd/${descriptor}`, 'utf8')).output
    );
  } catch {
    return false;
  }
}

process.exitCode = [1, 2].every(isClean) ? 0 : 1;
