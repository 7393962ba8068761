import { readdirSync } from 'node:fs';
import type { ProcessWithCommand } from '../../engine/host/process-family.ts';
import { outputOf } from './spawn.ts';
import { processTable, procFile } from './tree.ts';

/** Is given a process's variables as `NAME=value`, with spaces between them. */
type Matcher = (environment: string) => boolean;

async function commandsByPid(matches: Matcher): Promise<Map<number, string>> {
  if (process.platform === 'linux')
    return new Map(
      readdirSync('/proc')
        .filter((pid) => /^\d+$/.test(pid) && matches(procFile(pid, 'environ')))
        .map((pid) => [Number(pid), procFile(pid, 'cmdline').trim()]),
    );
  // `-E` prints the environment after the command.
  const rows = (await outputOf('ps', ['-AEww', '-o', 'pid=,command='])).split('\n');
  return new Map(rows.filter(matches).map((row) => [Number.parseInt(row, 10), row.replace(/^ *\d+ | \w+=.*/g, '')]));
}

/** Finds living processes by what they inherited, which stays when they leave their parent and group. None on Windows. */
export async function findByEnvironment(matches: Matcher): Promise<ProcessWithCommand[]> {
  const commands = process.platform === 'win32' ? undefined : await commandsByPid(matches);
  if (!commands?.size) return [];
  return (await processTable()).flatMap((row) => {
    const command = commands.get(row.pid);
    return command === undefined ? [] : [{ ...row, command }];
  });
}
