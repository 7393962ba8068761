import type { ChildProcessWithoutNullStreams, SpawnOptions } from 'node:child_process';

/** Loaded on first use: most hook calls start no program, and the module would add to every start-up. */
const childProcess = () => process.getBuiltinModule('node:child_process');

const STDERR_CHARS = 1000;

export type Child = ChildProcessWithoutNullStreams;
export type Place = { cwd?: string; env?: NodeJS.ProcessEnv };

type StartOptions = Place & Pick<SpawnOptions, 'shell' | 'detached'> & { stdio?: 'pipe'[] };
type RunOptions = Place & { input?: Buffer | string; timeoutMs?: number };

/** `stderr` is only its last part. */
export type Finished = { ok: boolean; stdout: Buffer; stderr: string };

/** Starts a program on pipes. One that cannot start has no `pid`, and emits `error`. */
export function start(file: string, args: string[], options: StartOptions): Child {
  const child = childProcess().spawn(file, args, { ...options, windowsHide: true });
  // A program may exit without reading its input. With no descriptors left, Node makes no pipes.
  child.stdin?.on('error', () => {});
  return child;
}

/** Runs a program until its output closes, or exceeds `maxBytes`, which is no failure. Rejects if it cannot start. */
export function run(file: string, args: string[], options: RunOptions & { maxBytes?: number } = {}): Promise<Finished> {
  const { cwd, env, input, timeoutMs, maxBytes = Infinity } = options;
  return new Promise((resolve, reject) => {
    const child = start(file, args, { cwd, env }).on('error', reject);
    if (child.pid === undefined) return;
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) child.stdout.destroy();
    });
    child.stderr.on('data', (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-STDERR_CHARS);
    });
    const giveUp = (): void => {
      // A child of the program may hold the pipes open.
      closePipes(child);
      child.kill();
    };
    const limit = timeoutMs && setTimeout(giveUp, timeoutMs);
    child.on('close', (code) => {
      clearTimeout(limit);
      resolve({ ok: code === 0 || size > maxBytes, stdout: Buffer.concat(chunks), stderr });
    });
    child.stdin.end(input);
  });
}

/** What a program prints, however it ends. Empty if it cannot start. */
export const outputOf = (file: string, args: string[]): Promise<string> =>
  run(file, args).then(
    ({ stdout }) => stdout.toString(),
    () => '',
  );

/** Blocks until the program ends. `error` says why it could not start, or that its time ran out. */
export function runSync(
  file: string,
  args: string[],
  { timeoutMs, ...options }: RunOptions,
): { ok: boolean; stdout: string; stderr: string; error?: Error } {
  const { status, stdout, stderr, error } = childProcess().spawnSync(file, args, {
    ...options,
    encoding: 'utf8',
    timeout: timeoutMs,
    maxBuffer: Infinity,
    windowsHide: true,
  });
  return { ok: status === 0, stdout: stdout ?? '', stderr: stderr ?? '', error };
}

export function closePipes(child: Child): void {
  for (const pipe of child.stdio) pipe?.destroy();
}

/** For `node -e`. Starts Node on its arguments and exits, which leaves that process with no parent. */
export const START_ORPHAN = `require('node:child_process')
  .spawn(process.execPath, process.argv.slice(1), { detached: true, windowsHide: true, stdio: ['ignore', 1, 'ignore'] })
  .unref()`;
