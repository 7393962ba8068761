import type { Parsed } from '../../engine/document/parsed.ts';
import type { Event } from '../../engine/journal/events.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { parseAssignments } from '../../engine/settings/assign.ts';
import { type Entry, flatten, nest } from '../../engine/settings/dotted.ts';
import { lines } from '../../engine/wording.ts';
import { hideFromGit } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { changeSettings } from '../../io/settings/files.ts';
import { settingsText } from '../../views/settings.ts';
import { transact } from '../mission/transact.ts';
import { peek } from '../store/open.ts';
import { currentSettings, reconfigure } from '../store/settings.ts';

/** The audit watches the project's settings file, and must not take the person's change for a running agent's. */
async function changeOfSettings(project: Project, m: Mission): Promise<Event[]> {
  const [lease] = m.leases;
  if (!lease) return [];
  const { treesAt } = await import('../checks/run-checks.ts');
  const all = await treesAt(project).changes(lease.tree, await treesAt(project).snapshot());
  return [{ type: 'excused', changes: (all ?? []).filter(({ path }) => path === '.mission/config.json') }];
}

/** Shows, sets or resets the settings. A change reaches the running mission at once. */
export async function configure(project: Project, words: string[]): Promise<Parsed<string>> {
  const { mission, damage } = await peek(project);
  let own = mission && !mission.completedAt && !damage ? mission.own : undefined;
  let written: string[] = [];
  if (words.length) {
    const change =
      words.length === 1 && words[0] === 'reset' ? ({ ok: true, value: 'reset' } as const) : parseAssignments(words);
    const changed = change.ok ? changeSettings(project.home, project.root, change.value) : change;
    if (!change.ok) return change;
    if (!changed.ok) return changed;
    written = changed.value;
    if (written.some((path) => path.startsWith(project.dir)) && project.root !== project.home) hideFromGit(project);
    if (own) {
      // The person's word now outranks what their plan file said.
      const keys = new Set(change.value === 'reset' ? [] : flatten(change.value).map(([key]) => key));
      const kept = nest(flatten(own).filter(([key]: Entry) => !keys.has(key)));
      const excused = mission ? await changeOfSettings(project, mission) : [];
      own = (
        await transact(project, (m, record) => record([...excused, ...reconfigure(project, m, kept)]), {
          byPerson: true,
        })
      ).m.own;
    }
  }
  const resolved = currentSettings(project, own);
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
