import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { bareEnv, type Env } from '../../src/scripted/host.ts';
import { afterFile, ROOT, scratch } from './scratch.ts';

export type ProgramOptions = { cwd: string; home?: string; env?: Env; input?: string };

// Never synchronous: the scripted model and the Jev server answer from this same process.
export function startNode(args: string[], { cwd, home = scratch(), env, input = '' }: ProgramOptions) {
  const child = spawn(process.execPath, args, { cwd, env: { ...bareEnv(home), ...env } });
  afterFile(() => child.kill('SIGKILL'));
  // A program may answer without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code: code as number | null, stdout, stderr }),
  );
  return { child, done };
}

export const startMissionCli = (args: string[], options: ProgramOptions) =>
  startNode([join(ROOT, 'dist/mission.cjs'), ...args], options);

export const missionCli = (args: string[], options: ProgramOptions) => startMissionCli(args, options).done;

/** Runs a built hook. An object gets `cwd` filled in; a string is sent as it is. `output` is the parsed answer. */
export async function runHook(name: string, payload: object | string, options: ProgramOptions & { plugin?: string }) {
  const { cwd, plugin = ROOT } = options;
  const input = typeof payload === 'string' ? payload : JSON.stringify({ cwd, ...payload });
  const env = { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: cwd, ...options.env };
  const run = await startNode([join(plugin, `hooks/${name}.cjs`)], { ...options, env, input }).done;
  return { ...run, output: run.stdout.startsWith('{') ? JSON.parse(run.stdout) : undefined };
}
