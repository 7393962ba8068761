import { join } from 'node:path';
import type { Parsed } from '../../engine/document/parsed.ts';
import { checkValue } from '../../engine/document/problems.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { type Resolved, resolveSettings } from '../../engine/settings/resolve.ts';
import {
  DEFAULT_SETTINGS,
  layerSchema,
  type Settings,
  type SettingsLayer,
  withUserOnly,
} from '../../engine/settings/settings.ts';
import { stampOf } from '../../io/files/scratch-file.ts';
import { ownModelLayers } from '../../io/host/model.ts';
import type { Project } from '../../io/project.ts';
import { readLayers } from '../../io/settings/files.ts';

/** `mission run` hands its command line's settings to the hooks as JSON in MISSION_RUN, which also marks the run as its own. */
export function commandLine(project: Project): Parsed<SettingsLayer> {
  return project.env.MISSION_RUN
    ? checkValue(JSON.parse(project.env.MISSION_RUN), layerSchema)
    : { ok: true, value: {} };
}

function resolve(project: Project, root: string | undefined, own: SettingsLayer): Parsed<Resolved> {
  const files = readLayers(project.home, root);
  const given = commandLine(project);
  if (!files.ok) return files;
  if (!given.ok) return given;
  if (root) files.value.push(...ownModelLayers(project));
  return {
    ok: true,
    value: resolveSettings(
      [...files.value, { source: 'plan', layer: own }, { source: 'command line', layer: given.value }],
      project.env,
    ),
  };
}

export const currentSettings = (project: Project, own: SettingsLayer = {}): Parsed<Resolved> =>
  resolve(project, project.root, own);

/** One gate asks for the settings many times. */
let last: { key: string; settings: Settings } | undefined;

/**
 * A mission runs on the settings in its journal, so that no script can loosen them. User-only ones are read from the
 * user's file each time, so that no journal can. While that file is unreadable they are at their safest, with no Jev address.
 */
export function settingsOf(project: Project, m: Mission): Settings {
  const { home, env } = project;
  const key = JSON.stringify([
    m.settings,
    env.MISSION_RUN,
    env.TYPESAFE_BASE_URL,
    home,
    stampOf(join(home, '.mission', 'config.json')),
  ]);
  if (last?.key !== key) {
    const user = resolve(project, undefined, {});
    last = { key, settings: withUserOnly(m.settings, user.ok ? user.value.settings : DEFAULT_SETTINGS) };
  }
  return last.settings;
}
