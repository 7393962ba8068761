import { join } from 'node:path';
import type { Parsed } from '../engine/document/parsed.ts';
import { checkValue } from '../engine/document/problems.ts';
import type { Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { type Resolved, resolveSettings } from '../engine/settings/resolve.ts';
import {
  DEFAULT_SETTINGS,
  layerSchema,
  type Settings,
  type SettingsLayer,
  withoutStarred,
  withStarred,
} from '../engine/settings/settings.ts';
import { ownModelLayers } from '../io/host-model.ts';
import { stampOf } from '../io/scratch-file.ts';
import { readLayers } from '../io/settings-files.ts';
import type { Site } from '../io/site.ts';

/** `mission run` hands its command line's settings to the hooks as JSON in MISSION_RUN, which also marks the run as its own. */
export function commandLine(site: Site): Parsed<SettingsLayer> {
  return site.env.MISSION_RUN ? checkValue(JSON.parse(site.env.MISSION_RUN), layerSchema) : { ok: true, value: {} };
}

function resolve(site: Site, root: string | undefined, own: SettingsLayer): Parsed<Resolved> {
  const files = readLayers(site.home, root);
  const given = commandLine(site);
  if (!files.ok) return files;
  if (!given.ok) return given;
  if (root) files.value.push(...ownModelLayers(site));
  return {
    ok: true,
    value: resolveSettings(
      [...files.value, { source: 'plan', layer: own }, { source: 'command line', layer: given.value }],
      site.env,
    ),
  };
}

export const currentSettings = (site: Site, own: SettingsLayer = {}): Parsed<Resolved> => resolve(site, site.root, own);

/** One gate asks for the settings many times. */
let last: { key: string; settings: Settings } | undefined;

/**
 * A mission runs on the settings in its journal, so that no script can loosen them. Starred ones are read from the
 * user's file each time, so that no journal can. While that file is unreadable they are at their safest, with no Jev address.
 */
export function settingsOf(site: Site, m: Mission): Settings {
  const { home, env } = site;
  const key = JSON.stringify([
    m.settings,
    env.MISSION_RUN,
    env.TYPESAFE_BASE_URL,
    home,
    stampOf(join(home, '.mission', 'config.json')),
  ]);
  if (last?.key !== key) {
    const user = resolve(site, undefined, {});
    last = { key, settings: withStarred(m.settings, user.ok ? user.value.settings : DEFAULT_SETTINGS) };
  }
  return last.settings;
}

/** Takes up the settings files as they are now. Only a person's action calls this. */
export function reconfigure(site: Site, m: Mission, own = m.own): Event[] {
  const resolved = currentSettings(site, own);
  if (!resolved.ok) return [];
  const settings = withoutStarred(resolved.value.settings);
  return JSON.stringify([settings, own]) === JSON.stringify([m.settings, m.own])
    ? []
    : [{ type: 'configured', settings, own }];
}
