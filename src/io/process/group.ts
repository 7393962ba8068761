import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Child, closePipes, type Place, start } from './spawn.ts';
import { killTree } from './tree.ts';

/** How long to wait for the last output when something that the program left behind holds the pipe open. */
const DRAIN_MS = 500;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Outside Windows it must be a shell whose script begins with `onOurDeath`. On Windows, Node's job object does that job. */
export type Command = { file: string; args: string[]; shell?: boolean };

type GroupOptions = Place & Record<'onStdout' | 'onStderr', (chunk: Buffer) => void>;
type WaitResult = 'exited' | 'timeout' | 'aborted';

/** A program with all that it starts. They do not outlive this process, and Ctrl-C does not reach them. */
export type ProcessGroup = {
  child: Child;
  pid: number;
  isRunning(): boolean;
  /** Waits for the program to exit, and stops nothing. */
  wait(timeoutMs: number, signal?: AbortSignal): Promise<WaitResult>;
  /** Kills the program, or what it left running. */
  kill(): Promise<void>;
  /** Waits briefly for the last output. */
  drain(): Promise<void>;
  /** Call it last: the watchdog takes closed pipes for our death. */
  close(): void;
};

/** Descriptor 3 closes when we die, even by SIGKILL; this orphaned reader then runs `action` in the program's group. */
export const onOurDeath = (action: string): string =>
  `( (trap '' HUP INT TERM; read _ <&3; ${action}) >/dev/null 2>&1 & ); exec 3<&-`;

const isRunning = (child: Child): boolean => child.exitCode === null && child.signalCode === null;

function wait(child: Child, timeoutMs: number, signal?: AbortSignal): Promise<WaitResult> {
  return new Promise((resolve) => {
    if (!isRunning(child)) return resolve('exited');
    if (signal?.aborted) return resolve('aborted');
    const end = (result: WaitResult): void => {
      clearTimeout(limit);
      child.off('exit', onExit);
      signal?.removeEventListener('abort', onAbort);
      resolve(result);
    };
    const onExit = (): void => end('exited');
    const onAbort = (): void => end('aborted');
    const limit = setTimeout(end, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timeout');
    child.on('exit', onExit);
    signal?.addEventListener('abort', onAbort);
  });
}

/** Rejects if the program cannot start. */
export async function startGroup({ file, args, shell }: Command, options: GroupOptions): Promise<ProcessGroup> {
  const { cwd, env, onStdout, onStderr } = options;
  const isWindows = process.platform === 'win32';
  const child = isWindows
    ? start(file, args, { cwd, env, shell })
    : start(file, args, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const pipes = [child.stdout.on('data', onStdout), child.stderr.on('data', onStderr)];
  const drained = Promise.all(pipes.map((pipe) => new Promise((end) => pipe.once('close', end))));
  return {
    child,
    pid,
    isRunning: () => isRunning(child),
    wait: (timeoutMs, signal) => wait(child, timeoutMs, signal),
    async kill() {
      // The watchdog keeps the group's id from being reused. Windows has no such hold on a pid that has exited.
      if (isRunning(child) || !isWindows) await killTree(pid);
    },
    async drain() {
      await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
    },
    close: () => closePipes(child),
  };
}
