import { isCredential } from '../../engine/guard/credentials.ts';
import type { Change } from '../../engine/workspace/change.ts';
import {
  ensureStore,
  fields,
  outputOf,
  parentsOf,
  type RawPath,
  readable,
  runStoreGit,
  type Store,
  storeGit,
} from '../git/git.ts';
import { noticeLoss } from './lender.ts';
import { standForOneFile } from './stand-ins.ts';
import { lessUpgrade } from './upgrade.ts';

/** `was` is the id of the earlier content. */
export type Difference = { raw: RawPath; was: string; change: Change };

const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];
/** Keeps a command line under the 32,767 characters that Windows allows. */
const PATHS_PER_CALL = 100;
const CUT = '\n[… the rest is left out]\n';

async function holds(store: Store, ids: string[]): Promise<boolean> {
  if (!ids.every((id) => /^[\da-f]{40}$/.test(id))) return false;
  await ensureStore(store);
  const types = await storeGit(store, ['cat-file', '--batch-check=%(objecttype)'], {
    input: Buffer.from(`${ids.join('\n')}\n`),
  });
  return types.toString() === 'tree\n'.repeat(ids.length);
}

export async function differences(store: Store, from: string, to: string): Promise<Difference[] | undefined> {
  if (!(await holds(store, [from, to]))) return undefined;
  if (from === to) return [];
  // Git prints a header and a path for every file, then the line counts of every file in the same order.
  const compared = await runStoreGit(store, [...DIFF, '-z', '--raw', '--numstat', from, to]);
  if (!compared.ok && (await noticeLoss(store, [from, to]))) return undefined;
  const output = fields(outputOf(compared, store.root));
  const files = output.length / 3;
  const all = output.slice(2 * files).map((counts, at): Difference => {
    const [, , was = '', blob = '', status] = (output[2 * at] ?? '').split(' ');
    const raw = output[2 * at + 1] ?? '';
    const [added = 0, removed = 0] = counts.split('\t', 2).map((lines) => Number(lines) || 0);
    const kind = status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified';
    return { raw, was, change: { path: readable(raw), kind, blob: kind === 'deleted' ? null : blob, added, removed } };
  });
  const isSame = ({ was, change }: Difference): boolean =>
    change.kind === 'modified' && change.added + change.removed === 0 && standForOneFile(store, was, change.blob ?? '');
  return lessUpgrade(
    store,
    from,
    all.filter((each) => !isSame(each)),
  );
}

export async function patchOf(
  store: Store,
  from: string,
  to: string,
  paths: readonly string[],
  maxChars: number,
): Promise<string> {
  const wanted = new Set(paths);
  const changed = (wanted.size > 0 && (await differences(store, from, to))) || [];
  const all = changed.map(({ change }) => change.path);
  const secret = all.filter(isCredential);
  const shown = all.filter((path) => wanted.has(path) && !isCredential(path));

  let patch = secret
    .filter((path) => wanted.has(path))
    .map((path) => `${JSON.stringify(path)} changed; it may hold credentials, so it is not shown.\n`)
    .join('');
  for (let at = 0; at < shown.length && patch.length <= maxChars; at += PATHS_PER_CALL) {
    const batch = shown.slice(at, at + PATHS_PER_CALL);
    // To git a path also means all that is under it, which matters when a file has become a folder.
    const beneath = secret.filter((path) => parentsOf(path).some((parent) => batch.includes(parent)));
    const specs = [...batch.map((path) => `:(literal)${path}`), ...beneath.map((path) => `:(exclude,literal)${path}`)];
    patch += await storeGit(store, [...DIFF, '-p', from, to, '--', ...specs], { maxBytes: 4 * (maxChars + 1) });
  }
  if (patch.length <= maxChars) return patch;
  // Cut between lines, so that no secret is left in half, where redaction would miss it.
  const end = patch.lastIndexOf('\n', maxChars - CUT.length);
  return (patch.slice(0, Math.max(0, end)) + CUT).slice(0, maxChars);
}
