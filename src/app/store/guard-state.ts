import { join } from 'node:path';
import type { Layout } from '../../engine/ecosystems/layout.ts';
import type { Roster } from '../../engine/host/caller.ts';
import { VERSION } from '../../engine/version.ts';
import { stampOf } from '../../io/files/scratch-file.ts';
import { offPath } from '../../io/journal/off-switch.ts';
import { journalPath, type Project } from '../../io/project.ts';

/** All that the guard of a tool call reads. Each commit writes it; it is trusted only while its stamp holds. */
export type GuardState = Roster & {
  stamp: string;
  damage?: string;
  resumedAt: number;
  layout: Layout;
  allowedPaths: string[];
  preTool: boolean;
  mods: boolean;
  /** The model that the orchestrator should be, where no module sees to that. */
  model?: string;
  next: string;
};

export const guardStatePath = (project: Project): string => join(project.store, 'guard-state.json');

export function guardStateStamp(project: Project, journalStamp = stampOf(journalPath(project.dir))): string {
  return [
    VERSION,
    journalStamp,
    stampOf(offPath(project)),
    stampOf(join(project.home, '.mission', 'config.json')),
    project.env.MISSION_RUN,
  ].join(' ');
}
