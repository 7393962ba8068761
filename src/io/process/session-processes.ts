import { readdirSync } from 'node:fs';
import { outputOf, processTable, procFile, type Row } from './tree.ts';

export type ShellProcess = Row & { command: string };

/** Claude Code gives its shell commands these two variables. Hooks and servers of its own get another `AI_AGENT`. */
const isFromShell = (environment: string, session: string): boolean =>
  environment.includes(`CLAUDE_CODE_SESSION_ID=${session}`) && /(?:^| )AI_AGENT=\S*_agent\b/.test(environment);

async function commandsOf(session: string): Promise<Map<number, string>> {
  if (process.platform === 'linux')
    return new Map(
      readdirSync('/proc')
        .filter((pid) => /^\d+$/.test(pid) && isFromShell(procFile(pid, 'environ'), session))
        .map((pid) => [Number(pid), procFile(pid, 'cmdline').trim()]),
    );
  // `-E` prints the environment after the command.
  const rows = (await outputOf('ps', ['-AEww', '-o', 'pid=,command='])).split('\n');
  return new Map(
    rows
      .filter((row) => isFromShell(row, session))
      .map((row) => [Number.parseInt(row, 10), row.replace(/^ *\d+ | \w+=.*/g, '')]),
  );
}

/** What this session's shell commands started and is still running, however it detached itself. */
export async function shellProcesses(session: string): Promise<ShellProcess[]> {
  const commands = process.platform === 'win32' ? undefined : await commandsOf(session);
  if (!commands?.size) return [];
  return (await processTable()).flatMap((row) => {
    const command = commands.get(row.pid);
    return command === undefined ? [] : [{ ...row, command }];
  });
}
