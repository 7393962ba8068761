import { join } from 'node:path';
import { readScratch, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';

const notePath = (site: Site): string => join(site.store, 'agent-branch');

/** Written before the command runs, so the branch may never come to be. */
export function noteAgentBranch(site: Site, name: string): void {
  writeScratch(notePath(site), name);
}

/** The last branch that an agent set out to start. Finding the project on it is no switch by the person. */
export const agentBranch = (site: Site): string | undefined => readScratch<string>(notePath(site));
