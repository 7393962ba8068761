import type { Readable } from 'node:stream';
import { type Member, stillLiving, withDescendants } from '../../engine/host/process-family.ts';
import { type Command, onOurDeath, startGroup } from '../process/group.ts';
import { cappedOutput } from '../process/output.ts';
import { killSurvivors, processTable } from '../process/tree.ts';
import type { Env } from '../project.ts';
import { HOST_MARK, straysOf } from './strays.ts';

const CENSUS_EVERY_MS = 1000;
/** On SIGINT the host reports what it spent and saves its session. */
const GRACE_MS = 3000;
const WATCHDOG = onOurDeath('kill -s TERM 0; sleep 2; kill -s KILL 0');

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

function commandFor({ binary, args }: HostProcess): Command {
  if (process.platform === 'win32') return { file: binary, args };
  return { file: '/bin/sh', args: ['-c', `${WATCHDOG}; exec "$0" "$@"`, binary, ...args] };
}

/** Runs the host until it exits or `signal` stops it, then ends whatever it left running. */
export async function runHostProcess(host: HostProcess): Promise<Exit> {
  const stderr = cappedOutput();
  const group = await startGroup(commandFor(host), {
    cwd: host.cwd,
    env: { ...host.env, [HOST_MARK]: host.mark },
    onStdout: host.onOutput,
    onStderr: stderr.add,
  });
  const { child, pid } = group;
  host.input.pipe(child.stdin);

  // The host gives each shell command a group of its own, which outlives it when it is killed.
  let family: Member[] = [];
  const census = async (): Promise<void> => {
    const table = await processTable();
    family = withDescendants([pid, ...stillLiving(family, table).map((member) => member.pid)], table);
    host.onFamily?.(family);
  };
  while (group.isRunning() && !host.signal.aborted) {
    await census();
    await group.wait(CENSUS_EVERY_MS, host.signal);
  }
  if (group.isRunning() && process.platform !== 'win32') {
    await census();
    child.kill('SIGINT');
    child.stdin.end();
    await group.wait(GRACE_MS);
  }
  await group.kill();
  await group.wait(Infinity);
  await killSurvivors([...family, ...(await straysOf([host.mark]))]);
  host.onFamily?.([]);
  await group.drain();
  group.close();
  return { code: child.exitCode, signal: child.signalCode, stderr: stderr.text() };
}
