import { existsSync } from 'node:fs';
import type { ShellRun } from '../../engine/checks/check-result.ts';
import { shellQuoted } from '../../engine/shell/spelling.ts';
import { type Command, onOurDeath, type ProcessGroup, startGroup } from './group.ts';
import { cappedOutput } from './output.ts';

export type ShellOptions = {
  cwd: string;
  timeoutMs: number;
  env?: NodeJS.ProcessEnv;
  input?: string;
  onAlive?: () => void;
  signal?: AbortSignal;
  /** Another shell than bash, and what it runs before the command. */
  shell?: { file: string; setup: string };
};

const ALIVE_EVERY_MS = 2000;
const LOOK_EVERY_MS = 2000;

/** Under NODE_TEST_CONTEXT, `node --test` runs nothing and exits 0. */
const WITHHELD =
  /^(?:(?:JEV|TYPESAFE)_API_KEY$|CLAUDE_PLUGIN_OPTION_|(?:ANTHROPIC|CLAUDE)_.*(?:KEY|TOKEN(?!S)|SECRET|PASS|CREDENTIAL|HEADERS)|AWS_BEARER_TOKEN_BEDROCK$|NODE_TEST_CONTEXT$)/i;

const WATCHDOG = onOurDeath('kill -s KILL 0');

export const isWithheld = (name: string): boolean => WITHHELD.test(name);

export const withoutKeys = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !isWithheld(name)));

/** Node's pipes are sockets, and bash would read ~/.bashrc on seeing one. */
export const CHECK_SHELL: [string, ...string[]] = existsSync('/bin/bash') ? ['/bin/bash', '--norc'] : ['/bin/sh'];

function inShell(command: string, other: ShellOptions['shell']): Command {
  if (process.platform === 'win32') return { file: command, args: [], shell: true };
  const [file, ...flags] = CHECK_SHELL;
  // `> /dev/stderr` cannot open a socket: hence `cat`.
  const script = file === '/bin/bash' ? 'exec > >(exec /bin/cat) 2>&1; "$@"; exit' : 'exec "$@" 2>&1';
  // Aliases hold only in text that is read after them: hence `eval`.
  const inner = other
    ? [other.file, '-c', `${other.setup}; eval ${shellQuoted(command)}`]
    : [...CHECK_SHELL, '-c', '--', command];
  return { file, args: [...flags, '-c', `${WATCHDOG}; ${script}`, file, ...inner] };
}

/** Most commands end before the first look, and never load the detector. */
async function waitFor(group: ProcessGroup, command: string, output: () => string, options: ShellOptions) {
  const deadline = performance.now() + options.timeoutMs;
  let isWatching: ((output: string) => Promise<boolean>) | undefined;
  for (;;) {
    const left = deadline - performance.now();
    const result = await group.wait(Math.max(0, Math.min(left, LOOK_EVERY_MS)), options.signal);
    if (result !== 'timeout' || left <= LOOK_EVERY_MS) return result;
    isWatching ??= (await import('./watch-mode.ts')).watchDetector(command, group.pid);
    if ((await isWatching(output())) && group.isRunning()) return 'watching';
  }
}

/** Runs a command and ends what it leaves running. `code` is null if it was stopped or could not start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellRun> {
  const { cwd, input, onAlive, signal } = options;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const env = withoutKeys(options.env ?? process.env);
  const output = cappedOutput();

  let group: ProcessGroup;
  try {
    signal?.throwIfAborted();
    group = await startGroup(inShell(command, options.shell), { cwd, env, onStdout: output.add, onStderr: output.add });
  } catch (error) {
    return { code: null, timedOut: false, output: `Could not start the command in ${cwd}: ${error}`, ms: elapsed() };
  }
  group.child.stdin.end(input);

  const pulse = onAlive && setInterval(onAlive, ALIVE_EVERY_MS);
  const result = await waitFor(group, command, output.text, options);
  const ms = elapsed();
  clearInterval(pulse);

  const exited = result === 'exited';
  if (!exited) await group.kill();
  await group.drain();
  // Only now, since `cat` may still be passing on the last output.
  if (exited) await group.kill();
  group.close();
  const run = { code: exited ? group.child.exitCode : null, timedOut: result === 'timeout', output: output.text(), ms };
  return result === 'watching' ? { ...run, watching: true } : run;
}
