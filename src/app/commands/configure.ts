import type { Parsed } from '../../engine/document/parsed.ts';
import type { Event } from '../../engine/journal/events.ts';
import { isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { parseAssignments } from '../../engine/settings/assign.ts';
import { type Entry, flatten, nest } from '../../engine/settings/dotted.ts';
import { lines } from '../../engine/wording.ts';
import { hideFromGit } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { changeSettings } from '../../io/settings/files.ts';
import { settingsText } from '../../views/settings.ts';
import { reconfigure } from '../mission/resume.ts';
import { transact } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import { peek } from '../store/open.ts';
import { currentSettings } from '../store/settings.ts';

/** The audit watches the project's settings file, and must not take the person's change for a running agent's. */
async function changeOfSettings(project: Project, m: Mission): Promise<Event[]> {
  const [lease] = m.agents.leases;
  if (!lease) return [];
  const { workspace } = portsOf(project);
  const all = await workspace.changes(lease.tree, await workspace.snapshot());
  return [{ type: 'person-changed', changes: (all ?? []).filter(({ path }) => path === '.mission/config.json') }];
}

/** Shows, sets or resets the settings. A change reaches the running mission at once. */
export async function configure(project: Project, words: string[]): Promise<Parsed<string>> {
  const { mission, damage } = await peek(project);
  let own = mission && !isComplete(mission) && !damage ? mission.ownSettings : undefined;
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
      const personChanged = mission ? await changeOfSettings(project, mission) : [];
      own = (
        await transact(
          portsOf(project),
          (m, record) => record([...personChanged, ...reconfigure(portsOf(project), m, kept)]),
          {
            byPerson: true,
          },
        )
      ).m.ownSettings;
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
