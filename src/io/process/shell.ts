import { existsSync } from 'node:fs';
import type { ShellRun } from '../../engine/checks/check-result.ts';
import { type Command, onOurDeath, type ProcessGroup, startGroup } from './group.ts';
import { cappedOutput } from './output.ts';

export type ShellOptions = {
  cwd: string;
  timeoutMs: number;
  env?: NodeJS.ProcessEnv;
  input?: string;
  onAlive?: () => void;
  signal?: AbortSignal;
};

const ALIVE_EVERY_MS = 2000;

/** Under NODE_TEST_CONTEXT, `node --test` runs nothing and exits 0. */
const WITHHELD =
  /^(?:(?:JEV|TYPESAFE)_API_KEY$|CLAUDE_PLUGIN_OPTION_|(?:ANTHROPIC|CLAUDE)_.*(?:KEY|TOKEN(?!S)|SECRET|PASS|CREDENTIAL|HEADERS)|AWS_BEARER_TOKEN_BEDROCK$|NODE_TEST_CONTEXT$)/i;

const WATCHDOG = onOurDeath('kill -s KILL 0');

function inShell(command: string): Command {
  if (process.platform === 'win32') return { file: command, args: [], shell: true };
  // Node's pipes are sockets. Bash would read ~/.bashrc on seeing one, and `> /dev/stderr` cannot open one: hence `cat`.
  const [shell, ...args]: [string, ...string[]] = existsSync('/bin/bash')
    ? ['/bin/bash', '--norc', '-c', `${WATCHDOG}; exec > >(exec /bin/cat) 2>&1; "$0" --norc -c -- "$1"; exit`]
    : ['/bin/sh', '-c', `${WATCHDOG}; exec "$0" -c -- "$1" 2>&1`];
  return { file: shell, args: [...args, shell, command] };
}

/** Runs a command and ends what it leaves running. `code` is null if it was stopped or could not start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellRun> {
  const { cwd, timeoutMs, input, onAlive, signal } = options;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const env = Object.fromEntries(Object.entries(options.env ?? process.env).filter(([name]) => !WITHHELD.test(name)));
  const output = cappedOutput();

  let group: ProcessGroup;
  try {
    signal?.throwIfAborted();
    group = await startGroup(inShell(command), { cwd, env, onStdout: output.add, onStderr: output.add });
  } catch (error) {
    return { code: null, timedOut: false, output: `Could not start the command in ${cwd}: ${error}`, ms: elapsed() };
  }
  group.child.stdin.end(input);

  const pulse = onAlive && setInterval(onAlive, ALIVE_EVERY_MS);
  const result = await group.wait(timeoutMs, signal);
  const ms = elapsed();
  clearInterval(pulse);

  const exited = result === 'exited';
  if (!exited) await group.kill();
  await group.drain();
  // Only now, since `cat` may still be passing on the last output.
  if (exited) await group.kill();
  group.close();
  return { code: exited ? group.child.exitCode : null, timedOut: result === 'timeout', output: output.text(), ms };
}
