import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import { type Env, homeOf, type Project } from '../project.ts';

/**
 * A session's marker is what lets the shell in hooks.json start Node. It outlives the mission until the session's
 * agents have gone; `released` means that the person has the session back meanwhile.
 */
export type Marker = { root: string; store: string; released?: boolean };

export const fileSafe = (id: string): string => id.replace(/[^\w-]/g, '_') || '_';

const markerPath = (env: Env, session: string): string => join(homeOf(env), '.mission', 'sessions', fileSafe(session));

export const hasMarker = (env: Env, session: string): boolean => existsSync(markerPath(env, session));

export function readMarker(env: Env, session: string): Marker | undefined {
  const marker = readScratch<Marker>(markerPath(env, session));
  return typeof marker?.root === 'string' && typeof marker.store === 'string' ? marker : undefined;
}

export function mark({ root, store, env }: Project, session: string, released = false): void {
  const known = readMarker(env, session);
  if (known?.root === root && known.store === store && known.released === released) return;
  const path = markerPath(env, session);
  if (writeScratch(path, { root, store, released })) return;
  if (!released)
    throw new Error(`${path} cannot be written, so the guards could not run. Free some space or mend its permissions.`);
  try {
    // An unreleased marker would halt the session's every call, and removing works on a full disk.
    unmark(env, session);
  } catch {
    process.stderr.write(`Mission cannot change ${path}. Delete it to use tools in this session again.\n`);
  }
}

function setFlag(path: string, wanted: boolean): void {
  if (!wanted) rmSync(path, { force: true });
  else if (!existsSync(path)) writeScratch(path, true);
}

/** Turns the PostToolUse hook on or off for the file and web tools, which seldom need it. */
export const followUp = (env: Env, session: string, wanted: boolean): void =>
  setFlag(`${markerPath(env, session)}.post`, wanted);

const formatterFlag = (env: Env, session: string): string => `${markerPath(env, session)}.formatter`;

/** Turns the PostToolUse hook on or off for the shell tools, while a formatter runs. */
export const awaitFormatter = (env: Env, session: string, wanted: boolean): void =>
  setFlag(formatterFlag(env, session), wanted);

export const isFormatterAwaited = (env: Env, session: string): boolean => existsSync(formatterFlag(env, session));

/** Given a script, turns on the PostToolUse hook that withholds secrets. Each Bash command runs the script first. */
export function withholdIn(env: Env, session: string, script: string | undefined): void {
  const path = `${markerPath(env, session)}.withhold`;
  if (script === undefined) rmSync(path, { force: true });
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== script) {
    writeFileSync(`${path}.${process.pid}`, script);
    renameSync(`${path}.${process.pid}`, path);
  }
}

export function unmark(env: Env, session: string): void {
  withholdIn(env, session, undefined);
  followUp(env, session, false);
  awaitFormatter(env, session, false);
  rmSync(markerPath(env, session), { force: true });
}
