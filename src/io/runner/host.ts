import { type ChildProcess, spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { familyOf, killSurvivors, type Member, stillLiving } from '../process/family.ts';
import { cappedOutput } from '../process/output.ts';
import { onOurDeath } from '../process/shell.ts';
import { killTree, processTable } from '../process/tree.ts';
import type { Env } from '../project.ts';
import { HOST_MARK, straysOf } from './strays.ts';

const CENSUS_EVERY_MS = 1000;
/** On SIGINT the host reports what it spent and saves its session. */
const GRACE_MS = 3000;
const DRAIN_MS = 500;
const TIE = onOurDeath('kill -s TERM 0; sleep 2; kill -s KILL 0');

export type HostProcess = {
  binary: string;
  args: string[];
  cwd: string;
  env: Env;
  /** Tells this host's processes from all others. */
  mark: string;
  input: Readable;
  signal: AbortSignal;
  onOutput: (chunk: Buffer) => void;
  /** Told the host's processes as they change; the list is empty once all have ended. */
  onFamily?: (members: Member[]) => void;
};

export type Exit = { code: number | null; signal: string | null; stderr: string };

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program that is named by its path, or else is on PATH. */
export function findProgram(name: string, cwd: string, env: Env): string | undefined {
  const folders = basename(name) === name ? (env.PATH ?? '').split(delimiter).filter(Boolean) : [cwd];
  const names = process.platform === 'win32' ? [`${name}.exe`, name] : [name];
  return folders.flatMap((folder) => names.map((each) => resolve(cwd, folder, each))).find(isProgram);
}

/** In a group of its own, so that Ctrl-C reaches the runner alone. On Windows, Node's job object is the tie. */
function start({ binary, args, cwd, env: given, mark }: HostProcess): ChildProcess {
  const env = { ...given, [HOST_MARK]: mark };
  if (process.platform === 'win32') return spawn(binary, args, { cwd, env, windowsHide: true });
  const stdio = ['pipe', 'pipe', 'pipe', 'pipe'] as const;
  return spawn('/bin/sh', ['-c', `${TIE}; exec "$0" "$@"`, binary, ...args], {
    cwd,
    env,
    detached: true,
    stdio: [...stdio],
  });
}

/** Runs the host until it exits or `signal` stops it, then ends whatever it left running. */
export async function runHostProcess(host: HostProcess): Promise<Exit> {
  const child = start(host);
  const { pid } = child;
  if (pid === undefined) throw await new Promise((failed) => child.once('error', failed));
  const stderr = cappedOutput();
  child.stderr?.on('data', stderr.add);
  child.stdout?.on('data', host.onOutput);
  if (child.stdin) host.input.pipe(child.stdin.on('error', () => {}));
  const drained = Promise.all(
    [child.stdout, child.stderr].map((pipe) => new Promise((end) => pipe?.once('close', end))),
  );
  const exited = new Promise<void>((end) => child.once('exit', () => end()));
  const running = (): boolean => child.exitCode === null && child.signalCode === null;

  // The host gives each shell command a group of its own, which outlives it when it is killed.
  let family: Member[] = [];
  const census = async (): Promise<void> => {
    const table = await processTable();
    family = familyOf([pid, ...stillLiving(family, table).map((member) => member.pid)], table);
    host.onFamily?.(family);
  };
  while (running() && !host.signal.aborted) {
    await census();
    await Promise.race([exited, sleep(CENSUS_EVERY_MS, 0, { signal: host.signal, ref: false }).catch(() => {})]);
  }
  if (running() && process.platform !== 'win32') {
    await census();
    child.kill('SIGINT');
    child.stdin?.end();
    await Promise.race([exited, sleep(GRACE_MS, 0, { ref: false })]);
  }
  // The tie keeps the group's id from being reused. Windows has no such hold on a pid that has exited.
  if (running() || process.platform !== 'win32') await killTree(pid);
  await exited;
  await killSurvivors([...family, ...(await straysOf([host.mark]))]);
  host.onFamily?.([]);
  await Promise.race([drained, sleep(DRAIN_MS, 0, { ref: false })]);
  for (const pipe of child.stdio) pipe?.destroy();
  return { code: child.exitCode, signal: child.signalCode, stderr: stderr.text() };
}
