import { type CheckProcess, onlyWatches, watchesFiles } from '../../engine/checks/watching.ts';
import { withDescendants } from '../../engine/host/process-family.ts';
import { outputOf } from './spawn.ts';
import { processTable, procFile } from './tree.ts';

/** How long a check must have been silent and idle, with the same processes. */
const IDLE_MS = 3500;
/** An idle watcher that polls uses a little of a core. */
const IDLE_SHARE = 0.05;
const MS_PER_TICK = 10;

type Sampled = CheckProcess & { cpuMs: number };

async function describe(pid: number): Promise<Pick<Sampled, 'words' | 'cpuMs'>> {
  if (process.platform === 'linux') {
    const stat = procFile(pid, 'stat');
    // Its own time, and that of its children that have ended.
    const ticks = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 15);
    const args = procFile(pid, 'cmdline', '\0').split('\0').filter(Boolean);
    // A program that sets its title has it as one argument.
    const words = args.length === 1 ? args.join().split(' ') : args;
    return { words, cpuMs: ticks.reduce((sum, each) => sum + Number(each), 0) * MS_PER_TICK };
  }
  const row = await outputOf('ps', ['-ww', '-o', 'time=', '-o', 'args=', '-p', String(pid)]);
  const [time = '', ...words] = row.trim().split(/\s+/);
  return { words, cpuMs: time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) * 1000 };
}

async function processesUnder(shell: number): Promise<Sampled[]> {
  const table = await processTable();
  const family = new Set(withDescendants([shell], table).map(({ pid }) => pid));
  const rows = table.filter(({ pid }) => family.has(pid));
  return Promise.all(rows.map(async ({ pid, parent }) => ({ pid, parent, ...(await describe(pid)) })));
}

/** Gives a function to call now and then with a command's output so far. It says whether the command only watches files. */
export function watchDetector(command: string, shell: number): (output: string) => Promise<boolean> {
  let since: { state: string; at: number; cpuMs: number } | undefined;
  return async (output) => {
    const processes = await processesUnder(shell);
    const state = `${processes.map(({ pid }) => pid)} ${output}`;
    const cpuMs = processes.reduce((sum, each) => sum + each.cpuMs, 0);
    const at = performance.now();
    if (since?.state !== state || cpuMs - since.cpuMs > Math.max(at - since.at, IDLE_MS) * IDLE_SHARE)
      since = { state, at, cpuMs };
    if (at - since.at < IDLE_MS) return false;
    since = { state, at, cpuMs };
    // Windows lists no processes.
    return processes.length ? onlyWatches(shell, processes, output) : watchesFiles(command);
  };
}
