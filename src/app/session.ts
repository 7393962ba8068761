import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { siteAt } from '../io/locate.ts';
import { mark, readMarker } from '../io/markers.ts';
import { journalPath, type Site, siteFrom } from '../io/site.ts';
import type { HookCall } from './hook-call.ts';
import { watchOf } from './watch.ts';

/** The project's root does not follow the shell's `cd`. */
export function projectOf({ env, cwd, bypass }: HookCall): Site {
  return { ...siteAt(env.CLAUDE_PROJECT_DIR ?? cwd, env), bypass };
}

/** The mission that this session has joined, or else its project's. */
export function siteOf(call: HookCall): Site {
  const marker = readMarker(call.env, call.session);
  return marker ? { ...siteFrom(marker.root, marker.store, call.env), bypass: call.bypass } : projectOf(call);
}

/** Puts back an owner's marker that was deleted, since the guards do not run without it. */
export async function rejoin(call: HookCall): Promise<void> {
  const root = call.env.CLAUDE_PROJECT_DIR ?? call.cwd;
  if (!call.session || readMarker(call.env, call.session) || !existsSync(journalPath(join(root, '.mission')))) return;
  const site = projectOf(call);
  const { active, owner } = await watchOf(site);
  if (active && owner === call.session) mark(site, call.session);
}
