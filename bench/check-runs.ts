import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Cast } from '../src/scripted/cast.ts';
import { installedClaude } from '../src/scripted/host.ts';
import { obedient } from '../src/scripted/orchestrator.ts';
import { playScript } from '../src/scripted/play.ts';
import { createHome, createProject, temporaryFolder } from '../src/scripted/project.ts';
import { handoff, report, write } from '../src/scripted/replies.ts';

const ROOT = resolve(import.meta.dirname, '..');
const FEATURES = 100;

/** One after another, each with a validator of its own, which is the most that a sound mission can cost. */
const features = Array.from({ length: FEATURES }, (_, index) => ({
  id: `f${index}`,
  description: `Write f${index}`,
  check: `sh check.sh own src/f${index}.txt`,
  dependencies: index ? [`f${index - 1}`] : [],
}));

const cast: Cast = {
  main: obedient(),
  *worker({ features: [id] }) {
    yield write(`src/${id}.txt`, 'done\n');
    yield handoff();
  },
  *validator({ features: [id] }) {
    yield write(`test/${id}.txt`, 'tested\n');
    yield report();
  },
};

export async function run(): Promise<string[]> {
  const folder = temporaryFolder('check-runs');
  try {
    const settings = { maxSteps: 1000, maxRounds: 1000 };
    const plan = { goal: 'Write the parts', settings, checks: ['sh check.sh wide check.sh'], features };
    // The checks count their own runs, so that nothing rests on Mission's records.
    const files = { 'plan.json': JSON.stringify(plan), 'check.sh': 'echo "$1" >> ../runs; test -f "$2"\n' };
    const cwd = createProject(join(folder, 'project'), files);
    const home = createHome(join(folder, 'home'), {});
    const prompt = '/enter-mission --plan plan.json';
    await playScript({ cwd, home, cast, binary: installedClaude(ROOT), plugins: [ROOT], prompt, timeoutMs: 1_800_000 });
    const { phase } = JSON.parse(readFileSync(join(cwd, '.mission/state.json'), 'utf8'));
    if (phase !== 'complete') throw new Error(`The mission ended in phase ${phase}.`);
    const runs = readFileSync(join(folder, 'runs'), 'utf8').split('\n');
    const each = (kind: string): string => (runs.filter((line) => line === kind).length / FEATURES).toFixed(2);
    return [
      `${FEATURES} features in a chain, in real Claude Code; every worker and validator writes a file`,
      `Runs of the features’ checks, for each feature: ${each('own')} (goal 5)`,
      `Runs of one quick mission-wide check, for each feature: ${each('wide')}`,
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
