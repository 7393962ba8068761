import { mayHoldInlineTests, partsOf } from '../../engine/ecosystems/inline-tests.ts';
import type { Formatting } from '../../engine/guard/formatting.ts';
import { leaseOf } from '../../engine/mission/state/agents.ts';
import { isAccounted } from '../../engine/workspace/audit.ts';
import { type Change, pathsOf } from '../../engine/workspace/change.ts';
import { differOnlyInLayout, type Rewrite, rewritesIn } from '../../engine/workspace/formatting.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { textsOf } from './sides.ts';

const MAX_REWRITES = 5000;

/** Before an agent's command with a formatter in it. */
export async function beginFormatting(ports: Ports, lease: string, formatting: Formatting): Promise<void> {
  ports.notes.formatterRun(lease).write({ ...formatting, tree: await ports.workspace.snapshot() });
}

/** After that command, if there was one: records what the formatters alone changed as nobody's doing. */
export async function endFormatting(ports: Ports, id: string): Promise<void> {
  const { workspace, notes } = ports;
  const run = notes.formatterRun(id).read();
  if (!run) return;
  notes.formatterRun(id).write(null);
  const m = await ports.journal.read();
  const lease = leaseOf(m, id);
  if (!lease) return;
  const tree = await workspace.snapshot();
  const modified = ((await workspace.changes(run.tree, tree)) ?? []).filter(({ kind }) => kind === 'modified');
  const earlier = modified.length > 0 && (await workspace.changes(m.workspace.base, run.tree));
  if (!earlier) return;
  // Someone answers for these already, and formatting them must not hide that.
  const edited = new Set(pathsOf(earlier.filter((change) => !isAccounted(m, change))));
  const handled = lease.beside.length ? [] : run.alone.map((source) => new RegExp(source));
  const isAlone = ({ path }: Change): boolean => handled.some((only) => only.test(path));
  const toRead = modified.filter(
    (change) => mayHoldInlineTests(change.path) || !(isAlone(change) || edited.has(change.path)),
  );
  const texts = await textsOf(ports, run.tree, tree, toRead);

  const rewrites = texts
    .filter(({ change }) => mayHoldInlineTests(change.path))
    .flatMap(({ change, before, after }) =>
      rewritesIn({ before: partsOf(before), after: partsOf(after) }, isAlone(change)),
    );
  if (rewrites.length) await noteRewrites(ports, rewrites);
  const relaid = new Set(
    texts.flatMap(({ change, before, after }) => (differOnlyInLayout(before, after) ? [change] : [])),
  );
  const changes = modified.filter((change) => !edited.has(change.path) && (isAlone(change) || relaid.has(change)));
  if (changes.length) await update(ports, () => [{ type: 'formatted', changes }]);
}

/** A file with inline tests may hold its agent's edits too, so its parts are accounted for one by one. */
const noteRewrites = ({ withLock, notes }: Ports, rewrites: Rewrite[]): Promise<void> =>
  withLock('uncommitted', async () =>
    notes.rewrites.write([...(notes.rewrites.read() ?? []), ...rewrites].slice(-MAX_REWRITES)),
  );
