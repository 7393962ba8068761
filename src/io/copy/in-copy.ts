import { mkdir, statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { LeavesOut } from '../../engine/proof/fresh/ignored-files.ts';
import type { Project } from '../project.ts';
import { treesOf } from '../workspace/snapshots.ts';
import { type Fill, filesIn, filler } from './fill.ts';
import { pythonEnv } from './python.ts';
import { isWithin } from './relocate.ts';
import { discard, scratchFolderIn } from './scratch-folder.ts';
import { copyUnrecorded, type Reserve } from './unrecorded.ts';

type Copy = { folder: string; env: Record<string, string>; fill: Fill };
type Limits = { bytes: number; files: number };

const LIMITS: Limits = { bytes: 4 * 1024 ** 3, files: 300_000 };
/** With less than this free, a check may have failed for want of space. */
const FULL_BYTES = 16 * 1024 ** 2;

class NotFilled extends Error {}

async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

function reserver(limits: Limits): Reserve {
  const left = { ...limits };
  return (bytes) => {
    left.bytes -= bytes;
    if (left.bytes < 0 || --left.files < 0) throw new Error('The project is too large to copy.');
  };
}

async function makeCopy(
  { root, store: storeDir }: Project,
  scratch: string,
  limits: Limits,
  leavesOut: LeavesOut,
): Promise<Copy> {
  if (isWithin(root, scratch)) throw new Error('The temporary folder is inside the project.');
  const store = { root, gitDir: resolve(storeDir, 'trees.git') };
  // Some tools take the project's name from its folder.
  const move = { root, folder: join(scratch, 'copy', basename(root)) };
  await mkdir(move.folder, { recursive: true });
  // Half of the free space is left for builds, and for everyone else.
  const reserve = reserver({ ...limits, bytes: Math.min(limits.bytes, (await freeBytes(scratch)) / 2) });
  const recorded = await filesIn(store, await treesOf(root, storeDir).snapshot());
  await copyUnrecorded(move, new Set(recorded.keys()), reserve, leavesOut);
  const fill = filler(store, move.folder, join(scratch, 'index'), reserve);
  return {
    folder: move.folder,
    env: { ...pythonEnv(move, join(scratch, 'python')), GIT_CEILING_DIRECTORIES: dirname(move.folder) },
    fill: (...given) =>
      fill(...given).catch((cause) => Promise.reject(new NotFilled('The copy could not be filled.', { cause }))),
  };
}

/** Gives `action` a copy of the project, which has no repository. Undefined if none can be made or filled. */
export async function inCopy<T>(
  project: Project,
  action: (copy: Copy) => Promise<T>,
  limits = LIMITS,
  leavesOut: LeavesOut = () => false,
): Promise<T | undefined> {
  const scratch = await scratchFolderIn(project.env.TMPDIR || tmpdir()).catch(() => undefined);
  if (!scratch) return undefined;
  try {
    const copy = await makeCopy(project, scratch, limits, leavesOut).catch(() => undefined);
    const result = copy && (await action(copy));
    return (await freeBytes(scratch)) < FULL_BYTES ? undefined : result;
  } catch (error) {
    if (error instanceof NotFilled) return undefined;
    throw error;
  } finally {
    await discard(scratch);
  }
}
