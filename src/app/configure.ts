import type { Parsed } from '../engine/document/parsed.ts';
import type { Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { parseAssignments } from '../engine/settings/assign.ts';
import { type Entry, flatten, nest } from '../engine/settings/dotted.ts';
import { lines } from '../engine/wording.ts';
import { hideFromGit } from '../io/own-folder.ts';
import { changeSettings } from '../io/settings-files.ts';
import type { Site } from '../io/site.ts';
import { settingsText } from '../views/settings.ts';
import { peek } from './open.ts';
import { currentSettings, reconfigure } from './settings.ts';
import { transact } from './transact.ts';

/** The audit watches the project's settings file, and must not take the person's change for a running agent's. */
async function changeOfSettings(site: Site, m: Mission): Promise<Event[]> {
  const [lease] = m.leases;
  if (!lease) return [];
  const { treesAt } = await import('./inspect.ts');
  const all = await treesAt(site).changes(lease.tree, await treesAt(site).snapshot());
  return [{ type: 'excused', changes: (all ?? []).filter(({ path }) => path === '.mission/config.json') }];
}

/** Shows, sets or resets the settings. A change reaches the running mission at once. */
export async function configure(site: Site, words: string[]): Promise<Parsed<string>> {
  const { mission, damage } = await peek(site);
  let own = mission && !mission.completedAt && !damage ? mission.own : undefined;
  let written: string[] = [];
  if (words.length) {
    const change =
      words.length === 1 && words[0] === 'reset' ? ({ ok: true, value: 'reset' } as const) : parseAssignments(words);
    const changed = change.ok ? changeSettings(site.home, site.root, change.value) : change;
    if (!change.ok) return change;
    if (!changed.ok) return changed;
    written = changed.value;
    if (written.some((path) => path.startsWith(site.dir)) && site.root !== site.home) hideFromGit(site);
    if (own) {
      // The person's word now outranks what their plan file said.
      const keys = new Set(change.value === 'reset' ? [] : flatten(change.value).map(([key]) => key));
      const kept = nest(flatten(own).filter(([key]: Entry) => !keys.has(key)));
      const excused = mission ? await changeOfSettings(site, mission) : [];
      own = (
        await transact(site, (m, record) => record([...excused, ...reconfigure(site, m, kept)]), { byPerson: true })
      ).m.own;
    }
  }
  const resolved = currentSettings(site, own);
  return resolved.ok
    ? {
        ok: true,
        value: lines(
          written.map((path) => `Wrote ${path}`),
          settingsText(resolved.value),
        ),
      }
    : resolved;
}
