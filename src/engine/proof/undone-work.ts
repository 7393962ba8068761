import type { Event } from '../journal/events.ts';
import type { Agents } from '../mission/state/agents.ts';
import { leaseOf } from '../mission/state/agents.ts';
import type { Feature, WithFeatures } from '../mission/state/feature.ts';
import { featuresOf, isCompleted } from '../mission/state/feature.ts';
import { handlerIds } from '../mission/state/graph.ts';
import { union } from '../union.ts';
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

/** Notes what each worker wrote, and whose finished work a change may have undone. */
export function trackWork(m: WithFeatures & { agents: Agents }, event: Event): void {
  const changes = changesIn(event);
  if (!changes.length) return;
  const lease = event.type === 'released' ? leaseOf(m, event.lease) : undefined;
  for (const feature of m.features) {
    if (!isCompleted(feature) || !feature.lines) continue;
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
export function validateAgain(m: WithFeatures): Event[] {
  const undone = m.features.filter((feature) => isCompleted(feature) && feature.undone);
  const handlers = undone.length ? handlerIds(m) : undefined;
  return undone
    .filter(({ spec }) => !handlers?.has(spec.id))
    .map(({ spec }): Event => ({ type: 'implemented', feature: spec.id, extraChecks: [], deferred: [] }));
}
