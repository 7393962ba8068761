import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { treesOf } from '../src/io/workspace/snapshots.ts';
import { median } from './median.ts';

const FOLDERS = 2000;
const FILES_EACH = 25;
const ROUNDS = 9;

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function run(): Promise<string[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'mission-bench-'));
  const root = join(scratch, 'project');
  const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd: root });
  const folder = (n: number): string => join(root, `package-${n % 40}`, `module-${n}`);
  try {
    for (let n = 0; n < FOLDERS; n++) {
      mkdirSync(folder(n), { recursive: true });
      for (let file = 0; file < FILES_EACH; file++) writeFileSync(join(folder(n), `${file}.js`), `// ${n} ${file}\n`);
    }
    // Git reads again every file from the same second as its index, which would slow both sides.
    await sleep(1100);
    git('init', '-q');
    git('-c', 'core.bigFileThreshold=1', 'add', '.');
    git(
      '-c',
      'user.name=b',
      '-c',
      'user.email=b@example.com',
      '-c',
      'gc.auto=0',
      'commit',
      '-qm',
      'all',
      '--no-gpg-sign',
    );

    const trees = treesOf(root, join(scratch, 'store'));
    const first = await timed(trees.snapshot);
    const status: number[] = [];
    const snapshot: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (let n = 0; n < 5; n++) writeFileSync(join(folder(n), '0.js'), `// edit ${round}\n`);
      status.push(await timed(() => git('status', '--porcelain')));
      snapshot.push(await timed(trees.snapshot));
    }
    const [ours, theirs] = [median(snapshot), median(status)];
    return [
      `snapshot of ${FOLDERS * FILES_EACH} files, 5 edited: ${ours.toFixed(0)} ms, ${(ours / theirs).toFixed(1)}x git status (${theirs.toFixed(0)} ms; target 3x)`,
      `a project's first snapshot, which stores every file: ${first.toFixed(0)} ms, ${(first / theirs).toFixed(0)}x git status`,
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
