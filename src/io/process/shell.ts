import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ShellRun } from '../../engine/checks/check-result.ts';
import { cappedOutput } from './output.ts';
import { killTree } from './tree.ts';

export type ShellOptions = {
  cwd: string;
  timeoutMs: number;
  env?: NodeJS.ProcessEnv;
  input?: string;
  onAlive?: () => void;
  signal?: AbortSignal;
};

const ALIVE_EVERY_MS = 2000;
/** How long to wait for the last output when something that the command left behind holds the pipe open. */
const DRAIN_MS = 500;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Under NODE_TEST_CONTEXT, `node --test` runs nothing and exits 0. */
const WITHHELD =
  /^(?:(?:JEV|TYPESAFE)_API_KEY$|CLAUDE_PLUGIN_OPTION_|(?:ANTHROPIC|CLAUDE)_.*(?:KEY|TOKEN(?!S)|SECRET|PASS|CREDENTIAL|HEADERS)|AWS_BEARER_TOKEN_BEDROCK$|NODE_TEST_CONTEXT$)/i;

/** Descriptor 3 closes when we die, even by SIGKILL; this orphaned reader then runs `action` in the command's group. */
export const onOurDeath = (action: string): string =>
  `( (trap '' HUP INT TERM; read _ <&3; ${action}) >/dev/null 2>&1 & ); exec 3<&-`;
const WATCHDOG = onOurDeath('kill -s KILL 0');

function start(command: string, cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  if (process.platform === 'win32') return spawn(command, { cwd, env, shell: true, windowsHide: true });
  // Node's pipes are sockets. Bash would read ~/.bashrc on seeing one, and `> /dev/stderr` cannot open one: hence `cat`.
  const [shell, ...args]: [string, ...string[]] = existsSync('/bin/bash')
    ? ['/bin/bash', '--norc', '-c', `${WATCHDOG}; exec > >(exec /bin/cat) 2>&1; "$0" --norc -c -- "$1"; exit`]
    : ['/bin/sh', '-c', `${WATCHDOG}; exec "$0" -c -- "$1" 2>&1`];
  return spawn(shell, [...args, shell, command], { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
}

/** Runs a command and ends what it leaves running. `code` is null if it was stopped or could not start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellRun> {
  const { cwd, timeoutMs, input, onAlive, signal } = options;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const unstarted = (why: unknown): ShellRun => ({
    code: null,
    timedOut: false,
    output: `Could not start the command in ${cwd}: ${why}`,
    ms: elapsed(),
  });
  const env = Object.fromEntries(Object.entries(options.env ?? process.env).filter(([name]) => !WITHHELD.test(name)));

  let child: ChildProcess;
  try {
    signal?.throwIfAborted();
    child = start(command, cwd, env);
  } catch (error) {
    return unstarted(error);
  }
  const { pid } = child;
  if (pid === undefined) return unstarted(await new Promise((resolve) => child.once('error', resolve)));

  const output = cappedOutput();
  const drained = Promise.all(
    [child.stdout, child.stderr].map((pipe) => new Promise((end) => pipe?.on('data', output.add).once('close', end))),
  );
  // A command may exit without reading its input.
  child.stdin?.on('error', () => {}).end(input);

  const { ended, end } = ending();
  const abort = (): void => end('aborted');
  const limit = setTimeout(end, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timeout');
  const pulse = onAlive && setInterval(onAlive, ALIVE_EVERY_MS);
  signal?.addEventListener('abort', abort);
  child.once('exit', end);
  const how = await ended;
  const ms = elapsed();
  clearTimeout(limit);
  clearInterval(pulse);
  signal?.removeEventListener('abort', abort);

  const stopped = typeof how === 'string';
  if (stopped) await killTree(pid);
  await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
  // The watchdog keeps the group's id from being reused. Windows has no such hold on a pid that has exited.
  if (!stopped && process.platform !== 'win32') await killTree(pid);
  for (const pipe of child.stdio) pipe?.destroy();
  return { code: stopped ? null : how, timedOut: how === 'timeout', output: output.text(), ms };
}

type Ending = number | null | 'timeout' | 'aborted';

function ending(): { ended: Promise<Ending>; end: (how: Ending) => void } {
  let end!: (how: Ending) => void;
  const ended = new Promise<Ending>((resolve) => {
    end = resolve;
  });
  return { ended, end };
}
