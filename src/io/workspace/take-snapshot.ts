import { existsSync, type Stats } from 'node:fs';
import { copyFile, mkdtemp, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { borrowedBy } from '../git/borrowed.ts';
import {
  ensureStore,
  fields,
  indexPath,
  onDisk,
  parentsOf,
  pathList,
  type RawPath,
  readable,
  type Store,
  storeGit,
} from '../git/git.ts';
import { secretsToWithhold } from '../secrets/secrets.ts';
import { borrowInto, type Lent } from './borrow.ts';
import { indexedPaths } from './indexed-paths.ts';
import { inspect } from './inspect.ts';
import { checkLender, noteStart } from './lender.ts';
import { childRepositories, isIgnoredChild, isWatched, type Listing, listFolder } from './listing.ts';
import { PACK_FROM } from './many-files.ts';
import { areModesPutOff, noteModes, noteModesCaughtUp, unsettledPaths } from './modes.ts';
import { CLOCK_SLACK_MS } from './project-folders.ts';
import { blobId, standInOf, writeStandIns } from './stand-ins.ts';
import { touchedIn } from './touched.ts';
import { noteCurrent } from './upgrade.ts';

const ABANDONED_AFTER_MS = 3_600_000;

type Survey = {
  /** What the index must read again. */
  fresh: RawPath[];
  /** The stand-ins that it must take in place of files. */
  standIns: Map<RawPath, Buffer>;
  gone: RawPath[];
  /** All that it then has. */
  present(): RawPath[];
  /** Each file and folder that was looked at. */
  seen: Map<RawPath, Stats | undefined>;
};

/** An index that may be used once `filled` has settled. The project is listed meanwhile. */
type Draft = { index: string; filled: Promise<Lent | undefined>; since: number };

/** How the index must change to match the disk. */
async function survey(store: Store, { index, filled, since }: Draft, needsAllModes: boolean): Promise<Survey> {
  const { root } = store;
  const [listed, indexed, touched, children] = await Promise.all([
    listFolder(store, root),
    filled.then((lent) => lent?.paths ?? storeGit(store, ['ls-files', '-z'], { index }).then(fields)),
    filled.then((lent) => lent?.touched ?? touchedIn(store, index)),
    filled.then(() => childRepositories(store, since)),
  ]);
  const secrets = secretsToWithhold({ root, store: dirname(store.gitDir) });

  const seen: Survey['seen'] = new Map();
  const statOf = (path: RawPath): Stats | undefined => {
    if (!seen.has(path)) seen.set(path, inspect(onDisk(root, path)));
    return seen.get(path);
  };

  const fresh: RawPath[] = [];
  const standIns: Survey['standIns'] = new Map();
  const found = indexedPaths(indexed);
  const examined = new Set<RawPath>();
  const added: RawPath[] = [];
  const present = (): RawPath[] => found.ticked().concat(added);
  const entered = new Set<RawPath>();
  const visit = async (entries: RawPath[]): Promise<void> => {
    const repositories: RawPath[] = [];
    for (const entry of entries) {
      const path = entry.endsWith('/') ? entry.slice(0, -1) : entry;
      if (!touched.has(path) && found.tick(path)) continue;
      if (examined.has(path) || !isWatched(path) || !parentsOf(path).every((each) => statOf(each)?.isDirectory()))
        continue;
      const stats = statOf(path);
      if (stats?.isFile() || stats?.isSymbolicLink()) {
        examined.add(path);
        if (!found.tick(path)) added.push(path);
        const standIn = stats.isFile() && standInOf(store, path, stats, touched.get(path), secrets);
        if (!standIn) fresh.push(path);
        else if (blobId(standIn) !== touched.get(path)) standIns.set(path, standIn);
      } else if (stats?.isDirectory() && existsSync(join(root, readable(path), '.git'))) repositories.push(path);
    }
    await Promise.all(repositories.map(enter));
  };
  const visitFolder = async ({ paths, isInstalled }: Listing, folder: RawPath): Promise<void> => {
    // A submodule that is not checked out lists only itself.
    await visit(folder ? paths.filter((name) => name !== './').map((name) => folder + name) : paths);
    // What a snapshot has held stays, even if an environment is made around it.
    await visit(found.unticked().filter((path) => path.startsWith(folder) && isInstalled(path.slice(folder.length))));
  };
  const enter = async (path: RawPath): Promise<void> => {
    entered.add(path);
    await visitFolder(await listFolder(store, join(root, readable(path))), `${path}/`);
  };

  await visitFolder(listed, '');
  await visit(['.mission/config.json']);
  for (const child of children) if (!entered.has(child) && isIgnoredChild(child, present())) await enter(child);
  for (const path of unsettledPaths(store)) statOf(path);
  if (needsAllModes) for (const path of present()) for (const each of [...parentsOf(path), path]) statOf(each);
  return { fresh, standIns, gone: found.unticked(), present, seen };
}

/** `paths` are those of its files that were wanted. */
export type Snapshot = { tree: string; paths: string[] };

type Purpose = { isStart?: boolean; wants?: (path: string) => boolean };

async function writeTree(store: Store, draft: Draft, began: Date, { isStart, wants }: Purpose): Promise<Snapshot> {
  const { index } = draft;
  const update = async (paths: RawPath[], command: string[]): Promise<void> => {
    if (paths.length === 0) return;
    await storeGit(store, [...command, '-z', '--stdin'], { index, input: pathList(paths) });
  };
  const needsAllModes = !isStart && areModesPutOff(store);
  const { fresh, standIns, gone, present, seen } = await survey(store, draft, needsAllModes);
  const packed = fresh.length < PACK_FROM ? [] : ['-c', 'core.bigFileThreshold=1', '-c', 'pack.compression=1'];
  await update(gone, ['update-index', '--force-remove']);
  await update(fresh, [...packed, 'update-index', '--add', '--remove', '--replace']);
  await writeStandIns(store, index, standIns);
  await (await draft.filled)?.copied;
  const lenient = borrowedBy(store.gitDir) ? ['--missing-ok'] : [];
  const writing = storeGit(store, ['write-tree', ...lenient], { index });
  // While git writes.
  const paths = wants ? present().map(readable).filter(wants) : [];
  const id = (await writing).toString().trim();
  noteModes(store, id, seen, began);
  if (needsAllModes) noteModesCaughtUp(store);
  if (isStart) noteStart(store, id);
  noteCurrent(store, id);
  return { tree: id, paths };
}

/** Git trusts the recorded size and time only of files older than the index, so the copy must keep the index's age. */
async function copyIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  const { mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, mtime, mtime);
}

