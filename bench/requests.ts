import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Cast } from '../src/scripted/cast.ts';
import { installedClaude } from '../src/scripted/host.ts';
import type { Exchange } from '../src/scripted/model.ts';
import { obedient } from '../src/scripted/orchestrator.ts';
import { playScript } from '../src/scripted/play.ts';
import { createHome, createProject, temporaryFolder } from '../src/scripted/project.ts';
import { handoff, report, write } from '../src/scripted/replies.ts';

const ROOT = resolve(import.meta.dirname, '..');

/** One after another, each with a validator of its own, which is the most that a sound mission can cost. */
const chainOf = (length: number) =>
  Array.from({ length }, (_, index) => ({
    id: `f${index}`,
    description: `Write f${index}`,
    check: `sh check.sh own src/f${index}.txt`,
    dependencies: index ? [`f${index - 1}`] : [],
  }));

const AGENTS: Cast = {
  *worker({ features: [id] }) {
    yield write(`src/${id}.txt`, 'done\n');
    yield handoff();
  },
  *validator({ features: [id] }) {
    yield write(`test/${id}.txt`, 'tested\n');
    yield report();
  },
};

const megabytes = (requests: Exchange[]): string =>
  (requests.reduce((sum, { request }) => sum + Buffer.byteLength(JSON.stringify(request)), 0) / 1e6).toFixed(2);

async function play(features: number, dispatch: string): Promise<string[]> {
  const folder = temporaryFolder('requests');
  try {
    const plan = { checks: ['sh check.sh wide check.sh'], features: chainOf(features) };
    // The checks count their own runs, so that nothing rests on Mission's records.
    const cwd = createProject(join(folder, 'project'), { 'check.sh': 'echo "$1" >> ../runs; test -f "$2"\n' });
    const { requests, requestsOf } = await playScript({
      cwd,
      home: createHome(join(folder, 'home'), { allowedChecks: ['*'], dispatch }),
      cast: { ...AGENTS, main: obedient(plan) },
      binary: installedClaude(ROOT),
      plugins: [ROOT],
      prompt: '/enter-mission Write the parts',
      timeoutMs: 1_800_000,
    });
    const { phase } = JSON.parse(readFileSync(join(cwd, '.mission/state.json'), 'utf8'));
    if (phase !== 'complete') throw new Error(`The mission ended in phase ${phase}.`);
    const runs = readFileSync(join(folder, 'runs'), 'utf8').split('\n');
    const each = (kind: string): string => (runs.filter((line) => line === kind).length / features).toFixed(2);
    const main = requestsOf('main');
    return [
      `${features} features, dispatch=${dispatch}: the orchestrator makes ${main.length} requests of ${megabytes(main)} MB; all make ${requests.length} of ${megabytes(requests)} MB`,
      `  check runs for each feature: ${each('own')} of the features’ own (goal 5), ${each('wide')} of one quick mission-wide check`,
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const run = async (): Promise<string[]> => [
  'Features in a chain, in real Claude Code. Goals for the orchestrator: 4 requests, and 1 MB at 100 features',
  ...(await play(3, 'engine')),
  ...(await play(3, 'orchestrator')),
  ...(await play(100, 'engine')),
];
