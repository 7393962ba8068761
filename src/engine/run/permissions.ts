import type { Event } from '../journal/events.ts';
import type { Denial } from './tally.ts';

const isEdit = ({ tool }: Denial): boolean => ['Write', 'Edit', 'NotebookEdit'].includes(tool);

/** The flag or setting that would have let this call through. */
export function mendFor(denial: Denial): string {
  const rule = denial.program ? `${denial.tool}(${denial.program} *)` : denial.tool;
  const [flag, setting] = isEdit(denial)
    ? ['--permission-mode acceptEdits', 'permissions.defaultMode']
    : [`--allowedTools "${rule}"`, 'permissions.allow'];
  return `Claude Code had no permission for ${rule}. To give it, add \`-- ${flag}\`, or set ${setting} in Claude Code’s settings.`;
}

/**
 * Whether this transaction shows that the lease's agent could not work without the permissions that it was refused.
 * One refusal shows nothing, since an agent often finds another way.
 */
export function isBlocked(events: Event[], lease: string, denials: Denial[]): boolean {
  const emptyHanded = events.some(
    (event) => event.type === 'released' && event.lease === lease && event.changes?.length === 0,
  );
  const has = (wanted: Event['type']): boolean => events.some(({ type }) => type === wanted);
  if (!emptyHanded || has('reported') || !denials.length) return false;
  return has('failed') || (has('handed-off') && denials.some(isEdit));
}
