import type { Survey } from '../../ecosystems/survey.ts';
import type { Event } from '../../journal/events.ts';
import { union } from '../../union.ts';
import type { Change } from '../../workspace/change.ts';
import { pathsOf } from '../../workspace/change.ts';
import { onlyWritesTests } from '../jobs.ts';

/** What is known of the project's files. A tree is the id of a snapshot of them all. */
export type Workspace = {
  /** The git branch that the work is on. */
  branch?: string;
  /** The tree on which the mission began. */
  start: string;
  /** The latest tree seen. */
  tree: string;
  /** Every change up to this tree is accounted for. */
  base: string;
  /** Changes since `base` that a handoff, a check or the person accounts for: `./path` to blob. */
  accounted: Record<string, string | null>;
  /** The tree that the last PASS vouches for. */
  passTree?: string;
  /** Paths changed by no accepted handoff, and those of them that no validator has passed. */
  outside: string[];
  unseen: string[];
  madeByChecks: string[];
  /** The paths, and patterns of paths, that the checks or other programs are known to write. */
  outputs: string[];
  /** The project's ecosystems, and the tree in which they were found. */
  surveyed?: { tree: string; survey: Survey };
};

export const workspaceAt = (tree: string): Workspace => ({
  start: tree,
  tree,
  base: tree,
  accounted: {},
  outside: [],
  unseen: [],
  madeByChecks: [],
  outputs: [],
});

export function evolveWorkspace({ workspace }: { workspace: Workspace }, event: Event): void {
  switch (event.type) {
    case 'observed': {
      if (event.keepsPass || (event.onlyOutput && workspace.passTree === workspace.base))
        workspace.passTree = event.tree;
      workspace.tree = workspace.base = event.tree;
      workspace.accounted = {};
      if (!event.changes.length) return;
      workspace.outside = union(workspace.outside, pathsOf(event.changes));
      workspace.unseen = union(workspace.unseen, pathsOf(event.changes));
      return;
    }
    case 'checked':
      if (workspace.passTree === event.before) workspace.passTree = event.tree;
      workspace.tree = event.after;
      accountFor(workspace, event.made);
      if (event.made.length) workspace.madeByChecks = union(workspace.madeByChecks, pathsOf(event.made));
      return;
    case 'released':
    case 'person-changed':
    case 'formatted':
      accountFor(workspace, event.changes ?? []);
      return;
    case 'reported':
      if (event.report.verdict !== 'PASS' || onlyWritesTests(event.report.job)) return;
      workspace.passTree = event.report.tree;
      workspace.unseen = [];
      return;
    case 'surveyed':
      workspace.surveyed = { tree: event.tree, survey: event.survey };
      return;
    case 'on-branch':
      workspace.branch = event.branch;
      return;
    case 'output-found':
      workspace.outputs = union(workspace.outputs, event.paths);
      return;
    case 'finished':
      workspace.tree = event.tree;
      return;
  }
}

function accountFor({ accounted }: Workspace, changes: Change[]): void {
  for (const { path, blob } of changes) accounted[`./${path}`] = blob;
}
