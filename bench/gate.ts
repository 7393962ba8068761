import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { bareEnv } from '../src/scripted/host.ts';
import { createHome, createProject, temporaryFolder, writeTree } from '../src/scripted/project.ts';
import { handoff } from '../src/scripted/replies.ts';
import { featureOf, hostFor, jevEnv } from '../test/jev/hooked.ts';
import { jevServer } from '../test/support/jev-server.ts';
import { median } from './median.ts';

const ROOT = resolve(import.meta.dirname, '..');
const ROUNDS = 9;
const SIZES = { '10 KB': 10_000, '100 MB': 100_000_000 };

/** Preloaded into a hook. Checks and snapshots are its only child processes, so their time is when one is alive. */
const PROBE = `
const cp = require('node:child_process');
const { spawn } = cp;
let alive = 0, since = 0, childMs = 0;
cp.spawn = (...args) => {
  if (alive++ === 0) since = performance.now();
  return spawn(...args).once('exit', () => { if (--alive === 0) childMs += performance.now() - since; });
};
process.on('exit', () => {
  const status = process.platform === 'linux' ? require('node:fs').readFileSync('/proc/self/status', 'utf8') : '';
  // Linux's maxRSS is inherited from the parent, so it would report the benchmark's own memory.
  const kb = Number(/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
  require('node:fs').writeSync(2, JSON.stringify({ childMs, mb: kb / 1024 }));
});`;

type Cost = { ms: number; mb: number };

function writeTranscript(path: string, bytes: number): string {
  const call = { type: 'tool_use', id: 'use', name: 'Write', input: { file_path: 'a.js', content: 'x'.repeat(900) } };
  const block = `${JSON.stringify({ message: { content: [call] } })}\n`.repeat(Math.min(1000, bytes / 1000));
  for (let written = 0; written < bytes; written += block.length) appendFileSync(path, block);
  return path;
}

async function timed(
  home: string,
  cwd: string,
  env: object,
  args: string[],
  input = '',
): Promise<Cost & { stdout: string }> {
  const start = performance.now();
  const running = promisify(execFile)(process.execPath, ['-r', join(home, 'probe.cjs'), ...args], {
    cwd,
    env: { ...bareEnv(home), ...env },
  });
  running.child.stdin?.on('error', () => {}).end(input);
  const { stdout, stderr } = await running;
  const { childMs, mb } = JSON.parse(stderr);
  return { ms: performance.now() - start - childMs, mb, stdout };
}

/** A mission for each round, in which a stop is refused and then a sound handoff is accepted. */
async function round(folder: string, url: string, transcript: string): Promise<Record<string, Cost>> {
  const cwd = createProject(join(folder, 'project'), {});
  const home = writeTree(createHome(join(folder, 'home'), {}), { 'probe.cjs': PROBE });
  const env = {
    ...jevEnv(url),
    CLAUDE_PLUGIN_ROOT: ROOT,
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_PLUGIN_DATA: join(folder, '..', 'data'),
  };
  const costs: Record<string, Cost> = { 'Node alone': await timed(home, cwd, {}, [join(home, 'probe.cjs')]) };
  const host = hostFor(async (hook, payload) => {
    const input = JSON.stringify({ cwd, ...payload, transcript_path: transcript, agent_transcript_path: transcript });
    const { stdout, ...cost } = await timed(home, cwd, env, [join(ROOT, `hooks/${hook}.cjs`)], input);
    if (hook.endsWith('stop')) costs[hook === 'mission-stop' ? 'stop' : 'handoff'] = cost;
    return stdout && JSON.parse(stdout);
  }, home);
  await host.enter({ features: [featureOf('cart')] });
  await host.stop();
  const worker = await host.dispatch('worker', 'cart');
  writeTree(cwd, { 'cart.txt': 'cart' });
  await worker.end(handoff());
  if (readFileSync(join(cwd, '.mission/journal.jsonl'), 'utf8').match(/"model":"jev-scripted"/g)?.length !== 2)
    throw new Error('A gate did not consult Jev, so its time would flatter.');
  return costs;
}

export async function run(): Promise<string[]> {
  const folder = temporaryFolder('bench');
  const jev = await jevServer();
  try {
    const cases = Object.entries(SIZES).map(([size, bytes]) => ({
      size,
      transcript: writeTranscript(join(folder, `${bytes}.jsonl`), bytes),
      rounds: [] as Record<string, Cost>[],
    }));
    for (let n = 0; n < ROUNDS; n++)
      for (const { size, transcript, rounds } of cases)
        rounds.push(await round(join(folder, `${size} ${n}`), jev.url, transcript));
    return ['handoff', 'stop'].flatMap((gate) =>
      cases.map(({ size, rounds }) => {
        const of = (name: string, unit: keyof Cost): number =>
          median(rounds.map((costs) => costs[name]?.[unit] ?? Number.NaN));
        const [ms, node] = [of(gate, 'ms'), of('Node alone', 'ms')];
        return `${gate} gate, ${size} transcript: ${ms.toFixed(0)} ms beyond checks and snapshots, with Node's start (${node.toFixed(0)} ms; ${(ms / node).toFixed(1)}x) and a Jev that answers at once; peak memory ${of(gate, 'mb').toFixed(0)} MB`;
      }),
    );
  } finally {
    await jev.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
