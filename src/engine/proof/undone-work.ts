import type { Event } from '../journal/events.ts';
import { handlerIds } from '../mission/schedule/graph.ts';
import { type Feature, featuresOf, leaseOf, type Mission, union } from '../mission/state/mission.ts';
import { listed } from '../wording.ts';
import type { Change } from '../workspace/change.ts';

// A PASS vouches for a feature's files as they were. A stash, a checkout or a later worker can take its work out again,
// and no check need notice.

/** Adding to a file undoes nothing. Where a check stands guard, neither does an edit that leaves most of the work. */
function mayUndo({ spec, lines }: Feature, { path, kind, added, removed }: Change): boolean {
  const own = lines?.[`./${path}`];
  if (!own) return false;
  if (kind === 'deleted') return true;
  const share = spec.check ? 0.5 : 0;
  // With no lines added, the work was a deletion or a binary file.
  return own.added ? removed > own.added * share : added >= own.removed * share;
}

function changesIn(event: Event): Change[] {
  if (event.type === 'checked') return event.tree === event.after ? [] : event.made;
  return (event.type === 'released' || event.type === 'observed' ? event.changes : undefined) ?? [];
}

/** Notes what each worker wrote, and whose finished work a change may have undone. Call it before a lease is released. */
export function trackWork(m: Mission, event: Event): void {
  const changes = changesIn(event);
  if (!changes.length) return;
  const lease = event.type === 'released' ? leaseOf(m, event.lease) : undefined;
  for (const feature of m.features) {
    if (feature.status !== 'completed' || !feature.lines) continue;
    const paths = changes.flatMap((change) => (mayUndo(feature, change) ? [change.path] : []));
    if (paths.length) feature.undone = union(feature.undone ?? [], paths);
  }
  for (const feature of lease?.role === 'worker' ? featuresOf(m, lease.features) : []) {
    feature.lines ??= {};
    for (const { path, added, removed } of changes) {
      const earlier = feature.lines[`./${path}`];
      feature.lines[`./${path}`] = { added: Math.max(added, earlier?.added ?? 0), removed };
    }
  }
}

/** Sends such features to the next validator. An onFail handler's work is left, since a retry may rightly undo it. */
export function validateAgain(m: Mission): Event[] {
  const undone = m.features.filter((feature) => feature.status === 'completed' && feature.undone);
  const handlers = undone.length ? handlerIds(m) : undefined;
  return undone
    .filter(({ spec }) => !handlers?.has(spec.id))
    .map(({ spec }): Event => ({ type: 'implemented', feature: spec.id, owed: [], deferred: [] }));
}

export const undoneText = (paths: string[]): string =>
  `It passed before, but its work may have been undone since, in ${listed(paths, 40)}. Check that it is all still there.`;
