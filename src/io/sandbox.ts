import { join } from 'node:path';
import { type HostSettings, hostSettings, hostSettingsIn } from './host-settings.ts';
import { readScratch, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';

const notePath = (site: Site): string => join(site.store, 'sandboxed-session');

const enablesSandbox = (layers: HostSettings[]): boolean =>
  layers.map(({ sandbox }) => sandbox?.enabled).find((enabled) => enabled !== undefined) === true;

/** For a sandbox that no settings file shows, such as one from a command line or an organisation's server. */
export const noteSandbox = (site: Site, session: string): boolean => writeScratch(notePath(site), session);

/** Whether these flags for `claude`, which starts at the project's root, turn its sandbox on. */
export const flagsEnableSandbox = ({ root }: Site, flags: string[]): boolean =>
  flags
    .flatMap((flag, at) => (flags[at - 1] === '--settings' ? flag : (/^--settings=(.*)/s.exec(flag)?.[1] ?? [])))
    .some((given) => enablesSandbox([hostSettingsIn(given, root)]));

/** Whether this session's shell commands run in Claude Code's sandbox. */
export const isSandboxed = (site: Site, session: string): boolean =>
  readScratch(notePath(site)) === session || enablesSandbox(hostSettings(site));
