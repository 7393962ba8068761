import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cast } from '../src/scripted/cast.ts';
import { installedClaude } from '../src/scripted/host.ts';
import { obedient } from '../src/scripted/orchestrator.ts';
import { playScript } from '../src/scripted/play.ts';
import { createHome, createProject, temporaryFolder } from '../src/scripted/project.ts';
import { handoff, read, report, write } from '../src/scripted/replies.ts';

const ROOT = resolve(import.meta.dirname, '..');
const FEATURES = 6;
const THINKING_MS = 5000;

const features = Array.from({ length: FEATURES }, (_, index) => {
  const id = `part-${index}`;
  return { id, description: `Write ${id}.txt`, check: `test -f ${id}.txt`, files: [`${id}.txt`] };
});

const cast: Cast = {
  main: obedient(),
  async *worker({ features: [id] }) {
    await sleep(THINKING_MS);
    yield write(`${id}.txt`, 'done\n');
    yield handoff();
  },
  *validator() {
    yield read('.mission/state.json');
    yield report();
  },
};

/** From launching Claude Code to its exit, with the mission complete. */
async function secondsWith(maxParallel: number): Promise<number> {
  const folder = temporaryFolder('parallel');
  try {
    const plan = JSON.stringify({ goal: 'Write the parts', settings: { maxParallel }, features });
    const cwd = createProject(join(folder, 'project'), { 'plan.json': plan });
    const home = createHome(join(folder, 'home'), {});
    const start = performance.now();
    await playScript({
      cwd,
      home,
      cast,
      binary: installedClaude(ROOT),
      plugins: [ROOT],
      prompt: '/enter-mission --plan plan.json',
    });
    const seconds = (performance.now() - start) / 1000;
    const { phase } = JSON.parse(readFileSync(join(cwd, '.mission/state.json'), 'utf8'));
    if (phase !== 'complete') throw new Error(`With maxParallel ${maxParallel} the mission ended in phase ${phase}.`);
    return seconds;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function run(): Promise<string[]> {
  const [alone, together] = [await secondsWith(1), await secondsWith(3)];
  return [
    `${FEATURES} independent features in real Claude Code; each scripted worker takes ${THINKING_MS / 1000} s, validators none`,
    `maxParallel 1: ${alone.toFixed(1)} s`,
    `maxParallel 3: ${together.toFixed(1)} s, ${(alone / together).toFixed(2)}x faster (goal 2x)`,
  ];
}
