import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { Project } from '../project.ts';

const notePath = (project: Project): string => join(project.store, 'agent-branch');

/** Written before the command runs, so the branch may never come to be. */
export function noteAgentBranch(project: Project, name: string): void {
  writeScratch(notePath(project), name);
}

/** The last branch that an agent set out to start. Finding the project on it is no switch by the person. */
export const agentBranch = (project: Project): string | undefined => readScratch<string>(notePath(project));
