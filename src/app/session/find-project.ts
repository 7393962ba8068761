import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Marker } from '../../io/host/markers.ts';
import { mark, readMarker } from '../../io/host/markers.ts';
import { projectAt } from '../../io/locate.ts';
import { journalPath, type Project, projectFrom } from '../../io/project.ts';
import type { HookCall } from '../hooks/hook-call.ts';
import { guardStateOf } from './read-guard-state.ts';

/** The project's root does not follow the shell's `cd`. */
export function launchProjectOf({ env, cwd, bypass }: HookCall): Project {
  return { ...projectAt(env.CLAUDE_PROJECT_DIR ?? cwd, env), bypass };
}

/** The mission that this session has joined, or else its project's. */
export function projectOf(call: HookCall): Project {
  const marker = readMarker(call.env, call.session);
  return marker ? { ...projectFrom(marker.root, marker.store, call.env), bypass: call.bypass } : launchProjectOf(call);
}

/** Puts back an owner's marker that was deleted or spoilt, since the guards do not run without it. */
export async function rejoin(call: HookCall): Promise<Marker | undefined> {
  const root = call.env.CLAUDE_PROJECT_DIR ?? call.cwd;
  if (!call.session || !existsSync(journalPath(join(root, '.mission')))) return undefined;
  const project = launchProjectOf(call);
  const { active, owner } = await guardStateOf(project);
  if (active && owner === call.session) mark(project, call.session);
  return readMarker(call.env, call.session);
}