async function sweep(drafts: string): Promise<void> {
  for (const name of await readdir(drafts)) {
    const born = Number.parseInt(name, 10);
    if (Date.now() - born > ABANDONED_AFTER_MS) await rm(join(drafts, name), { recursive: true, force: true });
  }
}

export async function withDraftIndex<T>(store: Store, use: (index: string) => Promise<T>): Promise<T> {
  const draft = await mkdtemp(join(store.gitDir, 'drafts', `${Date.now()}-`));
  return use(join(draft, 'index')).finally(() => rm(draft, { recursive: true, force: true }));
}

/** The shared index is only a cache. Each call works on a copy and renames it back, so there is no lock to go stale. */
function attempt(store: Store, purpose: Purpose, { reuseIndex = true } = {}): Promise<Snapshot> {
  const shared = indexPath(store);
  const began = new Date(Date.now() - CLOCK_SLACK_MS);
  return withDraftIndex(store, async (index) => {
    const fill = async (): Draft['filled'] => {
      await checkLender(store);
      if (purpose.isStart && !existsSync(shared)) return borrowInto(store, index);
      if (reuseIndex) await copyIndex(shared, index);
      return undefined;
    };
    const snapshot = await writeTree(store, { index, since: performance.now(), filled: fill() }, began, purpose);
    // Dated at the start, so that a file edited while we read it is read again next time.
    await utimes(index, began, began);
    await rename(index, shared);
    return snapshot;
  });
}

export async function takeSnapshot(store: Store, { isStart, wants }: Purpose = {}): Promise<Snapshot> {
  await ensureStore(store);
  await sweep(join(store.gitDir, 'drafts'));
  // Git gives up if a file changes under it, which a second try mends, or if the index is damaged, which a third does.
  // Only the first try borrows.
  return attempt(store, { isStart, wants })
    .catch(() => attempt(store, { wants }))
    .catch(() => attempt(store, { wants }, { reuseIndex: false }));
}
