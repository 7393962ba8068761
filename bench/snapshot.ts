import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { treesOf } from '../src/io/workspace/snapshots.ts';
import { bareEnv } from '../src/scripted/host.ts';
import { createProject, type Files, git, temporaryFolder, writeTree } from '../src/scripted/project.ts';
import { median } from './median.ts';

const ROOT = join(import.meta.dirname, '..');
const FOLDERS = 2000;
const FILES_EACH = 25;
const ROUNDS = 9;

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function snapshots(): Promise<string[]> {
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
      `a first snapshot that can borrow nothing, and stores every file: ${first.toFixed(0)} ms, ${(first / theirs).toFixed(0)}x git status`,
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const START_ROUNDS = 3;
const VENV_FILES = 5000;

const filesIn = (count: number, pathOf: (n: number) => string): Files =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [pathOf(n), `# ${randomBytes(16).toString('hex')}\n`.repeat(100)]),
  );

function addBulk(root: string): void {
  writeTree(join(root, 'venv'), {
    'pyvenv.cfg': 'home = /usr/bin\n',
    'bin/activate': '',
    ...filesIn(VENV_FILES, (n) => `lib/python3.12/site-packages/p${n % 500}/m${n}.py`),
  });
  writeFileSync(join(root, 'data.bin'), '');
  truncateSync(join(root, 'data.bin'), 1024 ** 3);
}

/**
 * What Mission adds to the wait after `/enter-mission <task>`: the bundled hook's whole process, Node's start included.
 * A project's first mission borrows the committed files. A later one finds them known, and archives and frees the one before.
 * The objects are packed, as a clone or git's own upkeep leaves them.
 */
async function starts(tracked: number): Promise<string[]> {
  const scratch = temporaryFolder('bench');
  try {
    const root = createProject(join(scratch, 'project'), {});
    writeTree(
      root,
      filesIn(tracked, (n) => `package-${n % 20}/module-${n % Math.ceil(tracked / 10)}/file_${n}.py`),
    );
    // One pack is far quicker to make than a file for each object.
    git(root, '-c', 'core.bigFileThreshold=1', 'add', '.');
    // Git would otherwise pack the trees in the background, while the clock runs.
    git(root, '-c', 'gc.auto=0', 'commit', '-qm', 'All');
    git(root, 'repack', '-adq', '--window=0');
    addBulk(root);
    await sleep(1100);
    git(root, 'status');
    const times: Record<string, number[]> = {};
    const time = async (name: string, work: () => unknown): Promise<void> => {
      times[name] = [...(times[name] ?? []), await timed(work)];
    };
    const env = {
      ...bareEnv(join(scratch, 'home')),
      CLAUDE_PLUGIN_ROOT: ROOT,
      CLAUDE_PROJECT_DIR: root,
      CLAUDE_PLUGIN_DATA: join(scratch, 'data'),
    };
    const slash = (name: string, expected: RegExp): void => {
      const payload = {
        hook_event_name: 'UserPromptExpansion',
        session_id: 'bench',
        cwd: root,
        command_name: `mission:${name}`,
        command_args: 'Build it',
      };
      const said = execFileSync(process.execPath, [join(ROOT, 'hooks/mission-prompt.cjs')], {
        cwd: root,
        env,
        input: JSON.stringify(payload),
      }).toString();
      if (!expected.test(said)) throw new Error(`/${name} said: ${said}`);
    };
    const forget = (): void => {
      for (const folder of [root, join(scratch, 'home')])
        rmSync(join(folder, '.mission'), { recursive: true, force: true });
    };
    for (let round = 0; round < START_ROUNDS; round++) {
      forget();
      const trees = treesOf(root, join(scratch, `store-${round}`));
      await time('node', () => execFileSync(process.execPath, ['-e', '0'], { env }));
      for (const which of ['first', 'later']) {
        await time('status', () => git(root, 'status'));
        await time(`${which}Snapshot`, trees.startSnapshot);
        await time(which, () => slash('enter-mission', /Started/));
        slash('exit-mission', /stopped/);
      }
      await time('next', trees.snapshot);
    }
    const trees = treesOf(root, join(scratch, 'store-0'));
    git(root, '-c', 'gc.auto=0', 'commit', '--amend', '-qm', 'Reworded');
    await time('rebased', trees.snapshot);
    writeFileSync(join(root, '.env'), `API_KEY=${randomBytes(16).toString('hex')}\n`);
    forget();
    await time('secret', () => slash('enter-mission', /Started/));
    const ms = (name: string): number => median(times[name] ?? []);
    const against = (name: string): string => `${ms(name).toFixed(0)} ms, ${(ms(name) / ms('status')).toFixed(1)}x`;
    return [
      `start with ${tracked} tracked files, and an un-ignored 1 GB file and venv, against git status (${ms('status').toFixed(0)} ms; target 5x):`,
      `  the project's first mission: the whole hook ${against('first')}; its snapshot alone ${against('firstSnapshot')}`,
      `  a later mission: the whole hook ${against('later')}; its snapshot alone ${against('laterSnapshot')}`,
      `  the first mission with a secret in .env, so that every file is searched: the whole hook ${against('secret')}`,
      `  put off, once for a project: the next snapshot, which notes modes, ${against('next')}; the one after a rebase, which copies what was borrowed, ${against('rebased')}`,
      `  Node, starting and doing nothing: ${against('node')}`,
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const run = async (): Promise<string[]> => [
  ...(await snapshots()),
  ...(await starts(5000)),
  ...(await starts(50_000)),
];
