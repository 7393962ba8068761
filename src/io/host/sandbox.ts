import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { Project } from '../project.ts';
import { type HostSettings, hostSettings, hostSettingsIn } from './settings.ts';

const notePath = (project: Project): string => join(project.store, 'sandboxed-session');

const enablesSandbox = (layers: HostSettings[]): boolean =>
  layers.map(({ sandbox }) => sandbox?.enabled).find((enabled) => enabled !== undefined) === true;

/** For a sandbox that no settings file shows, such as one from a command line or an organisation's server. */
export const noteSandbox = (project: Project, session: string): boolean => writeScratch(notePath(project), session);

/** Whether these flags for `claude`, which starts at the project's root, turn its sandbox on. */
export const flagsEnableSandbox = ({ root }: Project, flags: string[]): boolean =>
  flags
    .flatMap((flag, at) => (flags[at - 1] === '--settings' ? flag : (/^--settings=(.*)/s.exec(flag)?.[1] ?? [])))
    .some((given) => enablesSandbox([hostSettingsIn(given, root)]));

/** Whether this session's shell commands run in Claude Code's sandbox. */
export const isSandboxed = (project: Project, session: string): boolean =>
  readScratch(notePath(project)) === session || enablesSandbox(hostSettings(project));
